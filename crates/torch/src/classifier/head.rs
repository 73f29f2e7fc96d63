//! From the states of a note's tokens to a logit for each label.

use ndarray::Array2;
use noteshift_core::{Labelled, Predictions, Progress, Silent, Span, TaskKind};
use noteshift_math::{Rng, macro_auroc};
use tch::{Kind, Tensor};

use super::proto;
use crate::error::Result;
use crate::model::numbers;
use crate::train::{Inputs, Network, Objective, Targets, Tensors};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Head {
    /// Pools the tokens with one attention vector, and applies a linear layer.
    Finetune,
    /// Pools them for each label, and subtracts the distance to its prototype from a bias. The original has no
    /// bias, so its loss is soonest lowered by drawing all the notes together, and its probability never passes 0.5.
    Proto,
}

impl Head {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Finetune => "finetune",
            Self::Proto => "proto",
        }
    }

    /// The names and shapes of its weights.
    pub(super) fn shapes(self, width: usize, labels: usize) -> Vec<(&'static str, Vec<usize>)> {
        match self {
            Self::Finetune => {
                vec![("head.attention", vec![width]), ("head.weight", vec![labels, width]), ("head.bias", vec![labels])]
            }
            Self::Proto => vec![
                ("neck.weight", vec![proto::WIDTH, width]),
                ("neck.bias", vec![proto::WIDTH]),
                ("head.attention", vec![labels, proto::WIDTH]),
                ("head.prototypes", vec![labels, proto::WIDTH]),
                ("head.bias", vec![labels]),
            ],
        }
    }

    /// The parts of a text to which it may not attend.
    pub(crate) fn hidden(self, text: &str) -> Vec<Span> {
        match self {
            Self::Finetune => Vec::new(),
            Self::Proto => proto::section_labels(text),
        }
    }

    /// `[labels]`, before calibration.
    pub(super) fn logits(self, weights: &Tensors, states: &Tensor) -> Result<Tensor> {
        match self {
            Self::Finetune => {
                let attention = states.f_matmul(&weights.get("head.attention")?)?.f_softmax(0, Kind::Float)?;
                Ok(weights
                    .get("head.weight")?
                    .f_matmul(&attention.f_matmul(states)?)?
                    .f_add(&weights.get("head.bias")?)?)
            }
            Self::Proto => Ok(weights.get("head.bias")?.f_sub(&proto::compare(weights, states)?.distances)?),
        }
    }

    /// `[rows, labels]` on the CPU, before calibration. There must be a row.
    pub(super) fn all_logits(
        self,
        network: &Network,
        inputs: &Inputs,
        rows: &[usize],
        progress: &dyn Progress,
    ) -> Result<Tensor> {
        let logits = network.map(inputs, rows, progress, |_, states| self.logits(&network.working, states))?;
        Ok(Tensor::f_stack(&logits, 0)?.f_to_device(tch::Device::Cpu)?)
    }
}

/// A fine-tuning head that takes the plain mean of the tokens, and predicts each label's share.
pub(super) fn finetune_start(width: usize, targets: &Targets<'_>) -> Result<Tensors> {
    let bias = Tensor::f_from_slice(&targets.base_logits())?;
    let zeros = |shape: &[i64]| Tensor::f_zeros(shape, (Kind::Float, tch::Device::Cpu));
    let (attention, weight) = (zeros(&[width as i64])?, zeros(&[bias.size1()?, width as i64])?);
    Ok(Tensors::from_iter([("head.attention", attention), ("head.weight", weight), ("head.bias", bias)]))
}

/// The probabilities that `[notes, labels]` logits stand for.
pub(super) fn probabilities(logits: &Tensor, kind: TaskKind) -> Result<Array2<f32>> {
    let (notes, labels) = logits.size2()?;
    let values =
        numbers(&if kind == TaskKind::MultiClass { logits.f_softmax(1, Kind::Float)? } else { logits.f_sigmoid()? })?;
    Ok(Array2::from_shape_fn((notes as usize, labels as usize), |(note, label)| values[note * labels as usize + label]))
}

/// Predicting the labels of a task. The training notes are the first rows of the inputs.
pub(crate) struct Outcome<'a> {
    pub(crate) head: Head,
    pub(crate) targets: Targets<'a>,
    pub(crate) validation: &'a Labelled,
    pub(crate) validation_rows: &'a [usize],
}

impl Objective for Outcome<'_> {
    fn loss(&self, weights: &Tensors, row: usize, states: &Tensor, _: &mut Rng) -> Result<Tensor> {
        Ok(self.targets.loss(row, &self.head.logits(weights, states)?)?)
    }

    fn validate(&self, network: &Network, inputs: &Inputs) -> noteshift_core::Result<f64> {
        let logits = self.head.all_logits(network, inputs, self.validation_rows, &Silent)?;
        let Ok(predictions) = Predictions::new(probabilities(&logits, self.validation.task().kind())?) else {
            return Ok(f64::NAN);
        };
        Ok(macro_auroc(&predictions, self.validation)?.unwrap_or(f64::NAN))
    }
}
