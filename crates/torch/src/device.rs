//! Where a model computes, and in which number type.

use tch::{Kind, TchError, Tensor};

use crate::{Device, Error, Precision};

fn find(device: Device) -> Result<tch::Device, Error> {
    let remedy = match device {
        Device::Cpu => return Ok(tch::Device::Cpu),
        Device::Cuda if tch::Cuda::is_available() => return Ok(tch::Device::Cuda(0)),
        Device::Mps if tch::utils::has_mps() => return Ok(tch::Device::Mps),
        Device::Cuda => {
            "libtorch finds no NVIDIA GPU. The one that noteshift sets up is for the CPU only: `scripts/get-libtorch \
             --cuda DIR` fetches another. Set LIBTORCH to that folder and build again, and check `nvidia-smi` and \
             CUDA_VISIBLE_DEVICES"
        }
        _ => "it needs a Mac with Apple silicon, and LIBTORCH set to the macOS build of libtorch 2.15.0",
    };
    Err(Error::NoDevice { device, remedy })
}

/// What `Auto` means on this device.
pub(crate) fn resolve(precision: Precision, device: Device) -> Precision {
    match precision {
        Precision::Auto if device == Device::Cpu && cpu_has_bf16() => Precision::Bf16,
        Precision::Auto => Precision::F32,
        chosen => chosen,
    }
}

pub(crate) fn cpu_has_bf16() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512bf16");
    #[cfg(not(target_arch = "x86_64"))]
    return false;
}

/// A device that is there, and the number type to use on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Backend {
    pub(crate) device: tch::Device,
    pub(crate) kind: Kind,
}

impl Backend {
    pub(crate) fn new(device: Device, precision: Precision) -> Result<Self, Error> {
        let kind = if resolve(precision, device) == Precision::Bf16 { Kind::BFloat16 } else { Kind::Float };
        Ok(Self { device: find(device)?, kind })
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
