//! The number type that a model computes in.

use std::fmt;
use std::str::FromStr;

use tch::Kind;

use crate::{Device, Error};

/// The number type that a model computes in. Vectors are always returned as `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Precision {
    /// What `Auto` means on this device.
    pub(crate) fn resolve(self, device: Device) -> Self {
        match self {
            Self::Auto if device == Device::Cpu && cpu_has_bf16() => Self::Bf16,
            Self::Auto => Self::F32,
            chosen => chosen,
        }
    }

    pub(crate) fn kind(self) -> Kind {
        if self == Self::Bf16 { Kind::BFloat16 } else { Kind::Float }
    }
}

pub(crate) fn cpu_has_bf16() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512bf16");
    #[cfg(not(target_arch = "x86_64"))]
    return false;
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
            .ok_or_else(|| Error::Setting {
                name: "precision",
                problem: format!("must be auto, f32 or bf16, not `{name}`"),
            })
    }
}
