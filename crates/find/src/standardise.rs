//! Correlations with a vector.

use noteshift_core::Column;

/// Centres a vector and gives it length 1, unless it is constant.
pub(crate) fn standardise(vector: &mut ndarray::ArrayViewMut1<'_, f32>) {
    *vector -= vector.mean().unwrap_or(0.0);
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    *vector *= if length > 1e-5 { length.recip() } else { 0.0 };
}

/// The correlation of some strengths with a vector that is centred and of length 1.
pub(crate) fn correlation(strengths: &Column, standard: &[f32]) -> f32 {
    let (sum, squares) = strengths.values().iter().fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
    strengths.dot(standard) / (squares - sum * sum / standard.len() as f32).max(1e-6).sqrt()
}
