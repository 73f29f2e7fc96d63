//! Files that are written whole or not at all: beside their place first, then renamed into it.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use crate::Error;
use crate::access::{Access, inherit};

pub(crate) const DRAFT_PREFIX: &str = ".noteshift-draft-";

/// Writes `bytes` to `path`, for its owner alone. After a kill or a full disk, the file that was there is still whole.
///
/// A file that was shared with a group and no further stays so, and a symbolic link is followed.
pub fn write_atomic(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    write_with(path.as_ref(), |file| file.write_all(bytes))
}

/// Like [`write_atomic`], for what tells nothing of any patient. The umask decides who may read a new file.
pub fn write_public(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    write_for(path.as_ref(), Access::Ordinary, |file| file.write_all(bytes))
}

/// Fails if `path` could not be written now, so that a program can refuse it before long work. It changes nothing.
pub fn check_writable(path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    let check = || match target(path)? {
        Target::File { path, .. } => draft(&path, Access::Owner)?.close(),
        Target::Stream => Ok(()),
    };
    check().map_err(|cause| Error::write(path, cause))
}

/// Writes several files that belong together. `fill` writes them in the draft folder that it is given, and they replace
/// those in `folder` only when all are whole. Other files there are left alone.
pub fn write_together<E: From<Error>>(
    folder: impl AsRef<Path>,
    fill: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<(), E> {
    let drafts = Drafts::new(folder.as_ref())?;
    fill(drafts.path())?;
    Ok(drafts.publish()?)
}

/// A hidden folder of files that will replace their namesakes in the folder above it.
pub(crate) struct Drafts<'a> {
    folder: &'a Path,
    drafts: TempDir,
}

impl<'a> Drafts<'a> {
    pub(crate) fn new(folder: &'a Path) -> Result<Self, Error> {
        let drafts =
            fs::create_dir_all(folder).and_then(|()| tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(folder));
        Ok(Self { folder, drafts: drafts.map_err(|cause| Error::write(folder, cause))? })
    }

    pub(crate) fn path(&self) -> &Path {
        self.drafts.path()
    }

    pub(crate) fn names(&self) -> Result<Vec<OsString>, Error> {
        let names = fs::read_dir(self.path()).and_then(|drafts| drafts.map(|draft| Ok(draft?.file_name())).collect());
        names.map_err(|cause| Error::write(self.folder, cause))
    }

    pub(crate) fn publish(self) -> Result<(), Error> {
        // All that can be refused is refused before the first file moves.
        let mut moves = Vec::new();
        for name in self.names()? {
            let (draft, place) = (self.path().join(&name), self.folder.join(&name));
            let is_plain = || match target(&place)? {
                Target::File { old: Some(old), .. } => inherit(&draft, &old).map(|()| !place.is_symlink()),
                Target::File { .. } => Ok(true),
                Target::Stream => Ok(false),
            };
            moves.push((is_plain().map_err(|cause| Error::write(&place, cause))?, draft, place));
        }
        // A link may lead to another disk, so it gets a copy. Those come first, since they can fail for want of room.
        moves.sort();
        for (is_plain, draft, place) in moves {
            if is_plain {
                fs::rename(draft, &place).map_err(|cause| Error::write(&place, cause))?;
            } else {
                write_with(&place, |file| io::copy(&mut File::open(draft)?, file).map(drop))?;
            }
        }
        Ok(())
    }
}

/// Like [`write_atomic`], with what `fill` writes.
pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Error> {
    write_for(path, Access::Owner, fill)
}

fn write_for(path: &Path, access: Access, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Error> {
    let write = || match target(path)? {
        Target::File { path, old } => {
            let mut draft = draft(&path, access)?;
            old.iter().try_for_each(|old| inherit(draft.path(), old))?;
            fill(draft.as_file_mut())?;
            draft.as_file().sync_all()?;
            draft.persist(&path).map(drop).map_err(|failure| failure.error)
        }
        Target::Stream => fill(&mut OpenOptions::new().write(true).open(path)?),
    };
    write().map_err(|cause| Error::write(path, cause))
}

enum Target {
    File {
        path: PathBuf,
        old: Option<Metadata>,
    },
    /// A pipe or a device, which a rename would replace with a file.
    Stream,
}

fn target(path: &Path) -> io::Result<Target> {
    let is_a_folder = || io::Error::new(ErrorKind::IsADirectory, "it names a folder, not a file");
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(is_a_folder()),
        Ok(old) if !old.is_file() => Ok(Target::Stream),
        Ok(old) if old.permissions().readonly() => Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only")),
        Ok(old) => Ok(Target::File { path: fs::canonicalize(path)?, old: Some(old) }),
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
        Err(_) if path.to_string_lossy().ends_with(path::is_separator) => Err(is_a_folder()),
        Err(_) => Ok(Target::File { path: path::absolute(path)?, old: None }),
    }
}

fn draft(path: &Path, access: Access) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    if !folder.is_dir() {
        return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
    }
    tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |draft| access.create(draft))
}
