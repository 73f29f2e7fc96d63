//! Comparing within each value of a column, at one error rate over them all.

use std::collections::{BTreeMap, HashMap, HashSet};

use noteshift_core::{
    Column, Comparison, Error, Gist, Note, Pool, Result, Scope, Segment, Segmentation, Side, Size, Strata, Tally, Text,
    Verdict,
};
use noteshift_detect::Permutations;
use noteshift_find::{Findings, describe, inspect_feed};
use noteshift_math::{Design, p_value};

use super::place::Grid;
use super::{require, strata, value};
use crate::Pipeline;

const MOST_SEGMENTS: usize = 100;
/// A segment with fewer rows than this on a side is not tested, and so costs the others nothing.
const FEWEST_ROWS: usize = 10;

/// A segment's name, and its rows on sides A and B.
type Rows<'a> = (&'a str, [Vec<&'a Note>; 2]);

impl Pipeline {
    /// The column of [`PipelineBuilder::segment`](crate::PipelineBuilder::segment).
    pub fn segmented_by(&self) -> Option<&str> {
        self.segmented_by.as_deref()
    }

    /// The name of a note's segment, if there is such a column. Notes with no value are in [`Segment::MISSING`].
    pub fn segment_of<'a>(&self, note: &'a Note) -> Option<&'a str> {
        Some(segment_of(note, self.segmented_by()?))
    }

    /// Refuses notes that lack a column to adjust for or segment by, or that have over 100 segments. It needs no
    /// embeddings, so it can come before the encoder.
    pub fn check_columns<'a>(&self, notes: impl Iterator<Item = &'a Note> + Clone) -> Result<()> {
        self.adjusted_for.iter().try_for_each(|column| require("adjust", column, notes.clone()))?;
        let Some(column) = self.segmented_by() else { return Ok(()) };
        require("segment", column, notes.clone())?;
        let count = notes.map(|note| segment_of(note, column)).collect::<HashSet<_>>().len();
        if count <= MOST_SEGMENTS {
            return Ok(());
        }
        let problem =
            format!("names `{column}`, which has {count} values; there can be {MOST_SEGMENTS} segments at most");
        Err(Error::setting("segment", problem))
    }

    /// Adds the segments to the comparison of a whole pool, whose findings are `whole`.
    pub(crate) fn segment(&self, pool: &Pool<'_>, whole: &Findings, comparison: &mut Comparison) -> Result<()> {
        let Some(column) = self.segmented_by() else { return Ok(()) };
        let rows = by_segment(pool, column);
        let source = Source::of(pool, column);
        let within = self.within_segments(&source, column)?;

        let is_tested = |(_, sides): &&Rows<'_>| sides.iter().all(|side| side.len() >= FEWEST_ROWS);
        let tested = rows.iter().filter(is_tested).count();
        let mut found = Vec::new();
        for own @ (name, [a, b]) in &rows {
            let mut segment = Segment::new(*name, Gist::TOO_FEW);
            if is_tested(&own) {
                let own = source.pool([a, b])?.with_feed(inspect_feed(a, b)).with_strata(within.strata().cloned());
                let findings;
                (segment, findings) = self.compare_segment(name, &own, tested)?;
                found.push(findings);
            }
            [segment.a, segment.b] = [a, b].map(|side| Tally::of_notes(side.iter().copied()));
            comparison.segments.push(segment);
        }

        let (gist, of_all) = self.gist(&within)?;
        let mut segmentation = Segmentation::new(column, gist);
        segmentation.mix_p_value = self.test_mix(&within, &rows, column);
        segmentation.mix_changed = segmentation.mix_p_value <= self.settings.alpha;
        let is_shifted = [comparison.verdict, gist.verdict] == [Verdict::Shifted; 2];
        let grid = Grid {
            pipeline: self,
            pool: &within,
            segments: &comparison.segments,
            within: is_shifted.then_some(&of_all),
        };
        segmentation.grid = grid.place(whole, &found);
        segmentation.scope = scope(comparison, &segmentation);
        comparison.segmentation = Some(segmentation);

        let shifted = comparison.segments.iter().filter(|segment| segment.verdict == Verdict::Shifted);
        let own: String =
            shifted.map(|own| format!("\nIn {}: {}", own.name, describe(own.verdict, &own.findings))).collect();
        if comparison.verdict != Verdict::Shifted && !own.is_empty() {
            comparison.explanation = format!("No shift was found in the notes as a whole.{own}").into();
        }
        Ok(())
    }

    /// The whole pool, with strata that cross no segment.
    fn within_segments<'a>(&self, source: &Source<'_, 'a>, column: &str) -> Result<Pool<'a>> {
        let whole = source.whole;
        let arrived = [Side::A, Side::B].map(|side| whole.arrived(side));
        let pool = source.pool(arrived)?;
        // The whole pool has already read its texts.
        let pool = if pool.notes().len() == whole.notes().len() { whole.clone() } else { pool };
        let pool = whole.feed().cloned().into_iter().fold(pool, Pool::with_feed);

        // Ranges of numbers are cut anew for each segment's notes. A caller's own strata cannot be.
        let (column, own) = (column.to_owned(), whole.strata().filter(|_| self.adjusted_for.is_empty()).cloned());
        let segments =
            Strata::new(move |note| (segment_of(note, &column).to_owned(), own.as_ref().map(|own| own.of(note))));
        let strata = strata::fit(pool.notes(), pool.rows(Side::A).len(), &self.adjusted_for, Some(segments))?;
        Ok(pool.with_strata(strata))
    }

    /// One of `tested` segments, which share the significance level equally (Bonferroni).
    fn compare_segment(&self, name: &str, pool: &Pool<'_>, tested: usize) -> Result<(Segment, Findings)> {
        let level = self.settings.alpha / tested as f64;
        let too_strict = |_| Error::setting("alpha", format!("is too small to share among {tested} segments"));
        let search = self.search.clone().with_alpha(level).map_err(too_strict)?;
        // Each of the verdict's statistics has its own most extreme relabelling, and all must fit within the level.
        let permutations = Permutations::new((2 * Permutations::for_alpha(level)?.count() + 1).min(99_999))?;
        let (mut verdict, detection) = self.test_at(pool, level, permutations)?;
        let findings = search.run(pool, verdict, self.settings.seed, &self.progress)?;
        let mut size = findings.size();
        if verdict == Verdict::NoShiftFound && size.high >= 1.0 {
            (verdict, size) = (Verdict::TooFewNotes, Size::UNKNOWN);
        }
        let over_all = |p_value: f64| (p_value * tested as f64).min(1.0);
        let mut segment = Segment::new(name, Gist::new(verdict, over_all(detection.p_value), size));
        if verdict != Verdict::TooFewNotes {
            segment.findings = findings.list().to_vec();
            segment.findings.iter_mut().for_each(|finding| finding.p_value = over_all(finding.p_value));
        }
        Ok((segment, findings))
    }

    /// The p-value of the largest change in any segment's share of the notes.
    fn test_mix(&self, pool: &Pool<'_>, segments: &[Rows<'_>], column: &str) -> f64 {
        let names = Vec::from_iter(pool.notes().iter().map(|note| segment_of(note, column)));
        let is_in = |(name, _): &Rows<'_>| Column::from_dense(names.iter().map(|own| f32::from(own == name)));
        let design = Design::of(&pool.clone().with_strata(None));
        let contrasts = design.contrasts(self.settings.permutations, self.settings.seed);
        p_value(&contrasts.z_scores(segments.iter().map(is_in)).largest)
    }
}

fn segment_of<'a>(note: &'a Note, column: &str) -> &'a str {
    value(note, column).unwrap_or(Segment::MISSING)
}

/// The largest segments come first.
fn by_segment<'a>(pool: &Pool<'a>, column: &str) -> Vec<Rows<'a>> {
    let mut segments: BTreeMap<&str, [Vec<&Note>; 2]> = BTreeMap::new();
    for (place, side) in [Side::A, Side::B].into_iter().enumerate() {
        pool.arrived(side)
            .iter()
            .for_each(|note| segments.entry(segment_of(note, column)).or_default()[place].push(note));
    }
    let mut segments = Vec::from_iter(segments);
    segments.sort_by_key(|(_, [a, b])| std::cmp::Reverse(a.len() + b.len()));
    segments
}

/// Makes pools from the rows of a whole one. A text that is filed under two segments counts in each.
struct Source<'p, 'a> {
    whole: &'p Pool<'a>,
    column: &'p str,
    row_of: HashMap<&'a Text, usize>,
}

impl<'p, 'a> Source<'p, 'a> {
    fn of(whole: &'p Pool<'a>, column: &'p str) -> Self {
        Self { whole, column, row_of: whole.notes().iter().map(|note| note.body()).zip(0..).collect() }
    }

    fn pool(&self, sides: [&[&'a Note]; 2]) -> Result<Pool<'a>> {
        let [a, b] = sides.map(|side| {
            let mut seen = HashSet::new();
            let distinct = side.iter().filter(|note| seen.insert((segment_of(note, self.column), note.body())));
            let encoded = Vec::from_iter(distinct.filter_map(|&note| Some((note, *self.row_of.get(note.body())?))));
            // A side that is all blank has one of its rows stand for it, so that its feed is still tested.
            if encoded.is_empty() { vec![(side[0], 0)] } else { encoded }
        });
        let rows = Vec::from_iter(a.iter().chain(&b).map(|own| own.1));
        Pool::new(a.iter().map(|own| own.0), b.iter().map(|own| own.0), self.whole.embeddings().select(&rows))
    }
}

fn scope(comparison: &Comparison, segmentation: &Segmentation) -> Scope {
    let count = |verdict: Verdict| comparison.segments.iter().filter(|segment| segment.verdict == verdict).count();
    let (shifted, unshifted) = (count(Verdict::Shifted), count(Verdict::NoShiftFound));
    let is_widespread = segmentation.grid.iter().any(|row| row.scope == Scope::AllSegments);
    match segmentation.within.verdict {
        _ if is_widespread || (shifted > 1 && unshifted == 0) => Scope::AllSegments,
        _ if shifted > 0 => Scope::SomeSegments,
        _ if comparison.verdict != Verdict::Shifted => Scope::Nowhere,
        Verdict::NoShiftFound if segmentation.mix_changed => Scope::Mix,
        _ => Scope::Unclear,
    }
}
