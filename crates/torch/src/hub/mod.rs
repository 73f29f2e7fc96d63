//! A model's files on the Hugging Face hub, kept in the cache that Python's clients use too.
//!
//! `hf-hub` is not used. It has no offline mode and brings an async runtime, and its downloader needs headers that some
//! mirrors leave out.

mod client;
mod environment;
mod proxy;

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use self::client::{Client, Listing};
use crate::error::{Error, Result};
use crate::source::WEIGHTS;

/// One commit of one model. It touches the network only for a file about which the cache knows nothing.
pub(crate) struct Hub {
    client: Client,
    /// The model's folder in the cache.
    folder: PathBuf,
    commit: String,
    /// The names of the commit's files, once they are known.
    files: Option<BTreeSet<String>>,
    /// The files that were taken not to exist because the cache lacks them and the hub could not be asked.
    assumed_absent: Vec<String>,
}

impl Hub {
    /// Opens the cached commit of the model, or else the newest.
    pub(crate) fn open(name: &str) -> Result<Self> {
        let (client, folder) =
            (Client::new(name), environment::cache().join(format!("models--{}", name.replace('/', "--"))));
        let reference = folder.join("refs/main");
        let cached = fs::read_to_string(&reference).ok().map(|commit| commit.trim().to_owned());
        let (files, commit) = match cached.filter(|commit| is_commit(commit)) {
            Some(commit) => (cached_names(&folder, &commit), commit),
            None => {
                let listing = client.list("main")?;
                store(&reference, |file| {
                    file.write_all(listing.sha.as_bytes()).map_err(|e| Error::file(&reference, e))
                })?;
                (Some(names(&listing)), listing.sha)
            }
        };
        Ok(Self { client, folder, commit, files, assumed_absent: Vec::new() })
    }

    pub(crate) fn commit(&self) -> &str {
        &self.commit
    }

    pub(crate) fn assumed_absent(&self) -> &[String] {
        &self.assumed_absent
    }

    /// Where the file lies in the cache, or `None` if the model has no such file.
    pub(crate) fn find(&mut self, file: &str) -> Result<Option<PathBuf>> {
        let path = self.snapshot().join(file);
        let absence = self.folder.join(".no_exist").join(&self.commit).join(file);
        if path.is_file() {
            return Ok(Some(path));
        }
        if absence.is_file() {
            return Ok(None);
        }
        // Only the hub's own list shows that a file is absent. A 404 might come from a proxy.
        if self.files.is_none() && self.assumed_absent.is_empty() {
            match self.client.list(&self.commit) {
                Ok(listing) => self.files = Some(names(&listing)),
                // The weights come last, so a download that has them was finished.
                Err(_) if WEIGHTS.iter().any(|weights| self.snapshot().join(weights).is_file()) => {}
                Err(error) => return Err(error),
            }
        }
        match &self.files {
            Some(files) if files.contains(file) => return self.download(file, &path).map(|()| Some(path)),
            // The mark only spares a request, and the cache may be read-only.
            Some(_) => drop(store(&absence, |_| Ok(()))),
            None => self.assumed_absent.push(file.to_owned()),
        }
        Ok(None)
    }

    /// Replaces a file of the cache with a fresh copy, and tells whether that worked.
    pub(crate) fn download_again(&self, path: &Path) -> bool {
        let file = std::path::absolute(self.snapshot()).ok().zip(std::path::absolute(path).ok());
        let file = file.as_ref().and_then(|(snapshot, path)| path.strip_prefix(snapshot).ok()?.to_str());
        path.is_file() && file.is_some_and(|file| self.download(file, path).is_ok())
    }

    fn snapshot(&self) -> PathBuf {
        self.folder.join("snapshots").join(&self.commit)
    }

    fn download(&self, file: &str, path: &Path) -> Result<()> {
        let mut reply = self.client.download(&self.commit, file)?;
        store(path, |partial| match std::io::copy(&mut reply, partial) {
            Ok(_) => Ok(()),
            Err(error) if error.kind() == ErrorKind::StorageFull => {
                Err(Error::file(path, format!("{error}; make room, or set HF_HUB_CACHE to another folder")))
            }
            Err(error) => Err(self.client.failure(format!("{error}, while saving {}", path.display()))),
        })
    }
}

fn names(listing: &Listing) -> BTreeSet<String> {
    listing.siblings.iter().map(|sibling| sibling.rfilename.clone()).collect()
}

/// The list of a commit's files that newer releases of `hf download` keep.
fn cached_names(folder: &Path, commit: &str) -> Option<BTreeSet<String>> {
    let tree: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.join(format!("trees/{commit}.json"))).ok()?).ok()?;
    tree["files"].as_object().filter(|_| tree["format_version"] == 1).map(|files| files.keys().cloned().collect())
}

/// Whether `name` has the form `model` or `owner/model`.
pub(crate) fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.splitn(2, '/').all(is_part)
}

fn is_commit(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Writes a file whole or not at all, so that a broken transfer or a second process cannot leave half of one.
fn store(path: &Path, write: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<()> {
    let unwritable = |error| Error::file(path, format!("{error}; set HF_HUB_CACHE to a folder that can be written"));
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(unwritable)?;
    // It obeys the umask, so a cache that a team shares stays readable.
    let mut draft = noteshift_io::Draft::public(path).map_err(unwritable)?;
    write(draft.file())?;
    draft.publish().map_err(unwritable)
}
