//! Reading tables from files and folders.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{Error, Fault, Gem, TableId};

/// The largest real table is under 4 MiB.
pub(crate) const MAX_BYTES: u64 = 32 << 20;

impl Gem {
    /// Reads a file that has kept the name that CMS or NBER gave it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = read_text(path)?;
        let table_id = TableId::from_file_name(path).ok_or_else(|| Error::UnknownTable { path: path.to_owned() })?;
        Self::from_text(&text, table_id, Some(path))
    }

    /// Reads a file of any name as the given table.
    pub fn read_as(path: impl AsRef<Path>, table_id: TableId) -> Result<Self, Error> {
        Self::from_text(&read_text(path.as_ref())?, table_id, Some(path.as_ref()))
    }

    /// Reads each `.txt` and `.csv` file in a folder that is named as a table, in the order of [`TableId::ALL`].
    /// Given a file, it reads that one table.
    pub fn read_folder(folder: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        let folder = folder.as_ref();
        if folder.is_file() {
            return Ok(vec![Self::read(folder)?]);
        }
        let mut tables = BTreeMap::new();
        for path in text_files(folder).map_err(|cause| Error::Read { path: folder.to_owned(), cause })? {
            if let Some(table_id) = TableId::from_file_name(&path)
                && let Some(first) = tables.insert(table_id, path.clone())
            {
                return Err(Error::TwoEditions { table_id, first, second: path });
            }
        }
        if tables.is_empty() {
            return Err(Error::NoTables { folder: folder.to_owned() });
        }
        tables.into_iter().map(|(table_id, path)| Self::read_as(path, table_id)).collect()
    }
}

/// Hidden files are passed over, since macOS leaves a `._` twin beside each file that it copies.
fn text_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !name.starts_with('.') && (name.ends_with(".txt") || name.ends_with(".csv")) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn read_text(path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
    let text = match bytes.as_slice() {
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => Err(Fault::Packed),
        _ if bytes.len() as u64 > MAX_BYTES => Err(Fault::TooLarge),
        _ if bytes.contains(&0) => Err(Fault::NotText),
        _ => String::from_utf8(bytes).map_err(|_| Fault::NotText),
    };
    text.map_err(|fault| Error::format(Some(path), None, fault))
}
