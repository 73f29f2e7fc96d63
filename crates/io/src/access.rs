//! Who may read what is written.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::Error;

/// Who may read a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Whoever the umask allows.
    Ordinary,
    Owner,
}

impl Access {
    pub(crate) fn create(self, path: &Path) -> io::Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        if self == Self::Owner {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        options.write(true).create_new(true).open(path)
    }
}

/// Gives a draft the permissions of the file that it replaces, unless they would open a private draft to everyone.
#[cfg(unix)]
pub(crate) fn inherit(draft: &Path, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, chown};
    let is_private = draft.metadata()?.mode() & 0o077 == 0;
    if is_private && old.mode() & 0o007 != 0 {
        return Ok(());
    }
    // What one group was allowed must not pass to another.
    if chown(draft, None, Some(old.gid())).is_err() && is_private {
        return Ok(());
    }
    std::fs::set_permissions(draft, old.permissions())
}

/// Elsewhere a file takes its permissions from its folder.
#[cfg(not(unix))]
pub(crate) fn inherit(_: &Path, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Creates a folder, and any that are missing above it, for its owner alone. One that exists is left as it is.
pub fn create_private_folder(path: &Path) -> Result<(), Error> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => Error::write(path, io::Error::new(cause.kind(), "it is a file, not a folder")),
        _ => Error::write(path, cause),
    })
}
