//! The folder that holds a trained model of any kind.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use noteshift_core::{Error, ModelCard, OutcomeError, Predictor, Result};
use noteshift_io::{Drafts, FolderLock, create_private_folder};
use serde::{Deserialize, Serialize};

use super::card_digest::card_digest;

const MANIFEST: &str = "model.json";
const FORMAT: &str = "noteshift outcome model";
const VERSION: u64 = 1;
/// Starts the name of the folder of a model's own files. The rest is a digest of them.
const FILES_PREFIX: &str = "model-files-";
const NAME_DIGITS: usize = 16;
/// Always the same, so that a save clears what a killed one left.
const DRAFT: &str = "model";

/// A saved model whose files match their checksums.
///
/// Its folder holds `model.json` and a subfolder that the model filled. The subfolder is named after its content and
/// `model.json` is replaced last, so a kill or a full disk leaves the model that was there whole. Both are for their
/// owner alone.
#[derive(Clone, Debug)]
pub struct SavedModel {
    card: ModelCard,
    files: PathBuf,
}

/// What every version of `model.json` starts with.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    #[serde(flatten)]
    header: Header,
    folder: PathBuf,
    /// The BLAKE3 digest of each file in the folder.
    files: BTreeMap<PathBuf, String>,
    /// Models of the first release have none.
    card_digest: Option<String>,
    card: ModelCard,
}

impl SavedModel {
    /// Creates `folder` if need be, and fails if a model could not be saved there. Call it before long training.
    pub fn prepare(folder: impl AsRef<Path>) -> Result<()> {
        let (folder, manifest) = (folder.as_ref(), folder.as_ref().join(MANIFEST));
        fs::create_dir_all(folder).map_err(|cause| unsaved(folder, cause))?;
        match fs::read(&manifest) {
            Ok(old) => check_replaceable(folder, &old)?,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => return Err(unsaved(folder, cause)),
        }
        noteshift_io::check_writable(manifest).map_err(Error::stage)
    }

    /// Saves `model` in `folder`, in place of any model that is there. Other files are left alone, and processes that
    /// save in one folder take turns.
    pub fn write(model: &dyn Predictor, folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        Self::prepare(folder)?;
        let _turn = FolderLock::acquire(folder)?;
        let drafts = Drafts::named(folder, DRAFT)?;
        let unnamed = drafts.path().join(FILES_PREFIX);
        create_private_folder(&unnamed)?;
        model.write_files(&unnamed)?;
        let (name, files) = name_by_content(&unnamed).map_err(|cause| unsaved(folder, cause))?;

        let header = Header { format: FORMAT.to_owned(), version: VERSION };
        let card_digest = Some(card_digest(serde_json::to_value(model.card()).map_err(Error::stage)?));
        let manifest = Manifest { header, folder: name, files, card_digest, card: model.card().clone() };
        let json = serde_json::to_string_pretty(&manifest).map_err(Error::stage)? + "\n";
        noteshift_io::write_atomic(drafts.path().join(MANIFEST), json.as_bytes())?;
        drafts.publish()?;
        for name in files_folders(folder).filter(|name| *name != manifest.folder) {
            // Only a folder that is as a save left it has the name of its content.
            if digests(&folder.join(&name), Path::new("")).is_ok_and(|files| name_of(&files) == name) {
                // The model is saved, and the next save tries again.
                let _ = fs::remove_dir_all(folder.join(name));
            }
        }
        Ok(Self { files: folder.join(manifest.folder), card: manifest.card })
    }

    /// Reads the card, and checks every file. A newer format is refused.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let path = folder.as_ref().join(MANIFEST);
        let bytes = fs::read(&path).map_err(|cause| damaged(&path, format!("cannot be read: {cause}")))?;
        let invalid = |cause: serde_json::Error| damaged(&path, format!("is damaged at line {}", cause.line()));
        let Header { format, version } = serde_json::from_slice(&bytes).map_err(invalid)?;
        if format != FORMAT {
            return Err(damaged(&path, "is not noteshift's"));
        }
        check_version(folder.as_ref(), version)?;
        let manifest: Manifest = serde_json::from_slice(&bytes).map_err(invalid)?;
        let card = serde_json::from_slice::<serde_json::Value>(&bytes).map_err(invalid)?["card"].take();
        if manifest.card_digest.as_ref().is_some_and(|recorded| *recorded != card_digest(card)) {
            return Err(damaged(&path, "is damaged: its card does not match its checksum"));
        }
        let stays_inside = |name: &PathBuf| name.components().all(|part| matches!(part, Component::Normal(_)));
        if !manifest.files.keys().chain([&manifest.folder]).all(stays_inside) {
            return Err(damaged(&path, "names a file outside its folder"));
        }
        let files = folder.as_ref().join(manifest.folder);
        for (name, recorded) in manifest.files {
            let path = files.join(name);
            if digest(&path).map_err(|cause| damaged(&path, format!("cannot be read: {cause}")))? != recorded {
                return Err(damaged(&path, "is damaged: it does not match its checksum"));
            }
        }
        Ok(Self { card: manifest.card, files })
    }

    /// The model's kind, task and settings.
    pub fn card(&self) -> &ModelCard {
        &self.card
    }

    /// The folder that [`Predictor::write_files`] filled.
    pub fn files(&self) -> &Path {
        &self.files
    }
}

/// A `model.json` that no longer parses is noteshift's if a model's files are beside it.
fn check_replaceable(folder: &Path, manifest: &[u8]) -> Result<()> {
    match serde_json::from_slice::<serde_json::Value>(manifest) {
        Ok(old) if old["format"] == FORMAT => check_version(folder, old["version"].as_u64().unwrap_or(0)),
        Err(_) if files_folders(folder).next().is_some() => Ok(()),
        _ => Err(unsaved(folder, io::Error::other(format!("it holds another program's {MANIFEST}")))),
    }
}

fn check_version(folder: &Path, version: u64) -> Result<()> {
    if version <= VERSION {
        return Ok(());
    }
    Err(OutcomeError::newer_version(format!("model in {}", folder.display()), version, VERSION).into())
}

pub(super) fn damaged(path: &Path, problem: impl Into<String>) -> Error {
    OutcomeError::damaged(path, problem).into()
}

fn unsaved(folder: &Path, cause: io::Error) -> Error {
    OutcomeError::unsaved(folder, cause).into()
}

/// The names in `folder` that have the form of those that [`name_of`] gives.
fn files_folders(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_digest = |end: &str| end.len() == NAME_DIGITS && end.bytes().all(|byte| byte.is_ascii_hexdigit());
    let names =
        fs::read_dir(folder).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    names.filter(move |name| name.strip_prefix(FILES_PREFIX).is_some_and(is_digest)).map(PathBuf::from)
}

fn name_of(files: &BTreeMap<PathBuf, String>) -> PathBuf {
    let content = blake3::hash(&serde_json::to_vec(files).unwrap_or_default()).to_hex();
    format!("{FILES_PREFIX}{}", &content[..NAME_DIGITS]).into()
}

/// Gives a folder of the draft the name of its content, and returns that name and each file's digest.
fn name_by_content(unnamed: &Path) -> io::Result<(PathBuf, BTreeMap<PathBuf, String>)> {
    let files = digests(unnamed, Path::new(""))?;
    for file in files.keys() {
        File::open(unnamed.join(file))?.sync_all()?;
    }
    let name = name_of(&files);
    fs::rename(unnamed, unnamed.with_file_name(&name))?;
    Ok((name, files))
}

fn digests(root: &Path, within: &Path) -> io::Result<BTreeMap<PathBuf, String>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(root.join(within))? {
        let entry = entry?;
        let name = within.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            files.extend(digests(root, &name)?);
        } else {
            files.insert(name, digest(&entry.path())?);
        }
    }
    Ok(files)
}

fn digest(path: &Path) -> io::Result<String> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
}
