//! The selector and predictor heads (Lei et al. 2016), and their loss.

use noteshift_core::Silent;
use noteshift_math::Rng;
use rand::RngExt;
use rand::distr::Open01;
use tch::{Kind, Tensor};

use crate::error::Result;
use crate::model::numbers;
use crate::train::{Inputs, Network, Objective, Targets, Tensors};

const SPARSITY: f64 = 0.001;
const CONTINUITY: f64 = 0.001;
/// The share of a note's tokens that inference keeps.
const KEPT_SHARE: f64 = 0.2;

/// Heads that select every token alike and favour neither side.
pub(crate) fn start(width: usize) -> Result<Tensors> {
    let zeros = |size: usize| Tensor::f_zeros([size as i64], (Kind::Float, tch::Device::Cpu));
    Ok(Tensors::from_iter([
        ("head.selector.weight", zeros(width)?),
        // Most tokens start unselected. Near 1 the selection saturates, and could no longer prefer any of them.
        ("head.selector.bias", zeros(1)?.f_sub_scalar(2.0)?),
        ("head.predictor.weight", zeros(width)?),
        ("head.predictor.bias", zeros(1)?),
    ]))
}

/// A logit for each row of `states`.
fn linear(weights: &Tensors, head: &str, states: &Tensor) -> Result<Tensor> {
    let part = |name: &str| weights.get(&format!("head.{head}.{name}"));
    Ok(states.f_matmul(&part("weight")?)?.f_add(&part("bias")?)?)
}

/// The logit of keeping each token, averaged twice with its neighbours'. The continuity loss alone is too weak to make
/// phrases of the selection: one telling word is enough to predict from.
fn select(weights: &Tensors, states: &Tensor) -> Result<Tensor> {
    let blur = |logits: Tensor| logits.f_avg_pool1d(3, 1, 1, false, false);
    Ok(blur(blur(linear(weights, "selector", states)?.f_unsqueeze(0)?)?)?.f_squeeze_dim(0)?)
}

/// The logit of A, from the mean of the states weighted by their selection, which comes as a logarithm. A mean, unlike
/// a sum, loses nothing when sparsity shrinks every weight.
fn predict(weights: &Tensors, states: &Tensor, log_selection: &Tensor) -> Result<Tensor> {
    linear(weights, "predictor", &log_selection.f_softmax(0, Kind::Float)?.f_matmul(states)?)
}

/// What the trained heads make of one note.
pub(super) struct Judgement {
    /// The logit of A.
    pub(super) logit: f32,
    /// The kept tokens.
    pub(super) kept: Vec<usize>,
}

pub(super) fn judge(weights: &Tensors, states: &Tensor) -> Result<Judgement> {
    let selection = select(weights, states)?;
    let count = (selection.numel() as f64 * KEPT_SHARE).ceil() as i64;
    let (selection, kept) = selection.f_topk(count, 0, true, true)?;
    let logit = predict(weights, &states.f_index_select(0, &kept)?, &selection.f_log_sigmoid()?)?;
    let kept: Vec<i64> = kept.f_to_device(tch::Device::Cpu)?.try_into()?;
    Ok(Judgement { logit: numbers(&logit)?[0], kept: kept.into_iter().map(|token| token as usize).collect() })
}

/// Telling the notes of A from those of B.
pub(crate) struct Sides<'a> {
    pub(crate) targets: Targets<'a>,
    pub(crate) validation: &'a [usize],
}

impl Sides<'_> {
    /// A Gumbel-softmax over "keep" and "drop" at temperature 1 is the sigmoid of the logit plus logistic `noise`.
    pub(crate) fn loss_with(&self, weights: &Tensors, row: usize, states: &Tensor, noise: &[f32]) -> Result<Tensor> {
        let noise = Tensor::f_from_slice(noise)?.f_to_device(states.device())?;
        let log_selection = select(weights, states)?.f_add(&noise)?.f_log_sigmoid()?;
        let prediction = self.targets.loss(row, &predict(weights, states, &log_selection)?)?;

        let selection = log_selection.f_exp()?;
        let tokens = selection.numel() as f64;
        let sparsity = selection.f_sum(Kind::Float)?.f_mul_scalar(SPARSITY / tokens)?;
        let jumps = selection.f_diff(1, 0, None::<Tensor>, None)?.f_abs()?.f_sum(Kind::Float)?;
        Ok(prediction.f_add(&sparsity)?.f_add(&jumps.f_mul_scalar(CONTINUITY / (tokens - 1.0).max(1.0))?)?)
    }
}

impl Objective for Sides<'_> {
    fn loss(&self, weights: &Tensors, row: usize, states: &Tensor, rng: &mut Rng) -> Result<Tensor> {
        let logistic = |uniform: f32| (uniform / (1.0 - uniform)).ln();
        let noise: Vec<f32> = (0..states.size2()?.0).map(|_| logistic(rng.sample(Open01))).collect();
        self.loss_with(weights, row, states, &noise)
    }

    /// Minus the cross-entropy under the rule of inference.
    fn validate(&self, network: &Network, inputs: &Inputs) -> noteshift_core::Result<f64> {
        let losses = network.map(inputs, self.validation, &Silent, |row, states| {
            let logit = Tensor::f_from_slice(&[judge(&network.working, states)?.logit])?;
            Ok(self.targets.loss(row, &logit)?.f_double_value(&[])?)
        })?;
        Ok(-losses.iter().sum::<f64>() / losses.len() as f64)
    }
}
