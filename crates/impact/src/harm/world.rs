//! The two periods as they would be without some of their changes.

use std::sync::Arc;

use noteshift_core::{Property, Texts};

use super::fit::dot;
use super::text::{Remedy, Repair};
use crate::Periods;

/// Weights that keep a smaller share of the notes than this rest on too few.
const LEAST_KEPT: f64 = 0.2;
const TEXTS_AT_ONCE: usize = 4096;

/// The reference's notes and then the current ones, with the weights that make each period of them.
pub(super) struct World<'a> {
    texts: Vec<&'a str>,
    first_current: usize,
    pub(super) scores: Vec<Vec<f64>>,
    pub(super) reference: Vec<f64>,
    pub(super) current: Vec<f64>,
}

impl<'a> World<'a> {
    pub(super) fn new(Periods { reference, current, .. }: &Periods<'a>) -> Self {
        let (texts, first_current) =
            ([reference.corpus().texts(), current.corpus().texts()].concat(), reference.corpus().len());
        let scores = reference.scores().iter().zip(current.scores()).map(|(x, y)| [&x[..], y].concat()).collect();
        let [reference, current] = [false, true]
            .map(|is_current| (0..texts.len()).map(|row| f64::from((row >= first_current) == is_current)).collect());
        Self { texts, first_current, scores, reference, current }
    }

    /// Mended notes get the scores that they would have had. Reference notes stand in for those that lost text.
    pub(super) fn undo(&mut self, Repair { damage, scores }: &'a Repair) {
        let rows = || damage.rows.iter().map(|row| self.first_current + row);
        match &damage.remedy {
            Remedy::Mend(texts) => {
                rows().zip(texts).for_each(|(row, text)| self.texts[row] = text);
                for (label, restored) in scores {
                    rows().zip(restored).for_each(|(row, &score)| self.scores[*label][row] = score);
                }
            }
            Remedy::Replay(cut) => {
                let lost: f64 = rows().map(|row| std::mem::take(&mut self.current[row])).sum();
                let others = cut.rows_like(&self.texts[..self.first_current]);
                others.iter().for_each(|&row| self.current[row] += lost / others.len() as f64);
            }
        }
    }

    /// For each property, its strength in each note.
    pub(super) fn read(&self, properties: &[Arc<dyn Property>]) -> Vec<Vec<f64>> {
        let mut readings = vec![Vec::new(); properties.len()];
        let (reference, current) = self.texts.split_at(self.first_current);
        for batch in reference.chunks(TEXTS_AT_ONCE).chain(current.chunks(TEXTS_AT_ONCE)) {
            let texts = Texts::new(batch.to_vec());
            for (reading, property) in readings.iter_mut().zip(properties) {
                reading.extend((0..batch.len()).map(|row| f64::from(property.read(&texts, row).strength)));
            }
        }
        readings
    }

    /// How much higher a reading is now than in the reference.
    pub(super) fn gap(&self, reading: &[f64]) -> f64 {
        average(&self.current, reading) - average(&self.reference, reading)
    }
}

fn average(weights: &[f64], reading: &[f64]) -> f64 {
    dot(weights, reading) / weights.iter().sum::<f64>()
}

/// New weights for one of the two sides, that give it the other's mean reading. That is the side which keeps more of its
/// notes, if either keeps enough.
pub(super) fn level(sides: &[Vec<f64>; 2], reading: &[f64]) -> Option<(usize, Vec<f64>)> {
    let tilts =
        (0..2).filter_map(|side| Some((side, tilt(&sides[side], reading, average(&sides[1 - side], reading))?)));
    let kept = |(_, weights): &(usize, Vec<f64>)| weights.iter().sum::<f64>() / dot(weights, weights);
    tilts.filter(|tilt| kept(tilt) >= LEAST_KEPT).max_by(|x, y| kept(x).total_cmp(&kept(y)))
}

/// Multiplies the weights by exp(λ · reading), for the λ that gives them this mean, and keeps their sum.
fn tilt(weights: &[f64], reading: &[f64], target: f64) -> Option<Vec<f64>> {
    let (total, gap) = (weights.iter().sum::<f64>(), average(weights, reading) - target);
    let range = reading.iter().map(|x| (x - target).abs()).fold(f64::MIN_POSITIVE, f64::max);
    let tilted = |lambda: f64| -> Vec<f64> {
        weights.iter().zip(reading).map(|(weight, x)| weight * (lambda * (x - target) / range).exp()).collect()
    };
    let (mut low, mut high) = (-50.0, 50.0);
    for _ in 0..24 {
        let middle = (low + high) / 2.0;
        if average(&tilted(middle), reading) > target { high = middle } else { low = middle }
    }
    let tilted = tilted(low);
    let factor = total / tilted.iter().sum::<f64>();
    let is_level = (average(&tilted, reading) - target).abs() <= 0.05 * gap.abs() + 1e-9;
    is_level.then(|| tilted.iter().map(|weight| weight * factor).collect())
}
