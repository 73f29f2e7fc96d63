//! Which candidates get the few places in the list.
//!
//! First come the separate causes: each significant candidate is judged by what is left of its z-score after allowing
//! for those already listed. The places left over go to the strongest of the rest. Throughout, a candidate that repeats
//! a listed finding is merged into it.

use std::sync::Arc;

use noteshift_core::{Candidate, Finding, FindingKind, Pool};
use noteshift_math::Design;
use rayon::prelude::*;

use super::cover::Cover;
use super::overlap::{Overlap, Overlaps, Profile};
use super::present::{Presenter, read_all};
use super::repeats::{came_together, says_the_same};
use super::tested::Tested;

/// Each listed finding makes the next of its kind count for this much less, so that no one kind fills the list.
const REPEAT_DISCOUNT: f32 = 0.7;
/// About one search in ten gives a finder's best candidate this much surprise by chance.
const PROMISING_SURPRISE: f32 = 4.0;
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
    profile: Profile<'a>,
    /// From 1 down to 0, as the listed findings pick out the same notes.
    novelty: f32,
    /// What is left of |z| after allowing for the listed findings.
    unexplained: f32,
}

pub(super) struct Chooser<'a> {
    pool: &'a Pool<'a>,
    contrast: &'a [f32],
    alpha: f64,
    overlaps: Overlaps,
    presenter: Presenter<'a>,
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
        let overlaps = Overlaps::of(pool);
        let open = |tested: &'a Tested| Open {
            tested,
            profile: overlaps.profile(tested.candidate.strengths()),
            novelty: 1.0,
            unexplained: tested.z.abs(),
        };
        let mut open: Vec<_> = tested.par_iter().filter(|tested| tested.z.abs() >= WEAKEST_Z).map(open).collect();
        open.sort_by(|x, y| y.tested.surprise().total_cmp(&x.tested.surprise()));
        let (presenter, cover) = (Presenter::new(pool, design, contrast), Cover::new(pool.notes().len()));
        Self { pool, contrast, alpha, overlaps, presenter, open, cover, chosen: Vec::new() }
    }

    pub(super) fn choose(mut self, limit: usize) -> Vec<Choice<'a>> {
        while self.chosen.len() < limit
            && let Some(next) = self.next_cause().or_else(|| self.next_filler())
        {
            if let Some(place) = self.cover.accounts_for(self.pool, self.contrast, self.open[next].tested) {
                let open = self.open.remove(next);
                self.merge(place, open.tested);
                continue;
            }
            let best = self.best_name(next);
            let open = self.open.remove(best);
            match (best != next).then(|| self.cover.accounts_for(self.pool, self.contrast, open.tested)).flatten() {
                Some(place) => self.merge(place, open.tested),
                None => self.list(open),
            }
        }
        self.chosen
    }

    /// The significant candidate that the listed findings explain least, if any still stands out.
    fn next_cause(&self) -> Option<usize> {
        self.highest(|open| {
            let stands_out = open.tested.p_value <= self.alpha && open.unexplained > open.tested.chance + 0.5;
            let repeats = self.chosen.iter().filter(|choice| choice.tested.kind == open.tested.kind).count();
            let discount = open.novelty * REPEAT_DISCOUNT.powi(repeats as i32);
            let merit = open.unexplained * open.tested.merit / open.tested.z.abs();
            stands_out.then(|| open.tested.surprise_at(merit).max(0.0).sqrt() * discount)
        })
    }

    /// The strongest of the rest. Near chance, the best leads are a theme, which pools many terms, and a measure such as
    /// age that was not picked from many.
    fn next_filler(&self) -> Option<usize> {
        let is_promising = |tested: &Tested| {
            let is_one_of_few = tested.chance < WEAKEST_Z && !tested.kind.is_structural();
            tested.kind == FindingKind::Theme || is_one_of_few || tested.surprise() > PROMISING_SURPRISE
        };
        let promising = self.highest(|open| is_promising(open.tested).then(|| open.tested.surprise()));
        promising.or_else(|| self.highest(|open| Some(open.tested.surprise())))
    }

    fn highest(&self, priority: impl Fn(&Open<'_>) -> Option<f32>) -> Option<usize> {
        let ranked = self.open.iter().enumerate().filter_map(|(index, open)| Some((priority(open)?, index)));
        ranked.min_by(|x, y| y.0.total_cmp(&x.0)).map(|(_, index)| index)
    }

    /// The candidate under which a difference is best listed. A pasted passage is named by quoting it, not by one of
    /// its words, and a term by the theme that holds its synonyms.
    fn best_name(&self, index: usize) -> usize {
        let text_quoted = |quote: &Candidate| quote.property().label().len() * quote.strengths().rows().len();
        let rank = |open: &Open<'_>| match open.tested.kind {
            FindingKind::Redaction => (3, 0),
            FindingKind::Template => (2, text_quoted(&open.tested.candidate)),
            FindingKind::Section => (1, 0),
            _ => (0, 0),
        };
        let own = &self.open[index];
        let is_as_strong = |other: &Open<'_>| {
            other.tested.z / own.tested.z >= 0.85
                && (other.tested.p_value <= self.alpha || own.tested.p_value > self.alpha)
        };
        let rivals = || self.open.iter().enumerate().filter(|(_, other)| is_as_strong(other));
        let overlap = self.overlaps.with(&own.profile);
        let twins = rivals().filter(|(_, other)| rank(other) > rank(own) && overlap(&other.profile).overall >= 0.85);
        let holds_it = |other: &Open<'_>| {
            let mut parts = other.tested.candidate.property().parts().iter();
            parts.any(|part| Arc::ptr_eq(part.property(), own.tested.candidate.property()))
        };
        let best = twins.max_by_key(|(_, other)| rank(other)).or_else(|| rivals().find(|(_, other)| holds_it(other)));
        best.map_or(index, |(best, _)| best)
    }

    fn list(&mut self, open: Open<'a>) {
        let tested = open.tested;
        let Some((finding, readings)) = self.presenter.present(tested) else { return };
        let place = self.chosen.len();
        self.cover.claim(tested, &readings, place);
        self.chosen.push(Choice { tested, finding });

        let overlap = self.overlaps.with(&open.profile);
        let overlaps: Vec<Overlap> = self.open.par_iter().map(|other| overlap(&other.profile)).collect();
        drop(overlap);
        // Smaller correlations are sampling noise, which a loud finding would multiply into a large correction.
        let noise = 2.0 / (self.contrast.len() as f32).sqrt();
        for (mut other, overlap) in std::mem::take(&mut self.open).into_iter().zip(overlaps) {
            let agreement = (other.tested.z * tested.z).signum();
            if agreement > 0.0 && came_together(tested, other.tested, overlap) {
                // Its words are accounted for too, or they would come back as terms.
                if other.tested.p_value <= self.alpha {
                    self.cover.claim(other.tested, &read_all(self.pool, &other.tested.candidate), place);
                }
                self.merge(place, other.tested);
            } else if agreement > 0.0 && says_the_same(tested, other.tested, overlap) {
                self.merge(place, other.tested);
            } else if other.tested.z.abs() > tested.z.abs()
                || (agreement < 0.0 && other.tested.kind == FindingKind::Template)
            {
                // A weaker finding, or the lack of what a template replaced, is more likely its effect than its cause.
                self.open.push(other);
            } else {
                let explained = (agreement * overlap.within_sides - noise).max(0.0) * open.unexplained;
                other.unexplained = (other.unexplained - explained).max(0.0);
                other.novelty *= 1.0 - (agreement * overlap.overall).clamp(0.0, 1.0);
                self.open.push(other);
            }
        }
    }

    /// Notes a significant candidate under the finding that it repeats, if it adds a name.
    fn merge(&mut self, place: usize, tested: &Tested) {
        let Choice { tested: listed, finding } = &mut self.chosen[place];
        let is_alike =
            tested.kind == listed.kind || (tested.kind, listed.kind) == (FindingKind::Term, FindingKind::Theme);
        if tested.p_value > self.alpha || tested.z * listed.z < 0.0 || tested.kind == FindingKind::Theme || !is_alike {
            return;
        }
        let label = tested.candidate.property().label();
        if tested.kind == FindingKind::Term {
            self.presenter.count_as_named(&label);
        }
        let is_named =
            |name: &str| name.contains(&*label) || (label.contains(name) && tested.kind == FindingKind::Term);
        let definition_has_it =
            listed.kind == FindingKind::Template && finding.definition.contains(label.trim_end_matches(" …"));
        if finding.merged.len() < MOST_MERGED_LABELS
            && !definition_has_it
            && !is_named(&finding.label)
            && !finding.merged.iter().any(|name| is_named(name))
        {
            finding.merged.push(label);
        }
    }
}
