//! Growing a theme: related words are added while "any of them" tells the sides apart better.

use noteshift_core::Column;

use super::companion::Companion;
use super::explained::Explained;
use super::importance::{Counts, importance};
use super::likely::Likely;
use super::settings::{COMPANY, LEAST_GAIN, MOST_WORDS};
use super::test::Tested;

/// Rare words correlate by meeting once or twice. They must share this many notes beyond chance.
const FEWEST_SHARED: f32 = 4.0;

/// Some words, and the notes that have any of them.
pub(super) struct Theme {
    /// Places among the tested candidates.
    pub(super) words: Vec<usize>,
    pub(super) strengths: Column,
}

/// A word that shares a topic with a theme's first.
pub(super) struct Kin {
    pub(super) word: usize,
    /// Whether that topic has only a few words, as of one stem or of one meaning.
    pub(super) is_close: bool,
}

/// What is summed over the notes that have any of some words.
#[derive(Clone, Copy, Default)]
struct Sums {
    notes: [f64; 2],
    difference: f64,
    predicted: f64,
    likely: f64,
}

pub(super) struct Grower<'a> {
    pub(super) all: &'a [Tested],
    pub(super) explained: &'a Explained<'a>,
    pub(super) likely: &'a Likely,
    pub(super) weights: &'a [f32],
    pub(super) notes: [usize; 2],
}

impl Grower<'_> {
    /// The theme that starts from `seed`, and draws on `kin`.
    pub(super) fn grow(&self, seed: usize, kin: Vec<usize>) -> Theme {
        let (mut words, mut has) = (Vec::new(), vec![false; self.notes[0] + self.notes[1]]);
        let mut next = Some((seed, self.with(Sums::default(), &has, seed)));
        while let Some((word, sums)) = next {
            words.push(word);
            self.each_row(word, |row| has[row] = true);
            let enough = (1.0 + LEAST_GAIN) * self.importance(sums) + 0.5;
            let grown =
                kin.iter().filter(|_| words.len() < MOST_WORDS).map(|&word| (word, self.with(sums, &has, word)));
            let best = grown.max_by(|x, y| self.importance(x.1).total_cmp(&self.importance(y.1)));
            next = best.filter(|&(_, sums)| self.importance(sums) > enough);
        }
        Theme { words, strengths: Column::from_dense(has.into_iter().map(f32::from)) }
    }

    fn each_row(&self, word: usize, mut take: impl FnMut(usize)) {
        self.all[word].strengths().iter().filter(|&(_, strength)| strength > 0.0).for_each(|(row, _)| take(row));
    }

    /// The words that a reader would take to be about the same thing as `seed`.
    pub(super) fn coherent(&self, seed: usize, kin: Vec<Kin>) -> Vec<usize> {
        let (seed, notes) = (&self.all[seed], (self.notes[0] + self.notes[1]) as f32);
        let (companion, noise) = (Companion::new(&seed.strengths(), self.notes), 2.0 / notes.sqrt());
        let belongs = |kin: &Kin| {
            let word = &self.all[kin.word];
            let [_, within_sides] = companion.correlations(&word.strengths());
            // Two separate changes both follow the side, which makes them look related to a finder.
            let by_side = seed.z * word.z / notes;
            let meets_only_by_side = by_side > noise && within_sides.abs() < by_side / 2.0;
            let shared =
                within_sides * ((seed.candidate.column().count() * word.candidate.column().count()) as f32).sqrt();
            !meets_only_by_side && (kin.is_close || (within_sides >= COMPANY.max(noise) && shared >= FEWEST_SHARED))
        };
        kin.into_iter().filter(belongs).map(|kin| kin.word).collect()
    }

    fn with(&self, mut sums: Sums, has: &[bool], word: usize) -> Sums {
        self.each_row(word, |row| {
            if has[row] {
                return;
            }
            sums.notes[usize::from(row >= self.notes[0])] += f64::from(self.weights[row]);
            sums.difference += f64::from(self.explained.contrast()[row]);
            sums.likely += f64::from(self.likely.weights()[row]);
            sums.predicted += f64::from(self.explained.prediction()[row]);
        });
        sums
    }

    /// What is likely to be left of the importance, given the listed findings.
    fn importance(&self, sums: Sums) -> f32 {
        let (have, difference) = (sums.notes.map(|notes| notes as f32), sums.difference as f32);
        let share = (have[0] + have[1]) / (self.notes[0] + self.notes[1]) as f32;
        let z = difference / (share * (1.0 - share)).sqrt().max(1e-3);
        let left = self.explained.left_of(difference, sums.predicted as f32, z);
        let likely = z * (sums.likely as f32 / difference).max(0.0);
        importance(likely, left, Some(Counts { have, notes: self.notes }))
    }
}
