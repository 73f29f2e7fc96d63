//! Where a model computes.

use std::fmt;
use std::str::FromStr;

use tch::{Kind, TchError, Tensor};

use crate::{Error, Precision};

/// Where a model encodes and trains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Device {
    fn find(self) -> Result<tch::Device, Error> {
        let remedy = match self {
            Self::Cpu => return Ok(tch::Device::Cpu),
            Self::Cuda if tch::Cuda::is_available() => return Ok(tch::Device::Cuda(0)),
            Self::Mps if tch::utils::has_mps() => return Ok(tch::Device::Mps),
            Self::Cuda => {
                "libtorch finds no NVIDIA GPU. The one that noteshift sets up is for the CPU only, so set LIBTORCH to a \
                 CUDA build of libtorch 2.15.0 and build again, name its libtorch_cuda.so in LD_PRELOAD, and check \
                 `nvidia-smi` and CUDA_VISIBLE_DEVICES"
            }
            Self::Mps => "it needs a Mac with Apple silicon, and LIBTORCH set to the macOS build of libtorch 2.15.0",
        };
        Err(Error::NoDevice { device: self, remedy })
    }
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

/// A device that is there, and the number type to use on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Backend {
    pub(crate) device: tch::Device,
    pub(crate) kind: Kind,
}

impl Backend {
    pub(crate) fn new(device: Device, precision: Precision) -> Result<Self, Error> {
        Ok(Self { device: device.find()?, kind: precision.resolve(device).kind() })
    }

    /// The tensor on this device and in this number type. It is not copied if it already is.
    pub(crate) fn adopt(self, tensor: &Tensor) -> Result<Tensor, TchError> {
        tensor.f_to_kind(self.kind)?.f_to_device(self.device)
    }

    /// The same device in `f32`, in which heads and the optimiser always work.
    pub(crate) fn exact(self) -> Self {
        Self { kind: Kind::Float, ..self }
    }
}
