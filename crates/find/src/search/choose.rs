//! Which candidates get the few places in the list.
//!
//! First come the separate causes: each significant candidate is judged by what is left of its z-score after allowing
//! for those already listed. The places left over go to the strongest of the rest. Throughout, a candidate that repeats
//! a listed finding is merged into it.

use noteshift_core::{Column, Finding, Kind, Pool, Side};
use noteshift_math::Design;
use rayon::prelude::*;

use super::cover::Cover;
use super::present::{present, read_all};
use super::tested::Tested;

/// Two candidates this correlated within the sides are one finding.
const SAME_FINDING: f32 = 0.7;
/// Two headings, templates or formats this correlated over all notes came in together.
const SAME_CHANGE: f32 = 0.6;
/// Each listed finding makes the next of its kind count for this much less, so that no one kind fills the list.
const REPEAT_DISCOUNT: f32 = 0.7;
/// A weaker candidate is not even a lead.
const WEAKEST_Z: f32 = 1.5;
const MOST_MERGED_LABELS: usize = 8;

pub(super) struct Choice<'a> {
    pub(super) tested: &'a Tested,
    pub(super) finding: Finding,
}

/// A candidate that may still be listed.
struct Open<'a> {
    tested: &'a Tested,
    spread: Spread,
    /// What is left of |z| after allowing for the listed findings.
    unexplained: f32,
}

pub(super) struct Chooser<'a> {
    pool: &'a Pool<'a>,
    design: &'a Design,
    contrast: &'a [f32],
    alpha: f64,
    open: Vec<Open<'a>>,
    cover: Cover,
    chosen: Vec<Choice<'a>>,
}

impl<'a> Chooser<'a> {
    pub(super) fn new(
        pool: &'a Pool<'a>,
        design: &'a Design,
        contrast: &'a [f32],
        tested: &'a [Tested],
        alpha: f64,
    ) -> Self {
        let open = |tested: &'a Tested| Open {
            tested,
            spread: Spread::of(tested.candidate.strengths(), pool),
            unexplained: tested.z.abs(),
        };
        let mut open: Vec<_> = tested.par_iter().filter(|tested| tested.z.abs() >= WEAKEST_Z).map(open).collect();
        open.sort_by(|x, y| y.tested.surprise().total_cmp(&x.tested.surprise()));
        Self { pool, design, contrast, alpha, open, cover: Cover::new(pool.notes().len()), chosen: Vec::new() }
    }

    pub(super) fn choose(mut self, limit: usize) -> Vec<Choice<'a>> {
        while self.chosen.len() < limit && !self.open.is_empty() {
            let next = self.next_cause().unwrap_or(0);
            let next = self.most_specific(next);
            let open = self.open.remove(next);
            match self.cover.accounts_for(self.pool, self.contrast, open.tested) {
                Some(finding) => self.merge(finding, open.tested),
                None => self.list(open),
            }
        }
        self.chosen
    }

    /// The significant candidate that the listed findings explain least, if any still stands out.
    fn next_cause(&self) -> Option<usize> {
        let repeats = |kind: Kind| self.chosen.iter().filter(|choice| choice.tested.kind == kind).count() as i32;
        let is_cause =
            |open: &Open<'_>| open.tested.p_value <= self.alpha && open.unexplained > open.tested.chance + 0.5;
        let priority = |open: &Open<'_>| {
            open.tested.surprise_at(open.unexplained).sqrt() * REPEAT_DISCOUNT.powi(repeats(open.tested.kind))
        };
        let causes = self.open.iter().enumerate().filter(|(_, open)| is_cause(open));
        causes.map(|(index, open)| (priority(open), index)).min_by(|x, y| y.0.total_cmp(&x.0)).map(|(_, index)| index)
    }

    /// The template, heading or redaction mark that a candidate merely reflects, or else the candidate itself. A pasted
    /// passage is named by quoting it, not by one of its words.
    fn most_specific(&self, index: usize) -> usize {
        let rank = |open: &Open<'_>| match open.tested.kind {
            Kind::Redaction => (3, 0),
            Kind::Template => (2, open.tested.candidate.property().label().len()),
            Kind::Section => (1, 0),
            _ => (0, 0),
        };
        let own = &self.open[index];
        let is_rival = |other: &Open<'_>| {
            other.tested.z / own.tested.z >= 0.85
                && (other.tested.p_value <= self.alpha || own.tested.p_value > self.alpha)
                && rank(other) > rank(own)
        };
        let mut rivals = self.open.iter().enumerate().filter(|(_, other)| is_rival(other)).peekable();
        if rivals.peek().is_none() {
            return index;
        }
        let dense = own.tested.candidate.strengths().to_dense(self.contrast.len());
        let twins = rivals.filter(|(_, other)| other.correlations(own, &dense).overall >= 0.85);
        twins.max_by_key(|(_, other)| rank(other)).map_or(index, |(twin, _)| twin)
    }

    fn list(&mut self, open: Open<'a>) {
        let tested = open.tested;
        let readings = read_all(self.pool, &tested.candidate);
        let Some(finding) = present(self.pool, self.design, self.contrast, tested, &readings) else { return };
        let place = self.chosen.len();
        self.cover.claim(&readings, tested.kind, place);
        self.chosen.push(Choice { tested, finding });

        let dense = tested.candidate.strengths().to_dense(self.contrast.len());
        // Smaller correlations are sampling noise, which a loud finding would multiply into a large correction.
        let noise = 2.0 / (dense.len() as f32).sqrt();
        let correlations: Vec<_> = self.open.par_iter().map(|other| other.correlations(&open, &dense)).collect();
        for (mut other, correlation) in std::mem::take(&mut self.open).into_iter().zip(correlations) {
            let agreement = (other.tested.z * tested.z).signum();
            let came_together = tested.kind.is_structural() && other.tested.kind == tested.kind && agreement > 0.0;
            if came_together && correlation.overall >= SAME_CHANGE && tested.kind != Kind::Format {
                // Its words are accounted for too, or they would come back as terms.
                if other.tested.p_value <= self.alpha {
                    self.cover.claim(&read_all(self.pool, &other.tested.candidate), tested.kind, place);
                }
                self.merge(place, other.tested);
            } else if agreement > 0.0 && correlation.within_sides >= SAME_FINDING {
                self.merge(place, other.tested);
            } else {
                let explained = (agreement * correlation.within_sides - noise).max(0.0) * open.unexplained;
                other.unexplained = (other.unexplained - explained).max(0.0);
                self.open.push(other);
            }
        }
    }

    /// Notes a significant candidate under the finding that it repeats, if it adds a name.
    fn merge(&mut self, place: usize, tested: &Tested) {
        let Choice { tested: listed, finding } = &mut self.chosen[place];
        let is_alike = tested.kind == listed.kind || (tested.kind, listed.kind) == (Kind::Term, Kind::Theme);
        if tested.p_value > self.alpha || tested.z * listed.z < 0.0 || tested.kind == Kind::Theme || !is_alike {
            return;
        }
        let label = tested.candidate.property().label();
        let is_named = |name: &str| name.contains(&*label) || (label.contains(name) && tested.kind == Kind::Term);
        let definition_has_it =
            listed.kind == Kind::Template && finding.definition.contains(label.trim_end_matches(" …"));
        if finding.merged.len() < MOST_MERGED_LABELS
            && !definition_has_it
            && !is_named(&finding.label)
            && !finding.merged.iter().any(|name| is_named(name))
        {
            finding.merged.push(label);
        }
    }
}

/// The sums that correlations need, for one candidate's strengths.
struct Spread {
    counts: [f64; 2],
    sums: [f64; 2],
    squares: f64,
}

struct Correlations {
    overall: f32,
    /// After taking out each side's mean. Two separate changes are correlated overall, since both follow the side.
    within_sides: f32,
}

impl Spread {
    fn of(strengths: &Column, pool: &Pool<'_>) -> Self {
        let counts = [Side::A, Side::B].map(|side| pool.rows(side).len() as f64);
        let mut spread = Self { counts, sums: [0.0; 2], squares: 0.0 };
        for (row, strength) in strengths.iter() {
            spread.sums[usize::from(pool.side(row) == Side::B)] += f64::from(strength);
            spread.squares += f64::from(strength).powi(2);
        }
        spread
    }

    /// The sum of products about the overall means, and about each side's means.
    fn centred(&self, other: &Self, products: f64) -> [f64; 2] {
        let total = |values: [f64; 2]| values[0] + values[1];
        let by_side = [0, 1].map(|side| self.sums[side] * other.sums[side] / self.counts[side]);
        [products - total(self.sums) * total(other.sums) / total(self.counts), products - total(by_side)]
    }
}

impl Open<'_> {
    /// `dense` holds `other`'s strengths.
    fn correlations(&self, other: &Self, dense: &[f32]) -> Correlations {
        let (own, theirs) = (&self.spread, &other.spread);
        let products = own.centred(theirs, f64::from(self.tested.candidate.strengths().dot(dense)));
        let squares = [own.centred(own, own.squares), theirs.centred(theirs, theirs.squares)];
        let [overall, within_sides] = [0, 1].map(|index| {
            let varies = squares[0][index] > 1e-4 * own.squares && squares[1][index] > 1e-4 * theirs.squares;
            if varies { (products[index] / (squares[0][index] * squares[1][index]).sqrt()) as f32 } else { 0.0 }
        });
        Correlations { overall, within_sides }
    }
}
