//! A property that was read in all the notes, with its course and its test.

use noteshift_core::{About, Finding, FindingKind, Novelty, Pattern, Side, Unit, Window};

use super::bound;
use super::course::{Course, bar};
use super::levels::Levels;
use super::record::{Readings, Record, Visit, aspect};
use crate::Pipeline;
use crate::trend::rows::Aspect;

/// The tested change that found a property.
pub(super) struct Origin {
    pub(super) trial: usize,
    pub(super) rank: usize,
    pub(super) window: Window,
    pub(super) finding: Finding,
}

pub(super) struct Entrant {
    pub(super) readings: Readings,
    /// The words of a theme.
    pub(super) parts: Vec<Readings>,
    pub(super) origin: Option<Origin>,
    pub(super) course: Course,
    /// Its level before and after the onset.
    pub(super) levels: [f64; 2],
    pub(super) interest: f64,
    pub(super) p_value: f64,
}

impl Entrant {
    /// `None` if it is flat, if no change found it and its own test fails, or if it is a theme of words that came at
    /// different times. The census dates each of those.
    pub(super) fn new(
        pipeline: &Pipeline,
        record: &Record<'_>,
        readings: Readings,
        parts: Vec<Readings>,
        origin: Option<Origin>,
    ) -> Option<Self> {
        let (visits, periods) = (record.visits(&readings), record.names.len());
        let levels = Levels::of(&visits, periods, readings.unit);
        let course = Course::of(&levels, record.seasons.as_ref())?;
        let is_content = origin.as_ref().is_some_and(|origin| origin.finding.about == About::Content);
        if is_content && parts.iter().any(|part| has_other_onset(record, part, &course)) {
            return None;
        }
        let test = |visits: &[Visit], course: &Course| p_value(pipeline, record, visits, course);
        let p_value = origin.as_ref().map_or_else(|| test(&visits, &course), |origin| origin.finding.p_value);
        if origin.is_none() && p_value > pipeline.settings().alpha {
            return None;
        }

        // A season must not hide a lasting change of the same thing.
        let beneath = course.season.as_ref().and_then(|season| {
            let like =
                |visit: &Visit| Visit { stratum: 2 * visit.stratum + usize::from(season.has[visit.period]), ..*visit };
            let visits: Vec<Visit> = visits.iter().map(like).collect();
            let beneath = Course::of(&Levels::of(&visits, periods, readings.unit), None)?;
            let is_lasting = beneath.pattern != Pattern::Passing && beneath.clarity > bar(periods);
            (is_lasting && test(&visits, &beneath) <= pipeline.settings().alpha).then(|| Course {
                season: Some(season.clone()),
                clarity: course.clarity,
                ..beneath
            })
        });
        let course = beneath.unwrap_or(course);
        let is_phrase = readings.property.kind() == FindingKind::Term && readings.property.label().contains(' ');
        let interest = course.interest(&levels, is_phrase);
        let levels = [Side::A, Side::B].map(|side| levels.total(course.window.periods(side)).mean());
        Some(Self { readings, parts, origin, course, levels, interest, p_value })
    }

    pub(super) fn is_confirmed(&self) -> bool {
        self.origin.as_ref().is_none_or(|origin| origin.finding.confirmed)
    }

    pub(super) fn is_flaw(&self) -> bool {
        aspect(&self.readings.property) == Aspect::Feed
    }

    pub(super) fn about(&self) -> About {
        self.origin.as_ref().map_or_else(|| self.readings.property.about(), |origin| origin.finding.about)
    }

    /// Whether it moved by this share of notes.
    pub(super) fn moved(&self, share: f64) -> bool {
        self.readings.unit == Unit::Share && (self.levels[1] - self.levels[0]).abs() >= share
    }

    pub(super) fn novelty(&self) -> Option<Novelty> {
        Novelty::of(self.levels[0], self.levels[1]).filter(|_| self.readings.unit == Unit::Share)
    }
}

fn has_other_onset(record: &Record<'_>, word: &Readings, theme: &Course) -> bool {
    let periods = record.names.len();
    let own = Course::of(&Levels::of(&record.visits(word), periods, word.unit), record.seasons.as_ref());
    own.is_some_and(|own| {
        own.clarity > 2.0 * bar(periods)
            && (own.onset.end() < theme.onset.start() || theme.onset.end() < own.onset.start())
    })
}

/// A p-value that allows for every property and every course that could have been picked.
fn p_value(pipeline: &Pipeline, record: &Record<'_>, visits: &[Visit], course: &Course) -> f64 {
    // No finder makes more terms, stubs or cuts than this of a text.
    let properties: usize = record.rows.iter().map(|row| 2 * row.note.text().len() + 1).sum();
    let (periods, seasons) = (record.names.len(), if record.seasons.is_some() { 12 * 11 } else { 0 });
    let courses = periods * (periods - 1) / 2 + seasons;
    let p_value =
        bound::tail(visits, |period| course.has(period)) * properties as f64 * courses as f64 / record.share_of_alpha;
    // No smaller than the other p-values of the result can be.
    p_value.clamp(1.0 / (pipeline.settings().permutations + 1) as f64, 1.0)
}
