//! Growing a theme: related words are added while "any of them" tells the sides apart better.

use noteshift_core::Column;

use super::explained::{Explained, correlations};
use super::settings::{LEAST_GAIN, MOST_WORDS, knob};
use super::test::{Tested, importance_over_z_squared};

/// Some words, and the notes that have any of them.
pub(super) struct Theme {
    /// Places among the tested candidates.
    pub(super) words: Vec<usize>,
    pub(super) strengths: Column,
}

/// What is summed over the notes that have any of some words.
#[derive(Clone, Copy, Default)]
struct Sums {
    notes: [usize; 2],
    difference: f32,
    predicted: f32,
}

pub(super) struct Grower<'a> {
    pub(super) all: &'a [Tested],
    pub(super) explained: &'a Explained,
    pub(super) notes: [usize; 2],
}

impl Grower<'_> {
    /// The theme that starts from `seed`, and draws on `kin`.
    pub(super) fn grow(&self, seed: usize, mut kin: Vec<usize>) -> Theme {
        let (mut words, mut has) = (Vec::new(), vec![false; self.notes[0] + self.notes[1]]);
        kin.retain(|&word| !self.meet_only_by_side(seed, word));
        let mut next = Some((seed, self.with(Sums::default(), &has, seed)));
        while let Some((word, sums)) = next {
            words.push(word);
            self.rows(word).for_each(|row| has[row] = true);
            let enough = (1.0 + knob("GAIN", LEAST_GAIN)) * self.importance(sums) + knob("ADD", 1.0);
            let grown =
                kin.iter().filter(|_| words.len() < MOST_WORDS).map(|&word| (word, self.with(sums, &has, word)));
            let best = grown.max_by(|x, y| self.importance(x.1).total_cmp(&self.importance(y.1)));
            next = best.filter(|&(_, sums)| self.importance(sums) > enough);
        }
        Theme { words, strengths: Column::from_dense(has.into_iter().map(f32::from)) }
    }

    fn rows(&self, word: usize) -> impl Iterator<Item = usize> {
        self.all[word].strengths().iter().filter(|&(_, strength)| strength > 0.0).map(|(row, _)| row)
    }

    /// Two separate changes both follow the side, which makes them look related to a finder.
    fn meet_only_by_side(&self, x: usize, y: usize) -> bool {
        let (x, y, notes) = (&self.all[x], &self.all[y], (self.notes[0] + self.notes[1]) as f32);
        let (by_side, noise) = (x.z * y.z / notes, 2.0 / notes.sqrt());
        let within = || correlations(x.strengths(), y.strengths(), self.notes)[1];
        if knob("COH", 0.0) > 0.0 && within().abs() < knob("COH", 0.0) * noise {
            return true;
        }
        by_side > noise && within().abs() < by_side.max(noise) / 2.0
    }

    fn with(&self, mut sums: Sums, has: &[bool], word: usize) -> Sums {
        for row in self.rows(word).filter(|&row| !has[row]) {
            sums.notes[usize::from(row >= self.notes[0])] += 1;
            sums.difference += self.explained.contrast()[row];
            sums.predicted += self.explained.prediction()[row];
        }
        sums
    }

    /// What is left of the importance, given the listed findings.
    fn importance(&self, sums: Sums) -> f32 {
        let share = (sums.notes[0] + sums.notes[1]) as f32 / (self.notes[0] + self.notes[1]) as f32;
        let z = sums.difference / (share * (1.0 - share)).sqrt().max(1e-3);
        (z * self.explained.left_of(sums.difference, sums.predicted, z)).powi(2)
            * importance_over_z_squared(sums.notes, self.notes)
    }
}
