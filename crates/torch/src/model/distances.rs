//! The ways in which attention knows how far apart two tokens are.

use tch::{Kind, TchError, Tensor};

use super::Packed;
use super::parts::{Weights, numbers};
use crate::config::Config;
use crate::error::Result;
use crate::kernels::Biases;
use crate::workers::Shared;

/// MPNet's one table for all its layers.
pub(super) const BUCKET_TABLE: &str = "encoder.relative_attention_bias.weight";
const BUCKETS: i64 = 32;
/// From this distance on, the bucket is the last.
const FARTHEST: i64 = 128;
/// Added to a score, it leaves no weight. Infinity would lead to NaN.
const SHUT: f32 = -1e30;

/// What is added to a score, by the query's position less the key's.
pub(super) struct Distances {
    /// `[1 or heads, 2 × reach + 1]`, from `-reach` to `reach`. Greater distances get the values at the ends.
    table: Shared,
    reach: i64,
    is_window: bool,
}

impl Distances {
    pub(super) fn load(model: &Weights<'_>, config: &Config, layer: usize) -> Result<Option<Self>> {
        if config.has_buckets() {
            let learned = model.get(BUCKET_TABLE, &[BUCKETS as usize, config.heads])?.get();
            let buckets = Tensor::f_from_slice(&(-FARTHEST..=FARTHEST).map(bucket).collect::<Vec<_>>())?;
            let table = learned.f_index_select(0, &buckets.f_to_device(learned.device())?)?.f_t_copy()?;
            return Ok(Some(Self { table: Shared::new(table), reach: FARTHEST, is_window: false }));
        }
        let Some(modern) = config.modern.filter(|modern| !layer.is_multiple_of(modern.period)) else { return Ok(None) };
        let table = Tensor::f_from_slice(&[&[SHUT], &*vec![0.0; 2 * modern.radius + 1], &[SHUT]].concat())?;
        Ok(Some(Self { table: Shared::new(table.f_unsqueeze(0)?), reach: modern.radius as i64 + 1, is_window: true }))
    }

    /// How far from a query a key can matter.
    pub(super) fn horizon(&self) -> Option<i64> {
        self.is_window.then_some(self.reach)
    }

    /// `[1, 1 or heads, queries, keys]` for these positions, on the device and in the type of `like`.
    pub(super) fn between(&self, queries: [i64; 2], keys: [i64; 2], like: &Tensor) -> Result<Tensor, TchError> {
        let range = |[start, end]: [i64; 2]| Tensor::f_arange_start(start, end, (Kind::Int64, like.device()));
        let places = range(queries)?.f_add_scalar(self.reach)?.f_unsqueeze(1)?.f_sub(&range(keys)?)?;
        let table = self.table.get().f_to_device(like.device())?.f_to_kind(like.f_kind()?)?;
        let biases = table.f_index_select(1, &places.f_clamp(0, 2 * self.reach)?.f_view(-1)?)?;
        biases.f_view([1, -1, queries[1] - queries[0], keys[1] - keys[0]])
    }

    pub(super) fn for_kernel(&self, heads: usize) -> Result<Biases, TchError> {
        let table = numbers(&self.table.get().f_expand([heads as i64, -1], false)?)?;
        Ok(Biases { table, reach: self.reach as usize, is_window: self.is_window })
    }
}

/// Half the buckets are for each direction. Eight distances have one each, and then each is √2 times as far out.
fn bucket(distance: i64) -> i64 {
    let size = distance.abs();
    let of_size = if size < 8 { size } else { (i64::from((size * size).ilog2()) + 2).min(BUCKETS / 2 - 1) };
    if distance < 0 { BUCKETS / 2 + of_size } else { of_size }
}

/// Rotary position embeddings (Su et al. 2021).
#[derive(Clone, Copy)]
pub(super) struct Rotary {
    base: f64,
    pub(super) head_width: usize,
}

impl Rotary {
    pub(super) fn of(config: &Config, layer: usize) -> Option<Self> {
        let modern = config.modern?;
        let base = if layer.is_multiple_of(modern.period) { modern.global_base } else { modern.local_base };
        Some(Self { base, head_width: config.width / config.heads })
    }

    /// `[tokens, head width]` in `f32`: the cosines of each token's angles, and then their sines.
    pub(super) fn turns(self, batch: &Packed, device: tch::Device) -> Result<Tensor, TchError> {
        let rate = |pair: usize| (self.base.powf((2 * pair) as f64 / self.head_width as f64) as f32).recip();
        let rates = Tensor::f_from_slice(&(0..self.head_width / 2).map(rate).collect::<Vec<_>>())?;
        let positions = batch.positions(None)?.f_to_kind(Kind::Float)?.f_to_device(device)?;
        let angles = positions.f_outer(&rates.f_to_device(device)?)?;
        Tensor::f_cat(&[angles.f_cos()?, angles.f_sin()?], 1)
    }

    /// Turns the queries and keys among `projections`, which are `[tokens, 3 × width]`.
    pub(super) fn apply(self, projections: &Tensor, batch: &Packed) -> Result<Tensor, TchError> {
        let ((tokens, three_widths), half) = (projections.size2()?, self.head_width as i64 / 2);
        let parts = projections.f_split(three_widths / 3 * 2, 1)?;
        let halves = parts[0].f_reshape([tokens, -1, 2, half])?.f_unbind(2)?;
        let turns = self.turns(batch, projections.device())?.f_view([tokens, 1, 2, half])?.f_unbind(2)?;
        let (x, y, cosines, sines) = (&halves[0], &halves[1], &turns[0], &turns[1]);
        let turned = [x.f_mul(cosines)?.f_sub(&y.f_mul(sines)?)?, y.f_mul(cosines)?.f_add(&x.f_mul(sines)?)?];
        let turned = Tensor::f_stack(&turned, 2)?.f_view([tokens, -1])?.f_to_kind(projections.f_kind()?)?;
        Tensor::f_cat(&[&turned, &parts[1]], 1)
    }
}
