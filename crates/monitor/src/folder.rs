//! Keeps a monitor between runs.

use std::path::{Path, PathBuf};

use noteshift_core::{Error, Result};
use noteshift_io::{FolderLock, create_private_folder, write_atomic};
use serde::{Deserialize, Serialize};

use crate::{Monitor, MonitorError};

const FILE: &str = "monitor.json";
const VERSION: u64 = 1;

/// The folder of a monitor's state, which no other process can open until this is dropped.
///
/// The state is one file, for its owner alone. It is replaced whole, so a kill or a full disk leaves the old one.
///
/// ```no_run
/// use noteshift::Silent;
/// use noteshift::monitor::StateFolder;
///
/// let folder = StateFolder::open("state")?;
/// let mut monitor = folder.load()?;
/// let notes = monitor.settings().read("march.csv")?;
/// let encoder = monitor.settings().encoder.build(&Silent)?;
/// let check = monitor.check(&notes, &encoder, &Silent)?;
/// folder.save(&monitor)?;
/// println!("{}", check.page().terminal());
/// # Ok::<(), noteshift::Error>(())
/// ```
#[derive(Debug)]
pub struct StateFolder {
    file: PathBuf,
    _lock: FolderLock,
}

#[derive(Serialize, Deserialize)]
struct Stored<M> {
    version: u64,
    monitor: M,
}

impl StateFolder {
    /// Makes a folder for a new monitor. One that holds a monitor already is refused.
    pub fn create(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        create_private_folder(folder)?;
        let own = Self { file: folder.join(FILE), _lock: FolderLock::acquire(folder)? };
        if own.file.exists() { Err(MonitorError::Exists { folder: folder.into() }.into()) } else { Ok(own) }
    }

    /// Waits until no other process has the folder open.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let file = folder.join(FILE);
        if matches!(file.try_exists(), Ok(false)) {
            return Err(MonitorError::Missing { folder: folder.into() }.into());
        }
        Ok(Self { file, _lock: FolderLock::acquire(folder)? })
    }

    /// The file that holds the state.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Reads the monitor.
    pub fn load(&self) -> Result<Monitor> {
        let unreadable = |problem: String| Error::from(MonitorError::Unreadable { path: self.file.clone(), problem });
        // Serde's own message could quote the file.
        let damaged = |error: serde_json::Error| unreadable(format!("it is damaged at byte {}", error.column()));
        let bytes = std::fs::read(&self.file).map_err(|cause| unreadable(cause.to_string()))?;
        let Stored { version, .. } =
            serde_json::from_slice::<Stored<serde::de::IgnoredAny>>(&bytes).map_err(damaged)?;
        if version != VERSION {
            return Err(unreadable(format!("it has version {version}, and this noteshift reads version {VERSION}")));
        }
        let Stored { monitor, .. } = serde_json::from_slice::<Stored<Monitor>>(&bytes).map_err(damaged)?;
        monitor.settings.check()?;
        Ok(monitor)
    }

    /// Replaces the state.
    pub fn save(&self, monitor: &Monitor) -> Result<()> {
        let bytes = serde_json::to_vec(&Stored { version: VERSION, monitor }).map_err(Error::stage)?;
        Ok(write_atomic(&self.file, &bytes)?)
    }
}
