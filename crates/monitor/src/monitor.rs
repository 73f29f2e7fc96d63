//! The monitor: its settings, its history and its alerts.

use std::fmt;

use noteshift_core::{Corpus, Encoder, Error, Progress, Result};
use noteshift_impact::ScoreBaseline;
use serde::{Deserialize, Serialize};

use crate::episode::{Episode, Manner, Status};
use crate::judge::{ANCHOR, WINDOW, new_normal_from};
use crate::observe::{Observed, learn_model};
use crate::period::{self, Period};
use crate::series::{Family, Kind, Series};
use crate::split::{Batch, split};
use crate::{Alert, Check, Checked, MonitorError, Settings};

/// With fewer periods than this, the range of each series is so unsure that it is much wider.
const SHORT_HISTORY: usize = 12;
/// This many periods of one fault stay out of the baseline altogether.
const LONGEST_FAULT: usize = 6;

/// All that is known of one feed. It holds no ids, and of the notes' words only those that 11 patients of one period have.
///
/// The [crate's page](crate) has an example.
#[derive(Clone, Serialize, Deserialize)]
pub struct Monitor {
    pub(crate) settings: Settings,
    /// What the model's scores meant in the past notes.
    model: Option<ScoreBaseline>,
    pub(crate) alerts_raised: u32,
    /// By id.
    pub(crate) episodes: Vec<Episode>,
    /// Earliest first.
    pub(crate) periods: Vec<Period>,
}

impl Monitor {
    /// Learns what is ordinary from past notes, and gives any warnings. Nothing in them raises an alert, but a period that
    /// is broken is left out of the baseline.
    pub fn learn(
        mut settings: Settings,
        past: &Corpus,
        encoder: &dyn Encoder,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<String>)> {
        settings.check()?;
        settings.pin_model_folder();
        let model = learn_model(&settings, past)?;
        let mut own = Self { settings, model, alerts_raised: 0, episodes: Vec::new(), periods: Vec::new() };
        let mut warnings = Vec::new();
        for batch in split(past, &mut own.settings, &mut warnings)? {
            let observed = own.observe(&batch, encoder, progress, &mut warnings)?;
            own.insert(Period::of(&batch, &observed));
        }
        warnings.extend(own.set_aside_broken());
        own.learn_churn();
        warnings.extend(own.caution(own.periods.iter().filter(|period| !period.came_broken).count()));
        Ok((own, warnings))
    }

    /// Checks each period of `notes` in turn, and adds it to the history. After an error, nothing has changed.
    ///
    /// A period that is known already is replaced, as if it had never been checked. In a file of several, a period before
    /// the last is passed over if it is known with as many rows, so an export may overlap the one before.
    pub fn check(&mut self, notes: &Corpus, encoder: &dyn Encoder, progress: &dyn Progress) -> Result<Check> {
        let mut next = self.clone();
        let mut check = Check::default();
        let batches = split(notes, &mut next.settings, &mut check.warnings)?;
        for (place, batch) in batches.iter().enumerate() {
            let known = next.periods.iter().find(|period| period.number == batch.number).map(|period| period.rows);
            if let Some(rows) = known.filter(|&rows| rows >= batch.notes.len() && place + 1 < batches.len()) {
                let passed = format!("{} was passed over, since it is known with more rows: {rows}", batch.name);
                check.warnings.extend((rows > batch.notes.len()).then_some(passed));
                continue;
            }
            let mut observed = next.observe(batch, encoder, progress, &mut check.warnings)?;
            check.warnings.extend(next.gap_before(batch).filter(|_| known.is_none()));
            let judged = next.judge(batch, &mut observed);
            for &id in &judged.raised {
                check.alerts.push(next.alert(next.episode(id)?).with_notes(next.episode(id)?, &observed));
            }
            check.ended.extend(next.alerts_where(|episode| judged.ended.contains(&episode.id)));
            check.noticed = judged.noticed.iter().map(Into::into).collect();
            check.warnings.extend(next.caution(judged.baseline).filter(|_| place + 1 == batches.len()));
            check.periods.push(Checked {
                model: observed.outlook,
                name: batch.name.clone(),
                rows: batch.notes.len(),
                baseline: judged.baseline,
                replaced: known.is_some(),
                late: known.is_none() && next.after(batch.number).is_some(),
                broken: next.episodes.iter().any(|episode| breaks(episode, batch.number)),
            });
        }
        let is_raised = |alert: &Alert| check.alerts.iter().any(|raised| raised.id == alert.id);
        check.open =
            next.alerts().into_iter().filter(|alert| alert.status == Status::Open && !is_raised(alert)).collect();
        *self = next;
        Ok(check)
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Every alert so far, earliest first. None has evidence, since no note is kept.
    pub fn alerts(&self) -> Vec<Alert> {
        self.alerts_where(|_| true)
    }

    /// Takes an alert's change as the new normal. Its periods enter the baseline, and going back would be a new alert.
    pub fn accept(&mut self, id: u32) -> Result<Alert> {
        if self.status(self.episode(id)?) == Status::Ended {
            return Err(Error::setting("alert", format!("is {id}, which has ended, so there is no change to accept")));
        }
        self.answer(id, Some(Status::Accepted))
    }

    /// Silences an alert, and any later one for the same move. What is ordinary does not change.
    pub fn mute(&mut self, id: u32) -> Result<Alert> {
        self.answer(id, Some(Status::Muted))
    }

    /// Undoes [`mute`](Self::mute).
    pub fn unmute(&mut self, id: u32) -> Result<Alert> {
        let head = self.episode(id)?.head.clone();
        let muted = self.episodes.iter_mut().filter(|own| own.head.is_like(&head) && !own.is_accepted());
        muted.for_each(|episode| episode.answer = None);
        Ok(self.alert(self.episode(id)?))
    }

    fn answer(&mut self, id: u32, answer: Option<Status>) -> Result<Alert> {
        self.episodes.iter_mut().filter(|episode| episode.id == id).for_each(|episode| episode.answer = answer);
        Ok(self.alert(self.episode(id)?))
    }

    fn alerts_where(&self, keep: impl Fn(&Episode) -> bool) -> Vec<Alert> {
        self.episodes.iter().filter(|episode| keep(episode)).map(|episode| self.alert(episode)).collect()
    }

    fn observe<'a>(
        &self,
        batch: &Batch<'a>,
        encoder: &dyn Encoder,
        progress: &dyn Progress,
        warnings: &mut Vec<String>,
    ) -> Result<Observed<'a>> {
        Error::check_cancelled(progress)?;
        let mut observed = Observed::of(batch.notes.clone(), &self.settings, encoder, progress)?;
        if let (Some(model), Some(column)) = (&self.model, &self.settings.prediction) {
            observed.add_harm(model, column, self.settings.seed);
        }
        if period::is_running(&batch.name, self.settings.step) {
            observed.summary.measures.remove(&Series::only(Kind::Volume));
            observed.warnings.push("it is not over, so its volume was not weighed".to_owned());
        }
        warnings.extend(observed.warnings.iter().map(|warning| format!("in {}, {warning}", batch.name)));
        Ok(observed)
    }

    fn caution(&self, periods: usize) -> Option<String> {
        (periods < SHORT_HISTORY).then(|| {
            format!(
                "the history is short: {}. Until there are {SHORT_HISTORY}, only a broken feed or a very large change \
                 raises an alert",
                crate::show::counted(periods, self.settings.step)
            )
        })
    }

    fn gap_before(&self, batch: &Batch<'_>) -> Option<String> {
        let previous = self.periods.iter().rfind(|period| period.number < batch.number)?;
        let skipped = usize::try_from(batch.number - previous.number - 1).ok().filter(|&skipped| skipped > 0)?;
        let skipped = crate::show::counted(skipped, self.settings.step);
        Some(format!("nothing was checked for {skipped} between {} and {}", previous.name, batch.name))
    }

    /// Adds a period, and drops the summaries that no check will need, so that time and space stay bounded.
    pub(crate) fn insert(&mut self, period: Period) {
        self.periods.insert(self.periods.partition_point(|own| own.number < period.number), period);
        let season = period::season(self.settings.step).unwrap_or(0) as usize;
        // Each period of the window needs its like of the cycle before, and this time of year needs two cycles.
        let recent = (WINDOW + season).max(2 * season + season / 12);
        let sound: Vec<i32> =
            self.periods.iter().filter(|own| self.is_in_baseline(own)).map(|own| own.number).collect();
        let origin = self.drift_origin();
        let anchor = sound.iter().filter(|&&number| number >= origin).take(ANCHOR);
        let kept: Vec<i32> = anchor.chain(sound.iter().rev().take(recent)).copied().collect();
        for period in self.periods.iter_mut().rev().skip(recent).filter(|own| !kept.contains(&own.number)) {
            (period.summary, period.noticed) = (None, Vec::new());
        }
    }

    pub(crate) fn episode(&self, id: u32) -> Result<&Episode> {
        Ok(self.episodes.iter().find(|episode| episode.id == id).ok_or(MonitorError::NoAlert { id })?)
    }

    pub(crate) fn status(&self, episode: &Episode) -> Status {
        episode.answer.unwrap_or(if self.after(episode.last()).is_none() { Status::Open } else { Status::Ended })
    }

    /// Whether a period may say what is ordinary. A fault that nobody mends or accepts must not leave every word held
    /// against an ever older past, so in time its periods count for all but the fault itself.
    pub(crate) fn is_in_baseline(&self, period: &Period) -> bool {
        let is_early = |episode: &Episode| episode.values.range(..period.number).count() < LONGEST_FAULT;
        !period.came_broken && !self.episodes.iter().any(|episode| breaks(episode, period.number) && is_early(episode))
    }

    pub(crate) fn is_broken(&self, period: &Period) -> bool {
        period.came_broken || self.episodes.iter().any(|episode| breaks(episode, period.number))
    }

    /// The period from which the notes' drift is measured.
    pub(crate) fn drift_origin(&self) -> i32 {
        let is_drift =
            |own: &&Episode| own.head.manner == Manner::Drift && own.head.series.kind.family() != Family::Feed;
        self.episodes
            .iter()
            .filter(|own| own.is_accepted())
            .filter(is_drift)
            .map(new_normal_from)
            .max()
            .unwrap_or(i32::MIN)
    }

    pub(crate) fn before(&self, period: i32) -> Option<i32> {
        self.periods.iter().map(|own| own.number).rfind(|&number| number < period)
    }

    pub(crate) fn after(&self, period: i32) -> Option<i32> {
        self.periods.iter().map(|own| own.number).find(|&number| number > period)
    }
}

fn breaks(episode: &Episode, period: i32) -> bool {
    episode.head.breaks_the_feed() && episode.is_active_in(period)
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Monitor({} periods, {} alerts)", self.periods.len(), self.episodes.len())
    }
}
