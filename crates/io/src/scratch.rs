//! A file that stands in for memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use noteshift_core::Scratch;

/// Keeps the text of a large set of notes, and what is worked out from it, in a temporary file.
///
/// The file has no name, and is encrypted with a key that is only ever in memory, so nothing can be read from the disk
/// even after a crash. It is not made until the first 128 MiB, which stay in memory, have been offered. If it cannot be
/// written, the rest stays in memory too, with a warning.
///
/// ```
/// use noteshift_io::{Reader, ScratchFile};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.csv");
/// # noteshift_io::write_atomic(&path, b"text\nNo fever.\n")?;
/// let corpus = Reader::new().with_scratch(ScratchFile::new().after(0)).read(&path)?;
/// let text = corpus.notes()[0].body();
/// assert!(text.read() == "No fever." && !text.is_in_memory());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
/// Reading a note does, if the disk cannot give back what it took.
pub struct ScratchFile {
    folder: PathBuf,
    held_bytes: u64,
    offered: AtomicU64,
    end: AtomicU64,
    opened: OnceLock<Option<Opened>>,
    failure: OnceLock<String>,
}

struct Opened {
    file: Mutex<File>,
    /// BLAKE3 under a random key is a stream cipher. No place in the file is written twice.
    keystream: blake3::OutputReader,
}

impl Default for ScratchFile {
    fn default() -> Self {
        Self::in_folder(std::env::temp_dir())
    }
}

impl ScratchFile {
    /// In the system's folder for temporary files, which `TMPDIR` names on Unix.
    pub fn new() -> Self {
        Self::default()
    }

    /// In another folder.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        let (offered, end, opened, failure) = Default::default();
        Self { folder: folder.into(), held_bytes: 128 << 20, offered, end, opened, failure }
    }

    /// Leaves so many bytes in memory before it takes any.
    #[must_use]
    pub fn after(self, held_bytes: u64) -> Self {
        Self { held_bytes, ..self }
    }

    fn open(&self) -> io::Result<Opened> {
        let mut key = [0; blake3::KEY_LEN];
        getrandom::fill(&mut key)?;
        let keystream = blake3::Hasher::new_keyed(&key).finalize_xof();
        Ok(Opened { file: tempfile::tempfile_in(&self.folder)?.into(), keystream })
    }

    fn unless_failed<T>(&self, outcome: io::Result<T>) -> Option<T> {
        outcome.map_err(|error| self.failure.set(error.to_string())).ok()
    }
}

impl Opened {
    fn at(&self, place: u64, work: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(place)).and_then(|_| work(&mut file))
    }

    /// Encrypts or decrypts the bytes of a place.
    fn cipher(&self, place: u64, bytes: &mut [u8]) {
        let (mut keystream, mut pad) = (self.keystream.clone(), [0; 4096]);
        keystream.set_position(place);
        for bytes in bytes.chunks_mut(pad.len()) {
            // Whole blocks are made many at once.
            keystream.fill(&mut pad[..bytes.len().next_multiple_of(blake3::BLOCK_LEN)]);
            let (words, rest) = bytes.as_chunks_mut::<16>();
            for (word, pad) in words.iter_mut().zip(pad.as_chunks().0) {
                *word = (u128::from_ne_bytes(*word) ^ u128::from_ne_bytes(*pad)).to_ne_bytes();
            }
            rest.iter_mut().zip(&pad[16 * words.len()..]).for_each(|(byte, pad)| *byte ^= pad);
        }
    }
}

impl Scratch for ScratchFile {
    fn put(&self, bytes: &[u8]) -> Option<u64> {
        let length = bytes.len() as u64;
        if self.offered.fetch_add(length, Relaxed) + length <= self.held_bytes || self.failure.get().is_some() {
            return None;
        }
        let opened = self.opened.get_or_init(|| self.unless_failed(self.open())).as_ref()?;
        let place = self.end.fetch_add(length.next_multiple_of(blake3::BLOCK_LEN as u64), Relaxed);
        let mut bytes = bytes.to_vec();
        opened.cipher(place, &mut bytes);
        self.unless_failed(opened.at(place, |file| file.write_all(&bytes))).map(|()| place)
    }

    fn get(&self, place: u64, bytes: &mut [u8]) {
        let opened = self.opened.get().and_then(Option::as_ref).expect("bytes are put before they are asked for");
        opened.at(place, |file| file.read_exact(bytes)).expect("the temporary file can be read");
        opened.cipher(place, bytes);
    }

    fn warning(&self) -> Option<String> {
        let (folder, error) = (self.folder.display(), self.failure.get()?);
        Some(format!("notes are held in memory, since a temporary file in {folder} cannot be written: {error}"))
    }
}

impl std::fmt::Debug for ScratchFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ScratchFile").field("folder", &self.folder).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_disk_gets_nothing_readable_and_no_two_texts_alike() {
        let folder = tempfile::tempdir().unwrap();
        let text = "Started on zorvatinib. ".repeat(500);
        let on_disk = || {
            let scratch = ScratchFile::in_folder(folder.path()).after(0);
            let places = [(); 2].map(|()| scratch.put(text.as_bytes()).unwrap());
            assert_eq!(folder.path().read_dir().unwrap().count(), 0);
            for place in places {
                let mut bytes = vec![0; text.len()];
                scratch.get(place, &mut bytes);
                assert_eq!(bytes, text.as_bytes());
            }
            let mut bytes = Vec::new();
            scratch
                .opened
                .get()
                .unwrap()
                .as_ref()
                .unwrap()
                .at(0, |file| file.read_to_end(&mut bytes).map(drop))
                .unwrap();
            bytes
        };
        let bytes = [on_disk(), on_disk()].concat();
        let runs = std::collections::HashSet::<&[u8]>::from_iter(bytes.windows(24));
        assert!(bytes.len() >= 4 * text.len() && runs.len() == bytes.len() - 23);
    }
}
