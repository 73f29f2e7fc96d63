//! The size of a shift: the total variation between the sides.
//!
//! Any set of notes that B has more of than A bounds it from below. A classifier picks that set, and is judged on notes
//! that it was not fitted to, so that chance differences add nothing.

mod classifier;
mod folds;

use noteshift_core::{Feed, Finding, FindingKind, Interval, Pool, Result, Side, Size, Strata, Unit};
use noteshift_math::{Design, difference_interval};

use self::classifier::Classifier;
use crate::index::Index;
use crate::search::{Flaws, Tests};

/// The classifier reads a sample of this many notes a side, which gives the size within about a point.
const MOST_NOTES: usize = 10_000;
/// The z-score by which a test that has 80% power passes its bar.
const POWER_Z: f64 = 0.84;

pub(crate) struct Sizer<'a> {
    pub(crate) pool: &'a Pool<'a>,
    pub(crate) design: &'a Design,
    pub(crate) tests: &'a Tests,
    pub(crate) seed: u64,
}

impl Sizer<'_> {
    /// With no shift found: 0, up to the change in a word of half the notes that would be found four times in five.
    pub(crate) fn missed(&self, alpha: f64) -> Size {
        let units = |side: Side| {
            let mut units = self.design.unit_of()[self.pool.rows(side)].to_vec();
            units.sort_unstable();
            units.dedup();
            units.len() as f64
        };
        let error = 0.5 * ((units(Side::A).recip() + units(Side::B).recip()) / self.design.overlap()).sqrt();
        Size::new(0.0, 0.0, (f64::from(self.tests.critical_z(alpha)(FindingKind::Term)) + POWER_Z) * error)
    }

    /// The rows with a flaw differ, and of the others the share that a classifier shows. No confirmed finding is surely
    /// larger than the whole.
    pub(crate) fn measure(&self, of_text: Option<(f64, Interval)>, flaws: &Flaws, findings: &[Finding]) -> Size {
        let (mut of_text, mut text) = of_text.unwrap_or_default();
        // The verdict may rest on the feed alone. What the classifier sees beside it is then only what could be missed.
        let of_notes = |finding: &Finding| finding.confirmed && finding.kind != FindingKind::Flaw;
        if !flaws.found.is_empty() && !findings.iter().any(of_notes) {
            (of_text, text.low, text.high) = (0.0, 0.0, text.high.max(0.0));
        }
        let (of_feed, feed) =
            self.pool.feed().and_then(|feed| flawed_share(feed, self.pool.strata(), flaws)).unwrap_or_default();

        let value = of_feed + (1.0 - of_feed) * of_text.max(0.0);
        let low = value - (of_feed - feed.low).hypot((1.0 - of_feed) * (of_text - text.low));
        let high = value + (feed.high - of_feed).hypot((1.0 - of_feed) * (text.high - of_text));
        // A number's share is of the notes that have one, not of all.
        let shares =
            findings.iter().filter(|one| one.confirmed && one.unit == Unit::Share && one.kind != FindingKind::Number);
        let surely = shares.map(|one| (1.0 - of_feed) * one.interval.low.max(-one.interval.high)).fold(0.0, f64::max);
        Size::new(value.max(surely), low, high)
    }

    /// What the classifier shows among the notes that have none of the feed's flaws.
    pub(crate) fn of_text(&self, flaws: &Flaws) -> Result<Option<(f64, Interval)>> {
        let (rows, notes) = (self.design.sample(MOST_NOTES, self.seed), self.pool.notes().len());
        let places = (rows.len() < notes).then(|| noteshift_math::places(&rows, notes));
        let sample = places.as_ref().map(|places| self.pool.filter(|row| places[row].is_some())).transpose()?;
        let (pool, design) = (sample.as_ref().unwrap_or(self.pool), sample.as_ref().map(Design::of));
        let design = design.as_ref().unwrap_or(self.design);

        // A topic that was read only in some notes would tell the classifier which those are.
        let has_topics = Index::of(self.pool.texts()).keeps_all();
        let candidates = self.tests.all.iter().filter(|tested| has_topics || tested.parts.is_empty()).collect();
        let is_sound = |&row: &usize| {
            design.is_matched(row) && flaws.found.iter().all(|(_, flaw)| flaw.read(pool.texts(), row).strength == 0.0)
        };
        let sound = Vec::from_iter((0..rows.len()).filter(is_sound));
        Classifier { pool, design, candidates, places: places.as_deref(), seed: self.seed }.held_out(&sound)
    }
}

/// The larger excess of flawed rows that either side has.
fn flawed_share(feed: &Feed<'_>, strata: Option<&Strata>, flaws: &Flaws) -> Option<(f64, Interval)> {
    let design = (!flaws.rows.is_empty()).then(|| Design::of_feed(feed, strata))?;
    // Either way, the rows that count are those that A has more of.
    let excess = |side: usize| {
        let values: Vec<_> = flaws.rows.iter().map(|row| Some(f64::from(row[side] == (side == 0)))).collect();
        difference_interval(&design, &values, Unit::Share).map(|([a, b], interval)| (a - b, interval))
    };
    (0..2).filter_map(excess).max_by(|x, y| x.0.total_cmp(&y.0))
}
