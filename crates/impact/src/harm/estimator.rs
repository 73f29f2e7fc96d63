//! The stage that says how likely each current note is to have each label.

use noteshift_core::{Error, Progress, Result};

use super::fit::{logit, sigmoid};
use super::text::Repair;
use crate::ScoredNotes;

/// Says how likely each current note is to have each label. Every estimated metric follows from that and the scores.
///
/// It should not read the current notes' labels, which [`Impact`](crate::Impact) uses to correct it.
///
/// ```
/// use noteshift::impact::{Chances, Estimation, Estimator, Impact, Periods};
///
/// /// Takes the model at its word.
/// struct Trusting;
///
/// impl Estimator for Trusting {
///     fn name(&self) -> &str {
///         "trusting"
///     }
///
///     fn estimate(&self, periods: &Periods<'_>) -> noteshift::Result<Estimation> {
///         let chances = |&label: &usize| Chances::new(&periods.current.scores()[label]);
///         Ok(Estimation::new(periods.labels.iter().map(chances).collect()))
///     }
/// }
///
/// let (reference, current) = noteshift::impact::demo(0)?;
/// let report = Impact::new().with_estimator(Trusting).without_findings().assess(&reference, &current)?;
/// assert_eq!(report.estimator, "trusting");
/// # Ok::<(), noteshift::Error>(())
/// ```
pub trait Estimator: Send + Sync {
    /// The name that results record.
    fn name(&self) -> &str;

    /// The chances for each of [`Periods::labels`].
    fn estimate(&self, periods: &Periods<'_>) -> Result<Estimation>;
}

/// What an [`Estimator`] is given.
#[non_exhaustive]
pub struct Periods<'a> {
    /// Notes that all have labels.
    pub reference: &'a ScoredNotes,
    /// The notes to estimate for.
    pub current: &'a ScoredNotes,
    /// The task's labels that enough reference notes have, and lack.
    pub labels: &'a [usize],
    /// The seed of all randomness.
    pub seed: u64,
    /// Where to report progress.
    pub progress: &'a dyn Progress,
}

/// Each current note's chance of one label, and the ways in which those chances may be off.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Chances {
    pub(super) log_odds: Vec<f64>,
    /// For each note, how far each of some independent standard normals moves its log-odds.
    pub(super) doubts: Vec<Vec<f64>>,
}

impl Chances {
    /// Probabilities that are beyond doubt, so that intervals allow only for the luck of the labels.
    pub fn new(probabilities: &[f64]) -> Self {
        probabilities.iter().map(|p| (logit(p.clamp(1e-9, 1.0 - 1e-9)), Vec::new())).collect()
    }

    /// Adds a way in which the chances may be off together: each note's log-odds move by its shift, times one standard
    /// normal. Notes past the last shift do not move.
    pub fn with_doubt(mut self, shifts: impl IntoIterator<Item = f64>) -> Self {
        let mut shifts = shifts.into_iter();
        self.doubts.iter_mut().for_each(|doubts| doubts.push(shifts.next().unwrap_or_default()));
        self
    }

    /// The probabilities.
    pub fn probabilities(&self) -> Vec<f64> {
        self.log_odds.iter().copied().map(sigmoid).collect()
    }
}

/// From each note's log-odds and doubts.
impl FromIterator<(f64, Vec<f64>)> for Chances {
    fn from_iter<I: IntoIterator<Item = (f64, Vec<f64>)>>(notes: I) -> Self {
        let (log_odds, mut doubts): (_, Vec<Vec<f64>>) = notes.into_iter().unzip();
        let ways = doubts.iter().map(Vec::len).max().unwrap_or_default();
        doubts.iter_mut().for_each(|doubts| doubts.resize(ways, 0.0));
        Self { log_odds, doubts }
    }
}

/// What an [`Estimator`] returns.
#[derive(Clone, Debug)]
pub struct Estimation {
    pub(super) chances: Vec<Chances>,
    pub(super) repairs: Vec<Repair>,
    /// The share of the current words that are new, beyond the share that new reference notes would have.
    pub(super) new_words: Option<f64>,
    /// Whether the scores have ceased to follow the text, for no reason that the text shows.
    pub(super) scores_strayed: bool,
}

impl Estimation {
    /// Takes the chances for each of [`Periods::labels`], in their order.
    pub fn new(chances: Vec<Chances>) -> Self {
        Self { chances, repairs: Vec::new(), new_words: None, scores_strayed: false }
    }

    pub(super) fn by(estimator: &dyn Estimator, periods: &Periods<'_>) -> Result<Self> {
        let estimation = estimator.estimate(periods)?;
        let fits = |Chances { log_odds, doubts }: &Chances| {
            log_odds.len() == periods.current.corpus().len()
                && log_odds.iter().chain(doubts.iter().flatten()).all(|x| x.is_finite())
        };
        if estimation.chances.len() != periods.labels.len() || !estimation.chances.iter().all(fits) {
            let problem = "did not give a finite chance for each current note and label";
            return Err(Error::contract("estimator", Some(estimator.name()), problem));
        }
        Ok(estimation)
    }
}
