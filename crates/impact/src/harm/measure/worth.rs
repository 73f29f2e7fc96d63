//! The notes whose labels would say most.

use rand::RngExt;

use super::{Draw, Ranking};
use crate::Metric;

/// No chance is taken to be nearer to 0 or 1 than this, so that an estimate that is sure and wrong is found out.
const LEAST_CHANCE: f64 = 0.02;

/// Draws `count` of the `open` rows. A note's odds are the spread of its label, times how far that label would move AUROC
/// and F1.
pub(in crate::harm) fn most_worth_labelling(
    rankings: &[Ranking],
    expected: &Draw,
    open: impl Iterator<Item = usize>,
    count: usize,
    seed: u64,
) -> Vec<usize> {
    let notes = expected.weights.len() as f64;
    let mut squares = vec![0.0; expected.weights.len()];
    for (ranking, chances) in rankings.iter().zip(&expected.positives) {
        let values = ranking.measure(|row| (1.0, chances[row]), None).0;
        let [auroc, f1, prevalence, alert_rate] =
            [Metric::Auroc, Metric::F1, Metric::Prevalence, Metric::AlertRate].map(|metric| values[metric as usize]);
        let (positives, negatives) = (prevalence * notes, (1.0 - prevalence) * notes);
        let (mut positives_above, mut negatives_above) = (0.0, 0.0);
        for note in &ranking.notes {
            let on_auroc = (1.0 - negatives_above / negatives - auroc) / positives
                - (positives_above / positives - auroc) / negatives;
            let on_f1 = (2.0 * f64::from(note.is_alert) - f1) / (positives + alert_rate * notes);
            let chance = chances[note.row].clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE);
            squares[note.row] += chance * (1.0 - chance) * (on_auroc.powi(2) + on_f1.powi(2));
            positives_above += chances[note.row];
            negatives_above += 1.0 - chances[note.row];
        }
    }
    let mut rng = noteshift_math::rng(seed, "notes to label");
    let mut turns: Vec<(f64, usize)> = open.map(|row| (-rng.random::<f64>().ln() / squares[row].sqrt(), row)).collect();
    turns.sort_by(|x, y| x.0.total_cmp(&y.0));
    turns.into_iter().take(count).map(|(_, row)| row).collect()
}
