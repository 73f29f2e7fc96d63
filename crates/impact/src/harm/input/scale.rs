//! Scores of any kind, on a scale like that of log-odds.

use serde::{Deserialize, Serialize};

use crate::harm::fit::{logit, sigmoid};

/// The log-odds of the ranks at which other scores are pinned.
const RANKS: [f64; 11] = [-5.0, -4.0, -3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0];

/// Turns a score into a level, which rises with it and is roughly linear in the log-odds of the label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(in crate::harm) enum Scale {
    /// The level is the log-odds, of a probability no nearer to 0 or 1 than `floor`.
    Probability { floor: f64 },
    /// The level is the log-odds of the score's rank in the reference. Each knot is a score and its level.
    Rank { knots: Vec<[f64; 2]> },
}

impl Scale {
    pub(in crate::harm) fn of(scores: &[f64]) -> Self {
        if are_probabilities(scores) {
            // Scores that were rounded to 0 are not far below those that were not.
            let nearest = scores.iter().map(|p| p.min(1.0 - p)).filter(|&gap| gap > 0.0).fold(0.1, f64::min);
            return Self::Probability { floor: (nearest / 2.0).max(1e-6) };
        }
        let mut sorted = scores.to_vec();
        sorted.sort_by(f64::total_cmp);
        let knots = RANKS.map(|level| [sorted[(sigmoid(level) * sorted.len() as f64) as usize], level]);
        let middle = |tied: &[[f64; 2]]| [tied[0][0], (tied[0][1] + tied[tied.len() - 1][1]) / 2.0];
        Self::Rank { knots: knots.chunk_by(|x, y| x[0] == y[0]).map(middle).collect() }
    }

    pub(in crate::harm) fn is_probability(&self) -> bool {
        matches!(self, Self::Probability { .. })
    }

    /// Whether another period's scores can be on this scale.
    pub(in crate::harm) fn fits(&self, scores: &[f64]) -> bool {
        // A few scores, or a model that has stuck at one, may lie from 0 to 1 on any scale.
        let has_fractions = scores.iter().filter(|&&score| score != scores[0] && score.fract() != 0.0).count() >= 30;
        if are_probabilities(scores) { self.is_probability() || !has_fractions } else { !self.is_probability() }
    }

    pub(in crate::harm) fn levels(&self, scores: &[f64]) -> Vec<f64> {
        let level = |&score: &f64| match self {
            Self::Probability { floor } => logit(score.max(*floor).min(1.0 - floor)),
            Self::Rank { knots } => interpolate(knots, 0, score),
        };
        scores.iter().map(level).collect()
    }

    pub(in crate::harm) fn score(&self, level: f64) -> f64 {
        match self {
            Self::Probability { .. } => sigmoid(level),
            Self::Rank { knots } => interpolate(knots, 1, level),
        }
    }
}

fn are_probabilities(scores: &[f64]) -> bool {
    scores.iter().all(|score| (0.0..=1.0).contains(score))
}

/// The other coordinate of the line through the knots, where coordinate `from` is `x`. It is flat beyond them.
fn interpolate(knots: &[[f64; 2]], from: usize, x: f64) -> f64 {
    let (below, above) = knots.split_at(knots.partition_point(|knot| knot[from] < x));
    let to = 1 - from;
    match (below.last(), above.first()) {
        (Some(low), Some(high)) => low[to] + (high[to] - low[to]) * (x - low[from]) / (high[from] - low[from]),
        (low, high) => low.or(high).map_or(0.0, |end| end[to]),
    }
}
