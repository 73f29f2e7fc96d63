//! Files that are written whole or not at all: beside their place first, then renamed into it.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;

pub(crate) const DRAFT_PREFIX: &str = ".noteshift-draft-";

/// Who may read a new file.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    /// Whoever the umask allows.
    Ordinary,
    Owner,
}

/// Writes `bytes` to `path`. After a kill or a full disk, the file that was there is still whole.
///
/// A new file gets ordinary permissions, an old one keeps its own, and a symbolic link is followed.
pub fn write_atomic(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    write_with(path.as_ref(), Access::Ordinary, |file| file.write_all(bytes))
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
    let folder = folder.as_ref();
    let failed = |cause| Error::write(folder, cause);
    fs::create_dir_all(folder).map_err(failed)?;
    let drafts = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(folder).map_err(failed)?;
    fill(drafts.path())?;
    // All that can be refused is refused before the first file moves.
    let mut moves = Vec::new();
    for draft in fs::read_dir(drafts.path()).map_err(failed)? {
        let draft = draft.map_err(failed)?;
        let place = folder.join(draft.file_name());
        let is_plain = || match target(&place)? {
            Target::File { permissions: Some(old), .. } => {
                fs::set_permissions(draft.path(), old).map(|()| !place.is_symlink())
            }
            Target::File { .. } => Ok(true),
            Target::Stream => Ok(false),
        };
        let is_plain = is_plain().map_err(|cause| Error::write(&place, cause))?;
        moves.push((is_plain, draft.path(), place));
    }
    // A link may lead to another disk, so it gets a copy. Those come first, since they can fail for want of room.
    moves.sort();
    for (is_plain, draft, place) in moves {
        if is_plain {
            fs::rename(draft, place).map_err(failed)?;
        } else {
            write_with(&place, Access::Ordinary, |file| io::copy(&mut File::open(draft)?, file).map(drop))?;
        }
    }
    Ok(())
}

pub(crate) fn create_private_folder(path: &Path) -> Result<(), Error> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => Error::write(path, io::Error::new(cause.kind(), "it is a file, not a folder")),
        _ => Error::write(path, cause),
    })
}

pub(crate) fn write_with(
    path: &Path,
    access: Access,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), Error> {
    let write = || match target(path)? {
        Target::File { path, permissions } => {
            let mut draft = draft(&path, access)?;
            if let Some(permissions) = permissions {
                draft.as_file().set_permissions(permissions)?;
            }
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
        permissions: Option<Permissions>,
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
        Ok(old) => Ok(Target::File { path: fs::canonicalize(path)?, permissions: Some(old.permissions()) }),
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
        Err(_) if path.to_string_lossy().ends_with(path::is_separator) => Err(is_a_folder()),
        Err(_) => Ok(Target::File { path: path::absolute(path)?, permissions: None }),
    }
}

fn draft(path: &Path, access: Access) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    if !folder.is_dir() {
        return Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"));
    }
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    if let Access::Owner = access {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |draft| options.open(draft))
}
