//! Files of weights, safetensors or PyTorch's own, read one tensor at a time.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pytorch_reader::{DType, PytorchReader};
use safetensors::tensor::{Dtype, Metadata};
use serde::Deserialize;
use tch::{Kind, Tensor};

use crate::config::HEADED_PREFIXES;
use crate::error::{Error, Result};
use crate::source::{Source, WEIGHTS, read_json, short_digest, stays_inside};

/// Few enough to stay in the cache on their way to the tensor. Touching fresh memory is most of the cost of loading.
const NUMBERS_AT_ONCE: usize = 1 << 14;

/// A model's weights, in one file or in shards. Opening reads only their tables of contents.
pub(crate) struct Checkpoint {
    /// The one file, or the index of the shards.
    path: PathBuf,
    files: Vec<(PathBuf, Stamp)>,
    /// Each with its place in `files`.
    entries: HashMap<String, (usize, Entry)>,
}

#[derive(Deserialize)]
struct Index {
    /// The file of each tensor.
    weight_map: HashMap<String, String>,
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
    /// Opens the weights of the folder that `source` is in.
    pub(crate) fn find(source: &mut Source) -> Result<Self> {
        let path = source.require(&WEIGHTS)?;
        let mut files = vec![path.clone()];
        if path.extension().is_some_and(|extension| extension == "json") {
            let names: BTreeSet<String> = read_json::<Index>(&path)?.weight_map.into_values().collect();
            if let Some(name) = names.iter().find(|name| !stays_inside(name)) {
                return Err(Error::file(&path, format!("the shard `{name}` is not in the model's folder")));
            }
            files = names.iter().map(|name| source.require(&[name])).collect::<Result<_>>()?;
        }
        let mut checkpoint = Self { path, files: Vec::new(), entries: HashMap::new() };
        files.iter().try_for_each(|file| checkpoint.add(file))?;
        Ok(checkpoint)
    }

    fn add(&mut self, path: &Path) -> Result<()> {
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
        self.entries.extend(entries.into_iter().map(|(name, entry)| (standard_name(&name), (self.files.len(), entry))));
        self.files.push((path, stamp));
        Ok(())
    }

    /// A digest of the whole files.
    pub(crate) fn digest(&self) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        for (path, _) in &self.files {
            File::open(path).and_then(|file| hasher.update_reader(file)).map_err(|error| Error::file(path, error))?;
        }
        Ok(short_digest(&hasher))
    }

    /// Fails if a file was replaced after opening: its vectors would be stored under the old file's identity.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        for (path, before) in &self.files {
            if stamp(path)? != *before {
                return Err(Error::file(path, "it changed after the encoder was built; build the encoder again"));
            }
        }
        Ok(())
    }

    /// Checks that a tensor is there, with this shape and a floating-point type.
    pub(crate) fn check(&self, name: &str, shape: &[usize]) -> Result<()> {
        self.entry(name, shape).map(drop)
    }

    /// Reads a tensor as numbers of the type `kind`.
    pub(crate) fn read(&self, name: &str, shape: &[usize], kind: Kind) -> Result<Tensor> {
        let (path, entry, stored) = self.entry(name, shape)?;
        let unreadable = |error: io::Error| Error::file(path, format!("tensor `{name}`: {error}"));
        let (mut source, length) = entry.bytes.open(path).map_err(unreadable)?;
        let size = stored.elt_size_in_bytes();
        if shape.iter().try_fold(size, |size, &n| size.checked_mul(n)) != Some(length) {
            return Err(Error::file(path, format!("tensor `{name}` does not fill its shape")));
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

    fn entry(&self, name: &str, shape: &[usize]) -> Result<(&Path, &Entry, Kind)> {
        let (path, tensor) = (self.path.clone(), name.to_owned());
        match self.entries.get(name) {
            None => Err(Error::MissingTensor { path, tensor }),
            Some((_, entry)) if entry.shape != shape => {
                Err(Error::TensorShape { path, tensor, expected: shape.to_vec(), found: entry.shape.clone() })
            }
            Some((file, entry)) => match &entry.kind {
                Ok(kind) => Ok((&self.files[*file].0, entry, *kind)),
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
    let name = HEADED_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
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
