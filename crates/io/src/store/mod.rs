//! Embeddings kept between runs.

mod rows;
mod segment;
mod shelf;

use std::path::{Path, PathBuf};

use noteshift_core::{Embeddings, Encoder, EncoderInfo, Progress, Relay, Result};

use crate::Error;
use rows::{Entry, Rows};
use shelf::{Saver, Shelf};

/// A chunk ends at either bound, so a kill costs about the same work whether notes are short or long. The bounds are
/// not times, because a run must repeat exactly.
const CHUNK_TEXTS: usize = 1024;
const CHUNK_TEXT_BYTES: usize = 256 << 10;

/// A folder of embeddings, keyed by a hash of the text and of the encoder's [`EncoderInfo`].
///
/// It holds no note text, and what it creates only its owner can read. Processes can share it without locks, because
/// its files never change once they are in place.
#[derive(Clone, Debug)]
pub struct Store {
    dir: PathBuf,
}

impl Store {
    /// `noteshift` in the user's cache folder, where the command keeps its store. `None` if there is no such folder.
    pub fn usual_folder() -> Option<PathBuf> {
        Some(dirs::cache_dir()?.join("noteshift"))
    }

    /// Opens the store in `dir`, and creates the folder if need be.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, Error> {
        let dir = dir.as_ref();
        crate::create_private_folder(dir)?;
        Ok(Self { dir: dir.into() })
    }

    /// An encoder that gives `encoder`'s vectors, and computes only those that the store lacks.
    pub fn wrap<E: Encoder>(self, encoder: E) -> StoredEncoder<E> {
        StoredEncoder { store: self, encoder }
    }
}

/// An [`Encoder`] that looks texts up in a [`Store`], encodes the distinct missing ones, and saves them as it goes.
///
/// A damaged file or a failed save is a [`Progress::warn`]ing, not an error. No texts give no rows and a width of 0.
#[derive(Clone, Debug)]
pub struct StoredEncoder<E> {
    store: Store,
    encoder: E,
}

impl<E: Encoder> Encoder for StoredEncoder<E> {
    fn info(&self) -> EncoderInfo {
        self.encoder.info()
    }

    fn encode(&self, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings> {
        let shelf = Shelf::new(&self.store.dir, self.encoder.info());
        let mut rows = Rows::new(shelf.folder(), texts.iter().map(|text| shelf.key(text)));
        shelf.look_up(&mut rows, progress)?;
        let missing = rows.missing();
        if !missing.is_empty() {
            progress.start("Encoding notes", missing.len() as u64);
            let encoded = self.encode_missing(texts, &missing, &mut rows, Saver::new(&shelf, progress), progress);
            progress.finish();
            encoded?;
        }
        rows.finish()
    }
}

impl<E: Encoder> StoredEncoder<E> {
    fn encode_missing(
        &self,
        texts: &[&str],
        mut missing: &[Entry],
        rows: &mut Rows<'_>,
        mut saver: Saver<'_>,
        progress: &dyn Progress,
    ) -> Result<()> {
        while !missing.is_empty() {
            noteshift_core::Error::check_cancelled(progress)?;
            let chunk;
            (chunk, missing) = missing.split_at(chunk_length(missing.iter().map(|entry| texts[entry.row])));
            let chunk_texts: Vec<_> = chunk.iter().map(|entry| texts[entry.row]).collect();
            let relay = Relay::new(progress, chunk.len() as u64);
            let encoded = self.encoder.encode(&chunk_texts, &relay)?;
            noteshift_core::Error::check_shape("embeddings from the encoder", chunk.len(), encoded.len())?;
            for ((entry, vector), &truncated) in chunk.iter().zip(encoded.view().outer_iter()).zip(encoded.truncated())
            {
                rows.set(entry.row, vector.iter().copied(), truncated)?;
            }
            saver.save(chunk, rows);
            relay.complete();
        }
        saver.merge(rows);
        Ok(())
    }
}

fn chunk_length<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    let mut bytes = 0;
    let fits = |text: &&str| {
        let had_room = bytes < CHUNK_TEXT_BYTES;
        bytes += text.len();
        had_room
    };
    texts.take(CHUNK_TEXTS).take_while(fits).count()
}
