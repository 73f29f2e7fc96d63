//! Files and folders that are made beside their place, and then renamed into it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{NamedTempFile, TempDir};

use crate::Error;
use crate::access::{Access, inherit};
use crate::atomic::{Target, target, write_with};

const DRAFT_PREFIX: &str = ".noteshift-draft-";

/// This process's drafts. Whoever begins or publishes one holds the lock meanwhile.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to die, as on Ctrl-C: lets any renaming end, and deletes all that is half written.
///
/// Until the value is dropped, whatever would write a file waits.
#[must_use = "writing goes on once this is dropped"]
pub fn discard_drafts() -> impl Sized {
    let drafts = unfinished();
    // One that cannot be deleted is as safe to leave as after a kill.
    drafts.iter().for_each(|draft| drop(fs::remove_file(draft).or_else(|_| fs::remove_dir_all(draft))));
    drafts
}

/// A draft's place among the unfinished.
#[derive(Debug)]
struct Listed(PathBuf);

impl Listed {
    fn make<T: AsRef<Path>>(make: impl FnOnce() -> io::Result<T>) -> io::Result<(T, Self)> {
        let mut drafts = unfinished();
        let draft = make()?;
        let path = draft.as_ref().to_owned();
        drafts.push(path.clone());
        Ok((draft, Self(path)))
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|draft| *draft != self.0);
    }
}

/// A hidden file that will replace another in its folder. It is deleted unless it is published.
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    place: PathBuf,
    _listed: Listed,
}

impl Draft {
    /// A draft of `place` that the umask decides who may read.
    pub fn public(place: &Path) -> io::Result<Self> {
        Self::new(place, Access::Ordinary)
    }

    pub(crate) fn new(place: &Path, access: Access) -> io::Result<Self> {
        let folder = place.parent().unwrap_or(place);
        if !folder.is_dir() {
            return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
        }
        let make = || tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |draft| access.create(draft));
        let (file, _listed) = Listed::make(make)?;
        Ok(Self { file, place: place.into(), _listed })
    }

    pub(crate) fn path(&self) -> &Path {
        self.file.path()
    }

    /// The file to fill.
    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// Puts it in its place, once it is on the disk.
    pub fn publish(self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        self.file.persist(&self.place).map(drop).map_err(|failure| failure.error)
    }
}

/// A hidden folder of files and folders that will replace their namesakes in the folder above it.
#[derive(Debug)]
pub struct Drafts<'a> {
    folder: &'a Path,
    drafts: TempDir,
    _listed: Listed,
}

impl<'a> Drafts<'a> {
    /// Creates `folder` if need be.
    pub fn new(folder: &'a Path) -> Result<Self, Error> {
        Self::make(folder, tempfile::Builder::new().prefix(DRAFT_PREFIX))
    }

    /// For one who holds the folder's lock: drafts of a fixed name, which replace what a killed run left.
    pub fn named(folder: &'a Path, name: &str) -> Result<Self, Error> {
        let name = format!("{DRAFT_PREFIX}{name}");
        if folder.join(&name).exists() {
            fs::remove_dir_all(folder.join(&name)).map_err(|cause| Error::write(folder, cause))?;
        }
        Self::make(folder, tempfile::Builder::new().prefix(&name).rand_bytes(0))
    }

    fn make(folder: &'a Path, builder: &tempfile::Builder<'_, '_>) -> Result<Self, Error> {
        let made = fs::create_dir_all(folder).and_then(|()| Listed::make(|| builder.tempdir_in(folder)));
        let (drafts, _listed) = made.map_err(|cause| Error::write(folder, cause))?;
        Ok(Self { folder, drafts, _listed })
    }

    /// Whether a file or folder of this name is some run's draft.
    pub fn is_draft(name: &OsStr) -> bool {
        name.to_string_lossy().starts_with(DRAFT_PREFIX)
    }

    /// The folder to fill.
    pub fn path(&self) -> &Path {
        self.drafts.path()
    }

    pub(crate) fn names(&self) -> Result<Vec<OsString>, Error> {
        names_in(self.path()).map_err(|cause| Error::write(self.folder, cause))
    }

    /// Moves the folders into place and then the files, so that a file can vouch for a folder.
    pub fn publish(self) -> Result<(), Error> {
        // All that can be refused is refused before the first file moves.
        let (mut copies, mut moves) = (Vec::new(), Vec::new());
        for name in self.names()? {
            let (draft, place) = (self.path().join(&name), self.folder.join(&name));
            let is_plain = || match target(&place)? {
                Target::File { old: Some(old), .. } => inherit(&draft, &old).map(|()| !place.is_symlink()),
                Target::File { .. } => Ok(true),
                Target::Stream(_) => Ok(false),
            };
            if draft.is_dir() || is_plain().map_err(|cause| Error::write(&place, cause))? {
                moves.push((draft, place));
            } else {
                copies.push((draft, place));
            }
        }
        moves.sort_by_key(|(draft, _)| !draft.is_dir());
        let (folders, files) = moves.split_at(moves.partition_point(|(draft, _)| draft.is_dir()));
        let rename = |moves: &[(PathBuf, PathBuf)]| {
            let _together = unfinished();
            moves.iter().try_for_each(|(draft, place)| merge(draft, place).map_err(|cause| Error::write(place, cause)))
        };
        rename(folders)?;
        // A link may lead to another disk, so it gets a copy. Those come early, since they can fail for want of room.
        for (draft, place) in copies {
            write_with(&place, |file| io::copy(&mut File::open(draft)?, file).map(drop))?;
        }
        rename(files)
    }
}

/// Renames. A folder that is there already may be in use or have gained a file of the user's, so it is filled instead.
fn merge(draft: &Path, place: &Path) -> io::Result<()> {
    if draft.is_dir() && place.is_dir() {
        names_in(draft)?.iter().try_for_each(|name| merge(&draft.join(name), &place.join(name)))
    } else {
        fs::rename(draft, place)
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<OsString>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
}
