//! Vectors whose dot products are correlations.

/// Centres a vector and gives it length 1, unless it is constant.
pub(crate) fn standardise(vector: &mut ndarray::ArrayViewMut1<'_, f32>) {
    *vector -= vector.mean().unwrap_or(0.0);
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    *vector *= if length > 1e-5 { length.recip() } else { 0.0 };
}
