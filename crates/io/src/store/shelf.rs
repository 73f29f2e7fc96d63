//! One encoder's folder of segments.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use noteshift_core::{EncoderInfo, Progress};

use super::rows::{Entry, Key, Rows};
use super::segment;
use crate::Drafts;
use crate::Error;

/// A run's chunks are merged when their vectors reach this size, so that a look-up opens few files.
const MERGED_BYTES: usize = 32 << 20;
/// A draft of this age was left by a run that was killed.
const STALE_DRAFT: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) struct Shelf {
    folder: PathBuf,
    info: EncoderInfo,
    digest: blake3::Hash,
}

impl Shelf {
    pub(super) fn new(store: &Path, info: EncoderInfo) -> Self {
        let digest = crate::digest([info.name()].into_iter().chain(info.settings().flat_map(<[&str; 2]>::from)));
        Self { folder: store.join(&digest.to_hex()[..32]), info, digest }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn key(&self, text: &str) -> Key {
        let hash = blake3::keyed_hash(self.digest.as_bytes(), text.as_bytes());
        std::array::from_fn(|index| hash.as_bytes()[index])
    }

    /// Fills the rows whose vectors are stored.
    pub(super) fn look_up(&self, rows: &mut Rows<'_>, progress: &dyn Progress) -> Result<(), Error> {
        let mut seen = HashSet::new();
        let mut list_again = true;
        while std::mem::take(&mut list_again) {
            for path in self.segments(progress).into_iter().filter(|path| seen.insert(path.clone())) {
                if rows.is_complete() {
                    return Ok(());
                }
                match segment::read(&path, rows) {
                    // Another process has merged it into a file that this listing may lack.
                    Err(Error::Read { cause, .. }) if cause.kind() == ErrorKind::NotFound => list_again = true,
                    Err(error @ Error::Read { .. }) => progress.warn(&format!("{error}; going on without it")),
                    Err(error @ Error::Damaged { .. }) => match fs::remove_file(&path) {
                        Err(cause) if cause.kind() != ErrorKind::NotFound => {
                            progress.warn(&format!("{error}; going on without it, as it cannot be removed: {cause}"));
                        }
                        _ => progress.warn(&format!("{error}; it was removed, and its notes will be encoded again")),
                    },
                    other => other?,
                }
            }
        }
        Ok(())
    }

    fn files(&self) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn segments(&self, progress: &dyn Progress) -> Vec<PathBuf> {
        let mut files = self.files().unwrap_or_else(|cause| {
            if !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
                progress.warn(&format!("{}; going on without it", Error::read(&self.folder, cause)));
            }
            Vec::new()
        });
        files.retain(|path| path.extension().is_some_and(|extension| extension == "parquet"));
        // Where two files hold one text, every run takes the same copy.
        files.sort_unstable();
        files
    }

    fn remove_stale_drafts(&self) {
        for path in self.files().unwrap_or_default() {
            let is_draft = path.file_name().is_some_and(Drafts::is_draft);
            let age = || fs::metadata(&path).ok()?.modified().ok()?.elapsed().ok();
            if is_draft && age().is_some_and(|age| age > STALE_DRAFT) {
                // One that stays costs only space.
                let _ = fs::remove_file(&path);
            }
        }
    }
}

/// Saves each chunk at once, and later replaces those small files with a large one.
pub(super) struct Saver<'a> {
    shelf: &'a Shelf,
    progress: &'a dyn Progress,
    parts: Vec<PathBuf>,
    entries: Vec<Entry>,
    warned: bool,
}

impl<'a> Saver<'a> {
    pub(super) fn new(shelf: &'a Shelf, progress: &'a dyn Progress) -> Self {
        shelf.remove_stale_drafts();
        Self { shelf, progress, parts: Vec::new(), entries: Vec::new(), warned: false }
    }

    pub(super) fn save(&mut self, chunk: &[Entry], rows: &Rows<'_>) {
        match self.write(chunk, rows) {
            Ok(path) => {
                self.parts.push(path);
                self.entries.extend(chunk);
            }
            Err(_) if self.warned => {}
            Err(error) => {
                self.warned = true;
                self.progress.warn(&format!("some embeddings were not saved for the next run: {error}"));
            }
        }
        if self.entries.len() * rows.width() * size_of::<f32>() >= MERGED_BYTES {
            self.merge(rows);
        }
    }

    /// If any of this fails, the parts stay and serve as well.
    pub(super) fn merge(&mut self, rows: &Rows<'_>) {
        if self.parts.len() > 1 && self.write(&self.entries, rows).is_ok() {
            for part in &self.parts {
                let _ = fs::remove_file(part);
            }
        }
        self.parts.clear();
        self.entries.clear();
    }

    fn write(&self, entries: &[Entry], rows: &Rows<'_>) -> Result<PathBuf, Error> {
        crate::create_private_folder(&self.shelf.folder)?;
        segment::write(&self.shelf.folder, &self.shelf.info, entries, rows)
    }
}
