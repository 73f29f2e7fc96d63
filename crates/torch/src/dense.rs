//! A `Dense` stage of sentence-transformers: a linear layer on the pooled vector.

use std::fmt;

use serde::Deserialize;
use tch::{Kind, TchError, Tensor};

use crate::checkpoint::Checkpoint;
use crate::error::{Error, Result};
use crate::source::{Source, read_json};
use crate::workers::Shared;

const POOLED: &str = "sentence_embedding";

type Function = fn(&Tensor) -> Result<Tensor, TchError>;
const ACTIVATIONS: [(&str, Function); 5] = [
    ("Identity", Tensor::f_alias),
    ("Tanh", Tensor::f_tanh),
    ("ReLU", Tensor::f_relu),
    ("GELU", |x| x.f_gelu("none")),
    ("Sigmoid", Tensor::f_sigmoid),
];

/// A newer setting might change the vectors, so none is passed over.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    in_features: usize,
    out_features: usize,
    bias: Option<bool>,
    activation_function: Option<String>,
    module_input_name: Option<String>,
    module_output_name: Option<String>,
}

pub(crate) struct Dense {
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    weight: Shared,
    bias: Option<Shared>,
    activation: (&'static str, Function),
    digest: String,
}

impl Dense {
    /// Reads the folder that `source` is in, weights and all, since they are few.
    pub(crate) fn read(source: &mut Source) -> Result<Self> {
        let path = source.require(&["config.json"])?;
        let settings: Settings = read_json(&path)?;
        let (inputs, outputs) = (settings.in_features, settings.out_features);
        let mut features = settings.module_input_name.iter().chain(&settings.module_output_name);
        if let Some(other) = features.find(|name| *name != POOLED) {
            return Err(Error::unsupported(&path, "feature", other, POOLED));
        }
        if outputs == 0 {
            return Err(Error::file(&path, "`out_features` must be at least 1"));
        }
        let class = settings.activation_function.as_deref().unwrap_or("torch.nn.Tanh");
        let name = class.strip_prefix("torch.nn.").and_then(|class| class.rsplit('.').next());
        let activation = ACTIVATIONS.into_iter().find(|known| Some(known.0) == name);
        let supported = "Identity, Tanh, ReLU, GELU or Sigmoid of torch.nn";
        let activation = activation.ok_or_else(|| Error::unsupported(&path, "activation", class, supported))?;

        let checkpoint = Checkpoint::find(source)?;
        let read = |name, shape: &[usize]| checkpoint.read(name, shape, Kind::Float).map(Shared::new);
        let weight = read("linear.weight", &[outputs, inputs])?;
        let bias = settings.bias.unwrap_or(true).then(|| read("linear.bias", &[outputs])).transpose()?;
        Ok(Self { inputs, outputs, weight, bias, activation, digest: checkpoint.digest()? })
    }

    /// `[windows, inputs]` to `[windows, outputs]`, in `f32` on the CPU.
    pub(crate) fn forward(&self, pooled: &Tensor) -> Result<Tensor, TchError> {
        self.activation.1(&pooled.f_linear(&self.weight.get(), self.bias.as_ref().map(Shared::get))?)
    }
}

/// Stored vectors are keyed by this text.
impl fmt::Display for Dense {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bias = if self.bias.is_some() { "bias" } else { "no bias" };
        write!(f, "width {}, {bias}, {}, blake3 {}", self.outputs, self.activation.0, self.digest)
    }
}
