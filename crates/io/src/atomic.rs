//! Files that are written whole or not at all.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use crate::access::{Access, inherit};
use crate::descriptor::{is_descriptor, standard_stream};
use crate::{Draft, Drafts, Error};

/// Writes `bytes` to `path`, for its owner alone. After a kill or a full disk, the file that was there is still whole.
///
/// A file that was shared with a group and no further stays so, and a symbolic link is followed. A pipe, a device, or
/// a file that is open already, such as `/dev/stdout`, is written to and not replaced.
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
        Target::File { path, .. } => Draft::new(&path, Access::Owner).map(drop),
        Target::Stream(_) => Ok(()),
    };
    check().map_err(|cause| Error::write(path, cause))
}

/// Like [`check_writable`], and also fails if `output` is one of `inputs`, under any name.
pub fn check_output(output: impl AsRef<Path>, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<(), Error> {
    let output = output.as_ref();
    if let Ok(existing) = output.canonicalize()
        && inputs.into_iter().any(|input| input.as_ref().canonicalize().is_ok_and(|input| input == existing))
    {
        return Err(Error::IsInput { path: output.into() });
    }
    check_writable(output)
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

/// Like [`write_atomic`], with what `fill` writes.
pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Error> {
    write_for(path, Access::Owner, fill)
}

fn write_for(path: &Path, access: Access, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), Error> {
    let write = || match target(path)? {
        Target::File { path, old } => {
            let mut draft = Draft::new(&path, access)?;
            old.iter().try_for_each(|old| inherit(draft.path(), old))?;
            fill(draft.file())?;
            draft.publish()
        }
        Target::Stream(Some(mut standard)) => io::stdout().flush().and_then(|()| fill(&mut standard)),
        Target::Stream(None) => fill(&mut OpenOptions::new().append(true).open(path)?),
    };
    write().map_err(|cause| Error::write(path, cause))
}

pub(crate) enum Target {
    File {
        path: PathBuf,
        old: Option<Metadata>,
    },
    /// A pipe, a device or an open file, which a rename would take from whoever else writes to it. Standard output and
    /// error come with a handle.
    Stream(Option<File>),
}

pub(crate) fn target(path: &Path) -> io::Result<Target> {
    let is_a_folder = || io::Error::new(ErrorKind::IsADirectory, "it names a folder, not a file");
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(is_a_folder()),
        Ok(old) if let Some(standard) = standard_stream(&old) => Ok(Target::Stream(Some(standard))),
        Ok(old) if !old.is_file() || is_descriptor(path)? => Ok(Target::Stream(None)),
        Ok(old) if old.permissions().readonly() => Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only")),
        Ok(old) => Ok(Target::File { path: fs::canonicalize(path)?, old: Some(old) }),
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
        Err(_) if path.to_string_lossy().ends_with(path::is_separator) => Err(is_a_folder()),
        Err(_) => Ok(Target::File { path: path::absolute(path)?, old: None }),
    }
}
