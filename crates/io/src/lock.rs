//! Lets the processes that write in one folder take turns.

use std::fs::{File, OpenOptions};
use std::io::ErrorKind;
use std::path::Path;

use crate::Error;

/// It is never deleted, since a process that is waiting for it would then lock a file that no other sees.
const LOCK_FILE: &str = ".noteshift-lock";

/// A turn to write in a folder. It ends when this is dropped or the process dies.
#[derive(Debug)]
#[must_use]
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Waits until no other process or thread holds the folder. A file system without locks makes nobody wait.
    pub fn acquire(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(LOCK_FILE);
        let failed = |cause| Error::write(&path, cause);
        // NFS locks only what is open for writing, but in a shared folder the file may be another user's.
        let file = OpenOptions::new().append(true).create(true).open(&path);
        let file = file.or_else(|cause| File::open(&path).map_err(|_| failed(cause)))?;
        match file.lock() {
            Err(cause) if cause.kind() != ErrorKind::Unsupported => Err(failed(cause)),
            _ => Ok(Self { _file: file }),
        }
    }
}
