//! Dropout that follows a seed. libtorch's own draws from one generator for the whole process, and slowly.

use noteshift_math::Rng;
use rand::RngExt;
use tch::{TchError, Tensor};

/// How many masks are drawn for a run. Each token takes one of them at random, anew at each use.
const MASKS: usize = 2048;

pub(crate) enum Dropout {
    Off,
    On { masks: Tensor, rng: Box<Rng> },
}

impl Dropout {
    /// `[MASKS, width]`: 0 with the probability `rate`, and otherwise the factor that keeps the mean.
    pub(crate) fn masks(rate: f64, width: usize, rng: &mut Rng) -> Result<Tensor, TchError> {
        let factor = |_| if rng.random_bool(rate) { 0.0 } else { 1.0 / (1.0 - rate) as f32 };
        Tensor::f_from_slice(&(0..MASKS * width).map(factor).collect::<Vec<f32>>())?.f_view([-1, width as i64])
    }

    pub(crate) fn apply(&mut self, states: Tensor) -> Result<Tensor, TchError> {
        let Self::On { masks, rng } = self else { return Ok(states) };
        let rows: Vec<i64> = (0..states.size2()?.0).map(|_| rng.random_range(0..MASKS as i64)).collect();
        states.f_mul(&masks.f_index_select(0, &Tensor::f_from_slice(&rows)?.f_to_device(masks.device())?)?)
    }
}
