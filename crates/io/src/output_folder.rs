//! A folder for results whose names the user did not choose, and which may hold the user's own files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Drafts, Error, FolderLock, check_output, write_public};

const LEDGER: &str = ".noteshift-files.json";
const VERSION: u64 = 1;

/// A folder in which a file is replaced only if noteshift wrote it, and nobody has changed it since.
///
/// ```
/// # use noteshift_io::{OutputFolder, write_atomic};
/// # let folder = tempfile::tempdir()?;
/// let out = OutputFolder::open(&folder, ["counts.csv"])?;
/// out.write(|draft| write_atomic(draft.join("counts.csv"), b"notes\n12\n"))?;
///
/// std::fs::write(folder.path().join("counts.csv"), "my own counts")?;
/// assert!(OutputFolder::open(&folder, ["counts.csv"]).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct OutputFolder {
    folder: PathBuf,
    names: Vec<String>,
}

/// The BLAKE3 digests that each file may have: one, or while it is being replaced, two.
#[derive(Serialize, Deserialize)]
struct Ledger {
    version: u64,
    files: BTreeMap<String, Vec<String>>,
}

impl OutputFolder {
    /// Creates the folder if need be, and fails now, before long work, if one of `names` could not be written there.
    pub fn open(folder: impl AsRef<Path>, names: impl IntoIterator<Item: Into<String>>) -> Result<Self, Error> {
        Self::open_beside(folder, names, &[] as &[&Path])
    }

    /// Like [`open`](Self::open), and also fails if one of `names` there is one of `inputs`.
    pub fn open_beside(
        folder: impl AsRef<Path>,
        names: impl IntoIterator<Item: Into<String>>,
        inputs: &[impl AsRef<Path>],
    ) -> Result<Self, Error> {
        let out = Self { folder: folder.as_ref().into(), names: names.into_iter().map(Into::into).collect() };
        fs::create_dir_all(&out.folder).map_err(|cause| Error::write(&out.folder, cause))?;
        out.names.iter().try_for_each(|name| check_output(out.folder.join(name), inputs))?;
        out.claim(&out.names)?;
        Ok(out)
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Like [`write_together`](crate::write_together), but writes nothing if that would replace someone else's file.
    /// `fill` may write more files than were named. Processes that write to one folder take turns.
    pub fn write<E: From<Error>>(&self, fill: impl FnOnce(&Path) -> Result<(), E>) -> Result<(), E> {
        let drafts = Drafts::new(&self.folder)?;
        fill(drafts.path())?;
        let names: Vec<String> = drafts.names()?.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        let digests = names.iter().map(|name| digest(&drafts.path().join(name))).collect::<Result<Vec<_>, _>>()?;

        let _turn = FolderLock::acquire(&self.folder)?;
        let mut ledger = self.claim(&names)?;
        // After a kill among the renames, old and new files must both be known.
        for (name, new) in names.iter().zip(&digests) {
            ledger.files.entry(name.clone()).or_default().extend(new.clone());
        }
        self.record(&ledger)?;
        drafts.publish()?;
        ledger.files.extend(names.into_iter().zip(digests.into_iter().map(Vec::from_iter)));
        Ok(self.record(&ledger)?)
    }

    /// The ledger, with the present digest of each of `names`, if they are all noteshift's or not there.
    fn claim(&self, names: &[String]) -> Result<Ledger, Error> {
        let mut ledger = self.ledger()?;
        let is_adopted = self.names.iter().all(|name| !ledger.files.contains_key(name)) && self.holds_whole_result();
        for name in names {
            let path = self.folder.join(name);
            let Some(found) = digest(&path)? else { continue };
            if !is_adopted && !ledger.files.get(name).is_some_and(|known| known.contains(&found)) {
                return Err(Error::NotOurs { path });
            }
            ledger.files.insert(name.clone(), vec![found]);
        }
        Ok(ledger)
    }

    /// Tells a result that has no ledger, as after `cp DIR/* …`, by having all of its files and a versioned JSON one.
    fn holds_whole_result(&self) -> bool {
        let paths = || self.names.iter().map(|name| self.folder.join(name));
        let is_versioned = |path: PathBuf| {
            let json = fs::read(path).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
            json.is_some_and(|json| json["schema"].is_u64())
        };
        paths().all(|path| path.is_file())
            && paths().filter(|path| path.extension().is_some_and(|end| end == "json")).any(is_versioned)
    }

    /// A damaged ledger knows no file.
    fn ledger(&self) -> Result<Ledger, Error> {
        let path = self.folder.join(LEDGER);
        let json: Value = match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes).unwrap_or_default(),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Value::Null,
            Err(cause) => return Err(Error::read(&path, cause)),
        };
        if let Some(found) = json["version"].as_u64().filter(|&found| found > VERSION) {
            return Err(Error::NewerVersion { path, found, supported: VERSION });
        }
        Ok(serde_json::from_value(json).unwrap_or(Ledger { version: VERSION, files: BTreeMap::new() }))
    }

    fn record(&self, ledger: &Ledger) -> Result<(), Error> {
        write_public(self.folder.join(LEDGER), format!("{:#}\n", serde_json::json!(ledger)).as_bytes())
    }
}

/// `None` unless there is a file: a pipe or a device has nothing to lose.
fn digest(path: &Path) -> Result<Option<String>, Error> {
    let hash = || io::Result::Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string());
    path.is_file().then(hash).transpose().map_err(|cause| Error::read(path, cause))
}
