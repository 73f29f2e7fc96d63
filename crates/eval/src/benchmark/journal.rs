//! Finished work, kept so that a run can resume.

use std::path::Path;

use noteshift_core::{Progress, Result};
use noteshift_io::RecordFolder;
use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u64 = 1;

/// A folder of records, or nowhere. Records hold scores, and no note text.
pub(super) struct Journal<'a> {
    records: Option<RecordFolder>,
    progress: &'a dyn Progress,
}

impl<'a> Journal<'a> {
    pub(super) fn open(folder: Option<&Path>, progress: &'a dyn Progress) -> Result<Self> {
        Ok(Self { records: folder.map(|folder| RecordFolder::open(folder, VERSION)).transpose()?, progress })
    }

    pub(super) fn read<T: DeserializeOwned>(&self, key: blake3::Hash) -> Result<Option<T>> {
        Ok(self.records.as_ref().map_or(Ok(None), |records| records.read(key, self.progress))?)
    }

    pub(super) fn write(&self, key: blake3::Hash, record: &impl Serialize) {
        if let Some(records) = &self.records {
            records.write(key, record, self.progress);
        }
    }
}
