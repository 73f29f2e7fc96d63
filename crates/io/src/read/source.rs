//! Where the bytes come from: a file, or a stream that was taken into memory.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use bytes::Bytes;

use super::format::Name;
use super::{Reader, limits};
use crate::{Error, Limit};

/// What can be read any number of times. A stream is kept in memory, since a temporary file would put notes on a disk.
#[derive(Clone)]
pub(crate) struct Input {
    path: PathBuf,
    streamed: Option<Bytes>,
}

impl Input {
    /// `-` is standard input, and a shell gives `<(command)` a name in `/dev/fd`.
    pub(crate) fn open(path: &Path, reader: &Reader) -> Result<Self, Error> {
        if path == "-" || path == "/dev/stdin" {
            return Self::of_stream("standard input", io::stdin().lock(), reader);
        }
        let failed = |cause| Error::read(path, cause);
        let metadata = fs::metadata(path).map_err(failed)?;
        if path.starts_with("/dev/fd") {
            Self::of_stream(&path.to_string_lossy(), File::open(path).map_err(failed)?, reader)
        } else if metadata.is_dir() || metadata.is_file() {
            Ok(Self { path: path.into(), streamed: None })
        } else {
            Err(failed(io::Error::other("it is a pipe or device, not a file; send it to standard input, and give -")))
        }
    }

    pub(super) fn of_stream(name: &str, stream: impl Read, reader: &Reader) -> Result<Self, Error> {
        let (path, most, mut bytes) = (Path::new(name), reader.max_bytes().min(limits::HELD_BYTES), Vec::new());
        stream.take(most + 1).read_to_end(&mut bytes).map_err(|cause| Error::read(path, cause))?;
        match bytes.len() as u64 {
            0 => Err(Error::Empty { path: path.into() }),
            length if length > most => Err(Error::too_large(path, None, Limit::StreamBytes(most))),
            _ => Ok(Self { path: path.into(), streamed: Some(bytes.into()) }),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn source<'a>(&'a self, reader: &'a Reader) -> Source<'a> {
        Source { path: &self.path, reader, streamed: self.streamed.as_ref() }
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(f)
    }
}

/// A file or stream, and how to read it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) path: &'a Path,
    pub(super) reader: &'a Reader,
    pub(super) streamed: Option<&'a Bytes>,
}

pub(super) trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

impl<'a> Source<'a> {
    pub(super) fn file(path: &'a Path, reader: &'a Reader) -> Self {
        Self { path, reader, streamed: None }
    }

    pub(super) fn open(self) -> Result<Box<dyn ReadSeek>, Error> {
        Ok(match self.streamed {
            Some(bytes) => Box::new(Cursor::new(bytes.clone())),
            None => Box::new(File::open(self.path).map_err(|cause| Error::read(self.path, cause))?),
        })
    }

    /// The size as stored, or 0 if the system will not say.
    pub(super) fn size(self) -> u64 {
        let of_file = || fs::metadata(self.path).map_or(0, |metadata| metadata.len());
        self.streamed.map_or_else(of_file, |bytes| bytes.len() as u64)
    }

    /// The first few bytes, by which binary formats are known.
    pub(super) fn magic(self) -> Result<Vec<u8>, Error> {
        let mut magic = Vec::new();
        self.open()?.take(8).read_to_end(&mut magic).map_err(|cause| Error::read(self.path, cause))?;
        Ok(magic)
    }

    pub(super) fn is_gzip(self) -> bool {
        self.streamed.map_or_else(|| Name::of(self.path).gzip, |bytes| bytes.starts_with(b"\x1f\x8b"))
    }

    pub(super) fn is_folder(self) -> bool {
        self.streamed.is_none() && self.path.is_dir()
    }
}
