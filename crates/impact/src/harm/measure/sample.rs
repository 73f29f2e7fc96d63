//! Other periods that could have been, with their labels.

use rand::RngExt;
use rand_distr::{Poisson, StandardNormal};

use crate::ScoredNotes;
use crate::harm::belief::Belief;

/// One period's notes, and what is believed about each judged label.
pub(in crate::harm) struct Sample {
    units: Vec<usize>,
    pub(in crate::harm) beliefs: Vec<Belief>,
    seed: u64,
    name: &'static str,
}

/// How often each note is drawn, and for each label how many of its copies have it.
pub(in crate::harm) struct Draw {
    pub(in crate::harm) weights: Vec<f64>,
    pub(in crate::harm) positives: Vec<Vec<f64>>,
    /// For each label, the notes that a sample may have lacked, weighted as in Jeffreys's prior. Without them, a few
    /// positives that were all found would be found in every draw.
    pub(in crate::harm) unseen: Vec<Option<[f64; 4]>>,
}

impl Sample {
    pub(in crate::harm) fn current(notes: &ScoredNotes, beliefs: Vec<Belief>, seed: u64) -> Self {
        Self { units: notes.units(), beliefs, seed, name: "current" }
    }

    pub(in crate::harm) fn reference(notes: &ScoredNotes, labels: &[usize], seed: u64) -> Self {
        let beliefs = labels.iter().map(|&label| Belief::certain(notes.truth(label))).collect();
        Self { units: notes.units(), beliefs, seed, name: "reference" }
    }

    /// Draw 0 is the notes themselves, with their chances. The others are Poisson resamples of the groups. In each, the
    /// chances are drawn from their doubts, and every copy of a group draws its labels, with one luck for all its notes.
    pub(in crate::harm) fn draw(&self, index: usize) -> Draw {
        if index == 0 {
            let positives = self.beliefs.iter().map(Belief::expected).collect();
            return Draw { weights: vec![1.0; self.units.len()], positives, unseen: vec![None; self.beliefs.len()] };
        }
        let rng = &mut noteshift_math::rng(self.seed, &format!("{} {index}", self.name));
        let poisson = Poisson::new(1.0f64).expect("the mean is positive");
        let (mut copies, mut total) = (vec![None; 2 * self.units.len()], 0);
        let mut copies_of = |unit: usize| {
            let draw = || {
                let start = total;
                total += rng.sample(poisson) as usize;
                start..total
            };
            copies[unit].get_or_insert_with(draw).clone()
        };
        let copies: Vec<_> = self.units.iter().map(|&unit| copies_of(unit)).collect();
        let label = |belief: &Belief| {
            let luck: Vec<f64> = (0..total).map(|_| rng.random()).collect();
            let count = |(chance, copies): (f64, &std::ops::Range<usize>)| {
                luck[copies.clone()].iter().filter(|&&luck| luck < chance).count() as f64
            };
            let positives: Vec<f64> = belief.draw(rng).into_iter().zip(&copies).map(count).collect();
            (positives, Some([(); 4].map(|()| rng.sample::<f64, _>(StandardNormal).powi(2) / 2.0)))
        };
        let (positives, unseen) = self.beliefs.iter().map(label).unzip();
        Draw { weights: copies.iter().map(|copies| copies.len() as f64).collect(), positives, unseen }
    }
}
