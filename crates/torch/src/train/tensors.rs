//! Tensors that threads can share.

use std::collections::{BTreeMap, HashMap};

use safetensors::tensor::{Dtype, TensorView};
use tch::{Kind, TchError, Tensor};

use crate::error::{Error, Result};
use crate::workers::Shared;

/// Tensors by name. A clone shares their numbers.
#[derive(Clone, Default)]
pub(crate) struct Tensors(BTreeMap<String, Shared>);

impl Tensors {
    pub(crate) fn get(&self, name: &str) -> Result<Tensor> {
        self.0.get(name).map(Shared::get).ok_or_else(|| Error::Torch { message: format!("no tensor is named {name}") })
    }

    pub(crate) fn insert(&mut self, name: impl Into<String>, tensor: Tensor) {
        self.0.insert(name.into(), Shared::new(tensor));
    }

    /// These tensors and the others, which win where both have a name.
    pub(crate) fn with(&self, others: &Self) -> Self {
        self.iter().chain(others.iter()).collect()
    }

    /// In the order of their names.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, Tensor)> {
        self.0.iter().map(|(name, tensor)| (name.as_str(), tensor.get()))
    }

    pub(crate) fn map(&self, map: impl Fn(&str, Tensor) -> Result<Tensor, TchError>) -> Result<Self> {
        self.iter().map(|(name, tensor)| Ok((name, map(name, tensor)?))).collect()
    }

    /// A copy that later changes in place do not reach.
    pub(crate) fn snapshot(&self) -> Result<Self> {
        self.map(|_, tensor| tensor.f_detach_copy())
    }

    /// The derivative of `loss` by each of these tensors.
    pub(crate) fn gradients(&self, loss: &Tensor) -> Result<Self> {
        let (names, leaves): (Vec<_>, Vec<_>) = self.iter().unzip();
        Ok(names.into_iter().zip(Tensor::f_run_backward(&[loss], &leaves, false, false)?).collect())
    }

    /// A safetensors file of `f32` numbers.
    pub(crate) fn to_bytes(&self, metadata: (&str, String)) -> Result<Vec<u8>> {
        let mut parts = Vec::new();
        for (name, tensor) in self.iter() {
            parts.push((
                name,
                tensor.size().into_iter().map(|size| size as usize).collect::<Vec<_>>(),
                bytes(&tensor)?,
            ));
        }
        let views =
            parts.iter().map(|(name, shape, bytes)| Ok((name, TensorView::new(Dtype::F32, shape.clone(), bytes)?)));
        let metadata = HashMap::from([(metadata.0.to_owned(), metadata.1)]);
        let file = views.collect::<Result<Vec<_>, _>>().and_then(|views| safetensors::serialize(views, Some(metadata)));
        file.map_err(|error| Error::Torch { message: error.to_string() })
    }

    /// The reverse of [`to_bytes`](Self::to_bytes), without the metadata. `None` if it is no such file.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let file = safetensors::SafeTensors::deserialize(bytes).ok()?;
        let tensor = |view: TensorView<'_>| {
            let shape: Vec<i64> = view.shape().iter().map(|&size| size as i64).collect();
            (view.dtype() == Dtype::F32).then(|| Tensor::f_from_data_size(view.data(), &shape, Kind::Float).ok())?
        };
        file.iter().map(|(name, view)| Some((name, tensor(view)?))).collect()
    }
}

impl<Name: Into<String>> FromIterator<(Name, Tensor)> for Tensors {
    fn from_iter<I: IntoIterator<Item = (Name, Tensor)>>(tensors: I) -> Self {
        let mut all = Self::default();
        tensors.into_iter().for_each(|(name, tensor)| all.insert(name, tensor));
        all
    }
}

/// A tensor's numbers in `f32`, as they lie in memory.
pub(super) fn bytes(tensor: &Tensor) -> Result<Vec<u8>> {
    let tensor = tensor.f_to_kind(Kind::Float)?.f_to_device(tch::Device::Cpu)?.f_contiguous()?;
    let mut bytes = vec![0; tensor.numel() * size_of::<f32>()];
    tensor.f_copy_data_u8(&mut bytes, tensor.numel())?;
    Ok(bytes)
}
