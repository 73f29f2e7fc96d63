//! Where and how exactly a model computes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// Where a model encodes and trains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Device {
    /// The processor.
    #[default]
    Cpu,
    /// The first NVIDIA GPU that `CUDA_VISIBLE_DEVICES` allows. It needs a CUDA build of libtorch.
    Cuda,
    /// The GPU of a Mac with Apple silicon.
    Mps,
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cpu => "cpu",
            Self::Cuda => "cuda",
            Self::Mps => "mps",
        })
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        [Self::Cpu, Self::Cuda, Self::Mps]
            .into_iter()
            .find(|device| device.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::setting("device", format!("must be cpu, cuda or mps, not `{name}`")))
    }
}

/// The number type that a model computes in. Vectors are always returned as `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Precision {
    /// `Bf16` on a CPU with AVX-512 BF16, and `F32` on any other CPU and on a GPU.
    #[default]
    Auto,
    /// 32-bit floats.
    F32,
    /// bfloat16. It works on any CPU, but is slow without AVX-512 BF16.
    Bf16,
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::F32 => "f32",
            Self::Bf16 => "bf16",
        })
    }
}

impl FromStr for Precision {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        [Self::Auto, Self::F32, Self::Bf16]
            .into_iter()
            .find(|precision| precision.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::setting("precision", format!("must be auto, f32 or bf16, not `{name}`")))
    }
}
