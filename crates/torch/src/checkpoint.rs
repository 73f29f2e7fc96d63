//! A file of weights, safetensors or PyTorch's own, read one tensor at a time.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pytorch_reader::{DType, PytorchReader};
use safetensors::tensor::{Dtype, Metadata};
use tch::{Kind, Tensor};

use crate::error::{Error, Result};
use crate::source::short_digest;

/// Few enough to stay in the cache on their way to the tensor. Touching fresh memory is most of the cost of loading.
const NUMBERS_AT_ONCE: usize = 1 << 14;

/// An open file of weights. Opening reads only its table of contents.
pub(crate) struct Checkpoint {
    path: PathBuf,
    stamp: Stamp,
    entries: HashMap<String, Entry>,
}

/// A file's length and the time of its last change.
type Stamp = (u64, Option<SystemTime>);

struct Entry {
    shape: Vec<usize>,
    /// The number type, or the name of one that cannot be used.
    kind: Result<Kind, String>,
    bytes: Bytes,
}

enum Bytes {
    Range { start: u64, length: usize },
    Pickled(pytorch_reader::Tensor),
}

impl Bytes {
    /// A reader of the bytes, and their number.
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, usize)> {
        match self {
            Self::Range { start, length } => {
                let mut file = File::open(path)?;
                file.seek(SeekFrom::Start(*start))?;
                Ok((Box::new(file), *length))
            }
            Self::Pickled(tensor) => {
                let bytes = tensor.read()?;
                let length = bytes.len();
                Ok((Box::new(io::Cursor::new(bytes)), length))
            }
        }
    }
}

impl Checkpoint {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        // The caller may change directory before the tensors are read.
        let path = std::path::absolute(path).map_err(|error| Error::file(path, error))?;
        let stamp = stamp(&path)?;
        let entries = if path.extension().is_some_and(|extension| extension == "safetensors") {
            list_safetensors(&path, stamp.0).map_err(|error| error.to_string())
        } else {
            list_pickled(&path).map_err(|error| error.to_string())
        };
        let entries = entries.map_err(|error| {
            Error::file(&path, format!("it is damaged, cut short or only a Git LFS pointer; fetch it again ({error})"))
        })?;
        let entries = entries.into_iter().map(|(name, entry)| (standard_name(&name), entry)).collect();
        Ok(Self { path, stamp, entries })
    }

    /// A digest of the whole file.
    pub(crate) fn digest(&self) -> Result<String> {
        File::open(&self.path)
            .and_then(|file| blake3::Hasher::new().update_reader(file).map(|hasher| short_digest(hasher)))
            .map_err(|error| Error::file(&self.path, error))
    }

    /// Fails if the file was replaced after opening: its vectors would be stored under the old file's identity.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        if stamp(&self.path)? == self.stamp {
            return Ok(());
        }
        Err(Error::file(&self.path, "it changed after the encoder was built; build the encoder again"))
    }

    /// Checks that a tensor is there, with this shape and a floating-point type.
    pub(crate) fn check(&self, name: &str, shape: &[usize]) -> Result<()> {
        self.entry(name, shape).map(drop)
    }

    /// Reads a tensor as numbers of the type `kind`.
    pub(crate) fn read(&self, name: &str, shape: &[usize], kind: Kind) -> Result<Tensor> {
        let (entry, stored) = self.entry(name, shape)?;
        let unreadable = |error: io::Error| Error::file(&self.path, format!("tensor `{name}`: {error}"));
        let (mut source, length) = entry.bytes.open(&self.path).map_err(unreadable)?;
        let size = stored.elt_size_in_bytes();
        if shape.iter().try_fold(size, |size, &n| size.checked_mul(n)) != Some(length) {
            return Err(Error::file(&self.path, format!("tensor `{name}` does not fill its shape")));
        }
        let numbers = Tensor::f_empty([(length / size) as i64], (kind, tch::Device::Cpu))?;
        let mut buffer = vec![0; length.min(NUMBERS_AT_ONCE * size)];
        for mut piece in numbers.f_split(NUMBERS_AT_ONCE as i64, 0)? {
            let bytes = &mut buffer[..piece.numel() * size];
            source.read_exact(bytes).map_err(unreadable)?;
            piece.f_copy_(&Tensor::f_from_data_size(bytes, &piece.size(), stored)?)?;
        }
        Ok(numbers.f_view(shape.iter().map(|&n| n as i64).collect::<Vec<_>>().as_slice())?)
    }

    fn entry(&self, name: &str, shape: &[usize]) -> Result<(&Entry, Kind)> {
        let (path, tensor) = (self.path.clone(), name.to_owned());
        match self.entries.get(name) {
            None => Err(Error::MissingTensor { path, tensor }),
            Some(entry) if entry.shape != shape => {
                Err(Error::TensorShape { path, tensor, expected: shape.to_vec(), found: entry.shape.clone() })
            }
            Some(entry) => match &entry.kind {
                Ok(kind) => Ok((entry, *kind)),
                Err(kind) => {
                    Err(Error::unsupported(&path, "number type", format!("{kind} in {name}"), "F16, BF16, F32, F64"))
                }
            },
        }
    }
}

fn stamp(path: &Path) -> Result<Stamp> {
    let metadata = path.metadata().map_err(|error| Error::file(path, error))?;
    Ok((metadata.len(), metadata.modified().ok()))
}

/// Drops the prefix of checkpoints that have a task head, and updates TensorFlow's names for layer norms.
fn standard_name(name: &str) -> String {
    let name = name.strip_prefix("bert.").unwrap_or(name);
    match name.rsplit_once('.') {
        Some((layer, "gamma")) => format!("{layer}.weight"),
        Some((layer, "beta")) => format!("{layer}.bias"),
        _ => name.to_owned(),
    }
}

/// The file is the header's length, the header, and the data. The crate's own reader wants all of it in memory.
fn list_safetensors(path: &Path, file_length: u64) -> io::Result<Vec<(String, Entry)>> {
    let mut file = io::BufReader::new(File::open(path)?);
    let mut header_length = [0; 8];
    file.read_exact(&mut header_length)?;
    let header_length = u64::from_le_bytes(header_length);
    let header: Metadata = serde_json::from_reader(file.take(header_length))?;
    let data_start = header_length.saturating_add(8);
    if file_length.checked_sub(data_start) != Some(header.data_len() as u64) {
        return Err(io::Error::other("its length disagrees with its header"));
    }
    let entries = header.tensors().into_iter().map(|(name, info)| {
        let kind = match info.dtype {
            Dtype::F16 => Ok(Kind::Half),
            Dtype::BF16 => Ok(Kind::BFloat16),
            Dtype::F32 => Ok(Kind::Float),
            Dtype::F64 => Ok(Kind::Double),
            other => Err(format!("{other:?}")),
        };
        let (start, end) = info.data_offsets;
        let bytes = Bytes::Range { start: data_start + start as u64, length: end - start };
        (name, Entry { shape: info.shape.clone(), kind, bytes })
    });
    Ok(entries.collect())
}

/// The reader interprets the pickle itself, so no code in it runs.
fn list_pickled(path: &Path) -> Result<Vec<(String, Entry)>, pytorch_reader::PytorchError> {
    let entries = PytorchReader::new(path)?.into_tensors().into_iter().map(|(name, tensor)| {
        let kind = match tensor.dtype() {
            DType::F16 => Ok(Kind::Half),
            DType::BF16 => Ok(Kind::BFloat16),
            DType::F32 => Ok(Kind::Float),
            DType::F64 => Ok(Kind::Double),
            other => Err(format!("{other:?}")),
        };
        (name, Entry { shape: tensor.shape().to_vec(), kind, bytes: Bytes::Pickled(tensor) })
    });
    Ok(entries.collect())
}
