//! The judge that needs no language model.

use ndarray::{Array1, Axis};
use noteshift_core::{Account, Embeddings, Encoder, Error, Judge, Quote, Result, Side, Silent};
use rand::seq::SliceRandom;

/// Scores each held-out note from a method's account alone, and calls the higher-scoring half A.
///
/// It uses the account's scorer if there is one. Otherwise a note scores by how much nearer it is to the centroid of A's
/// passages than to that of B's. Ties are broken at random. It gives no rubric grade.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OfflineJudge;

impl OfflineJudge {
    /// The judge, which has no settings.
    pub fn new() -> Self {
        Self
    }
}

impl Judge for OfflineJudge {
    fn name(&self) -> &str {
        "offline"
    }

    fn assign(&self, account: &Account, notes: &[&str], encoder: &dyn Encoder, seed: u64) -> Result<Option<Vec<bool>>> {
        let embeddings = encoder.encode(notes, &Silent)?;
        let scores = match account.score(notes, &embeddings)? {
            Some(scores) => scores,
            None => by_centroids(account, &embeddings, encoder)?,
        };
        let mut order: Vec<usize> = (0..notes.len()).collect();
        order.shuffle(&mut noteshift_math::rng(seed, "tied scores"));
        order.sort_by(|&x, &y| scores[y].total_cmp(&scores[x]));
        let mut in_a = vec![false; notes.len()];
        order[..notes.len() / 2].iter().for_each(|&note| in_a[note] = true);
        Ok(Some(in_a))
    }
}

fn by_centroids(account: &Account, notes: &Embeddings, encoder: &dyn Encoder) -> Result<Vec<f64>> {
    let sides = [Side::A, Side::B].map(|side| account.passages(side).iter().map(Quote::as_str).collect::<Vec<_>>());
    if sides.iter().all(Vec::is_empty) && account.explanation().is_some() {
        return Err(Error::contract(
            "method",
            None,
            "gave only words, which the offline judge cannot read; it must also hand over passages or a scorer",
        ));
    }
    let mut direction = Array1::<f32>::zeros(notes.width());
    for (passages, sign) in sides.iter().zip([1.0, -1.0]).filter(|(passages, _)| !passages.is_empty()) {
        let rows = encoder.encode(passages, &Silent)?;
        Error::check_shape("numbers in each embedding", notes.width(), rows.width())?;
        direction.scaled_add(sign / passages.len() as f32, &rows.view().sum_axis(Axis(0)));
    }
    Ok(notes.view().outer_iter().map(|row| f64::from(row.dot(&direction))).collect())
}
