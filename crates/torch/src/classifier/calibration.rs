//! Platt scaling: one positive slope for all the logits, and an offset for each label.
//!
//! The model is `slope · z + base + shift + own`, where `z` is the standardised logit and `base` comes from the label's
//! share of the training notes. `own` and the logarithm of `slope` have standard normal priors. So a label that the
//! validation notes lack follows the others, and a few notes that are ranked perfectly do not give certainty.

use noteshift_core::{Labelled, TaskKind};
use tch::{Kind, Reduction, Tensor};

use crate::Recipe;
use crate::error::Result;
use crate::train::{AdamW, Tensors};

const STEPS: usize = 400;
const LEARNING_RATE: f64 = 0.1;

pub(super) fn shapes(labels: usize) -> [(&'static str, Vec<usize>); 2] {
    [("head.calibration.slope", vec![1]), ("head.calibration.offsets", vec![labels])]
}

pub(super) fn apply(weights: &Tensors, logits: &Tensor) -> Result<Tensor> {
    let part = |name: &str| -> Result<Tensor> { Ok(weights.get(name)?.f_to_device(logits.device())?) };
    Ok(logits.f_mul(&part("head.calibration.slope")?)?.f_add(&part("head.calibration.offsets")?)?)
}

/// The weights that [`apply`] needs, from the `[notes, labels]` logits of some held-out notes.
pub(super) fn fit(logits: &Tensor, truth: &Labelled, base: &[f32]) -> Result<Tensors> {
    let centres = logits.f_mean_dim(0, false, Kind::Float)?;
    let centred = logits.f_sub(&centres)?;
    let spread = centred.f_square()?.f_mean(Kind::Float)?.f_sqrt()?.f_clamp_min(1e-6)?;
    let (standard, base) = (centred.f_div(&spread)?, Tensor::f_from_slice(base)?);
    let targets = Tensor::f_from_slice(&truth.targets().into_iter().collect::<Vec<f32>>())?.f_view_as(logits)?;

    let zero = || Tensor::f_from_slice(&[0.0f32]);
    let unknowns = Tensors::from_iter([("log slope", zero()?), ("own", base.f_zeros_like()?), ("shift", zero()?)]);
    let (optimizer, recipe) = (AdamW::new(unknowns.clone())?, Recipe::new().with_learning_rate(LEARNING_RATE));
    for step in 1..=STEPS {
        let leaves = unknowns.map(|_, unknown| unknown.f_detach()?.f_set_requires_grad(true))?;
        let (log_slope, own) = (leaves.get("log slope")?, leaves.get("own")?);
        let fitted = standard.f_mul(&log_slope.f_exp()?)?.f_add(&base.f_add(&leaves.get("shift")?)?.f_add(&own)?)?;
        let misfit = match truth.task().kind() {
            TaskKind::MultiClass => {
                fitted.f_log_softmax(1, Kind::Float)?.f_mul(&targets)?.f_sum(Kind::Float)?.f_neg()?
            }
            _ => fitted.f_binary_cross_entropy_with_logits(&targets, None::<Tensor>, None, Reduction::Sum)?,
        };
        let priors = own.f_dot(&own)?.f_add(&log_slope.f_dot(&log_slope)?)?.f_mul_scalar(0.5)?;
        optimizer.step(&leaves.gradients(&misfit.f_add(&priors)?)?, truth.len(), &recipe, step, STEPS)?;
    }

    let slope = unknowns.get("log slope")?.f_exp()?.f_div(&spread)?;
    let offsets = base.f_add(&unknowns.get("shift")?)?.f_add(&unknowns.get("own")?)?.f_sub(&centres.f_mul(&slope)?)?;
    Ok(Tensors::from_iter([("head.calibration.slope", slope), ("head.calibration.offsets", offsets)]))
}
