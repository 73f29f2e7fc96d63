//! An estimator's chances, corrected by whatever labels there are.

use noteshift_math::Rng;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::fit::{Example, Fit, dot, mean, sigmoid};
use crate::Chances;

/// How far an estimator may be wrong beyond its own doubts, in log-odds, and how likely that is before any label.
const MISTAKES: [(f64, f64); 4] = [(0.0, 0.9), (0.3, 0.06), (1.0, 0.03), (3.0, 0.01)];

/// What is believed about one label of some notes.
pub(super) struct Belief {
    known: Vec<Option<bool>>,
    /// The chances under each size of mistake, with its probability. The first has no mistake.
    views: Vec<(f64, Chances)>,
}

impl Belief {
    /// For notes that all have labels.
    pub(super) fn certain(known: Vec<Option<bool>>) -> Self {
        Self { views: vec![(1.0, Chances::new(&vec![0.5; known.len()]))], known }
    }

    /// The labels fit a correction to the chances, along the estimator's own doubts and along `suspects`, which give each
    /// note's place in the ways that an estimate goes wrong. The more the labels disagree, the less it is held back.
    pub(super) fn new(chances: Chances, known: Vec<Option<bool>>, suspects: &[Vec<f64>]) -> Self {
        if known.iter().all(Option::is_none) {
            return Self { known, views: vec![(1.0, chances)] };
        }
        let centre = mean(chances.log_odds.iter().copied());
        let view = |(size, prior): (f64, f64)| {
            let row = |note: usize| -> Vec<f64> {
                let own = [1.0, chances.log_odds[note] - centre];
                let mistakes = own.into_iter().chain(suspects.iter().map(|suspect| suspect[note]));
                chances.doubts[note].iter().copied().chain(mistakes.map(|x| size * x)).collect()
            };
            let example = |(note, has): (usize, &Option<bool>)| {
                has.map(|has| Example { offset: chances.log_odds[note], ..Example::new(row(note), has, 1.0) })
            };
            let examples: Vec<Example> = known.iter().enumerate().filter_map(example).collect();
            let fit = Fit::new(&examples, row(0).len());
            let corrected = chances.log_odds.iter().enumerate().map(|(note, log_odds)| {
                let row = row(note);
                (log_odds + fit.log_odds(&row), fit.doubts(&row))
            });
            (prior.ln() + fit.evidence(&examples), corrected.collect())
        };
        let mut views: Vec<(f64, Chances)> = MISTAKES.map(view).into();
        let best = views.iter().map(|view| view.0).fold(f64::MIN, f64::max);
        let total: f64 = views.iter().map(|view| (view.0 - best).exp()).sum();
        views.iter_mut().for_each(|view| view.0 = (view.0 - best).exp() / total);
        Self { known, views }
    }

    /// Whether the labels show that the estimator was wrong beyond its own doubts.
    pub(super) fn is_overruled(&self) -> bool {
        self.views[0].0 < 0.05
    }

    pub(super) fn is_certain(&self) -> bool {
        self.known.iter().all(Option::is_some)
    }

    /// Each note's label, or else its chance of it.
    pub(super) fn expected(&self) -> Vec<f64> {
        self.or_known(|note| self.views.iter().map(|(weight, view)| weight * sigmoid(view.log_odds[note])).sum())
    }

    /// The same, as it may truly be.
    pub(super) fn draw(&self, rng: &mut Rng) -> Vec<f64> {
        let mut place: f64 = rng.random();
        let is_reached = |view: &&(f64, Chances)| {
            place -= view.0;
            place < 0.0
        };
        let (_, view) = self.views.iter().find(is_reached).unwrap_or(&self.views[0]);
        let normals: Vec<f64> = view.doubts[0].iter().map(|_| rng.sample(StandardNormal)).collect();
        self.or_known(|note| sigmoid(view.log_odds[note] + dot(&view.doubts[note], &normals)))
    }

    fn or_known(&self, chance: impl Fn(usize) -> f64) -> Vec<f64> {
        self.known.iter().enumerate().map(|(note, has)| has.map_or_else(|| chance(note), f64::from)).collect()
    }
}
