//! The next place goes to whatever tells the sides apart best, given those before it.

use std::cmp::Ordering;

use noteshift_core::FindingKind;

use super::group::{Cause, Grouper};
use super::settings::{ARRIVAL, MOST_ARRIVALS, MOST_FORMATS};
use super::test::Tested;

/// A cause, and its claim to the next place.
type Bid = (Cause, f32);

fn is_format(cause: &Cause) -> bool {
    cause.candidate.property().kind() == FindingKind::Format
}

fn is_arrival(tested: &Tested) -> bool {
    tested.counts.is_some_and(|counts| counts.have.contains(&0.0) && counts.shares().iter().sum::<f32>() >= ARRIVAL)
}

impl Grouper<'_> {
    pub(super) fn next(&mut self, places: usize) -> Option<Cause> {
        let (alpha, free) = (self.alpha, places - self.listed.len());
        let formats = self.listed.iter().filter(|cause| is_format(cause)).count();
        let is_content = |cause: &Cause| cause.p_value <= alpha && !cause.candidate.property().kind().is_structural();
        let takes_formats = formats < MOST_FORMATS || !self.listed.iter().any(is_content);
        // Formats wait for the last places, so that they hide nothing that the notes say.
        let tier = |cause: &Cause| (cause.p_value <= alpha, !is_format(cause) || free + formats <= MOST_FORMATS);

        let single = self.best_single(|tested| tested.kind != FindingKind::Format, Self::merit);
        let format = self.best_single(|tested| tested.kind == FindingKind::Format && takes_formats, Self::merit);
        let bids = [format, self.best_topic(), single].into_iter().flatten();
        let best = bids.max_by(|x, y| tier(&x.0).cmp(&tier(&y.0)).then(x.1.total_cmp(&y.1))).map(|bid| bid.0);

        // Nothing else moves with a rare arrival, so it never looks likely.
        if best.as_ref().is_none_or(|best| best.p_value > alpha && free <= MOST_ARRIVALS.min(places / 2)) {
            return self.best_single(is_arrival, Self::importance).map(|bid| bid.0).or(best);
        }
        best
    }

    pub(super) fn best_of(&self, places: impl IntoIterator<Item = usize>) -> Option<usize> {
        let order = |place: usize| self.order(place, Self::merit);
        places.into_iter().max_by(|&x, &y| order(x).total_cmp(&order(y)).then_with(|| self.by_label(x, y)))
    }

    /// What is left of a candidate's importance.
    fn importance(&self, place: usize) -> f32 {
        self.tests.all[place].importance(self.left[place])
    }

    /// For a significant candidate, its importance less what chance gives the best of as many. For a lead, its likely z².
    fn merit(&self, place: usize) -> f32 {
        if self.is_significant(place, 1.0) {
            self.importance(place) - self.tests.all[place].chance.powi(2)
        } else {
            (self.likely_z[place] * self.left[place]).powi(2)
        }
    }

    /// Of two names for the same notes, the better one quotes more, or says what arrived.
    fn order(&self, place: usize, by: fn(&Self, usize) -> f32) -> f32 {
        let tested = &self.tests.all[place];
        let quoting = match tested.kind {
            FindingKind::Template | FindingKind::Redaction => 1.2,
            FindingKind::Section => 1.1,
            _ => 1.0,
        };
        by(self, place) * quoting * if tested.z < 0.0 { 1.01 } else { 1.0 }
    }

    /// Which label says more.
    pub(super) fn by_label(&self, x: usize, y: usize) -> Ordering {
        self.tests.all[x].wording.cmp(&self.tests.all[y].wording)
    }

    /// The candidates that `is_wanted` and that no listed finding explains: the significant first, and then the best.
    fn ranked(&self, is_wanted: impl Fn(&Tested) -> bool, by: fn(&Self, usize) -> f32) -> Vec<usize> {
        let places = (0..self.left.len()).filter(|&place| self.is_separate(place) && is_wanted(&self.tests.all[place]));
        let rank = |place: usize| (self.is_significant(place, 1.0), self.order(place, by), place);
        let mut ranked: Vec<_> = places.map(rank).collect();
        ranked.sort_by(|x, y| y.0.cmp(&x.0).then(y.1.total_cmp(&x.1)).then_with(|| self.by_label(y.2, x.2)));
        ranked.into_iter().map(|(.., place)| place).collect()
    }

    fn best_single(&mut self, is_wanted: impl Fn(&Tested) -> bool, by: fn(&Self, usize) -> f32) -> Option<Bid> {
        let ranked = self.ranked(|tested| tested.parts.is_empty() && is_wanted(tested), by);
        let place = ranked.into_iter().find(|&place| self.stays_separate(place))?;
        let topic = self.best_of(self.topics[place].iter().copied());
        Some((self.cause(place, topic), self.order(place, by)))
    }

    /// A significant topic may owe its difference to words that are listed already, so it counts only as far as its theme
    /// bears it out.
    fn best_topic(&mut self) -> Option<Bid> {
        let mut best: Option<Bid> = None;
        for topic in self.ranked(|tested| !tested.parts.is_empty(), Self::merit) {
            let (chance, promised) = (self.tests.all[topic].chance.powi(2), self.merit(topic));
            let is_significant = self.is_significant(topic, 1.0);
            if best.as_ref().is_some_and(|best| !is_significant || 2.0 * (best.1 + chance) >= promised + chance) {
                break;
            }
            if !self.stays_separate(topic) {
                continue;
            }
            let (promised, words) = (self.merit(topic), self.words_of(topic));
            let Some(seed) = self.best_of(words) else {
                self.left[topic] = 0.0;
                continue;
            };
            let cause = self.cause(seed, Some(topic));
            let merit = if is_significant { promised.min(cause.importance - chance) } else { promised };
            if best.as_ref().is_none_or(|best| merit > best.1) {
                best = Some((cause, merit));
            }
        }
        best
    }
}
