//! A column of vectors in Parquet, whichever program wrote it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ListArray};
use arrow_schema::DataType;
use noteshift_core::EncoderInfo;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use serde_json::Value;

use super::arrow_cells::to_text;
use super::columnar::{BATCH_ROWS, PARQUET};
use super::columns::require;
use super::format::Name;
use crate::Error;
use crate::export::{SEALED_ENTRIES, VERSION};
use crate::guard::guarded;
use crate::seal::Seal;
use crate::stamp::Stamp;

/// The file itself, or a folder's Parquet files in order of name. Names that start with `.` or `_` are other programs'
/// bookkeeping.
pub(crate) fn files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let list = || fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut files = list().map_err(|cause| Error::read(path, cause))?;
    let is_hidden = |file: &Path| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['.', '_']));
    files.retain(|file| Name::of(file).extension == "parquet" && !is_hidden(file));
    files.sort_unstable();
    Ok(files)
}

pub(crate) struct VectorFile<'a> {
    path: &'a Path,
    table: ParquetRecordBatchReaderBuilder<File>,
}

impl<'a> VectorFile<'a> {
    pub(crate) fn open(path: &'a Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(|cause| Error::read(path, cause))?;
        // Without Arrow's own schema, large and fixed-size lists are read as plain ones.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let table = guarded(path, PARQUET, || {
            ParquetRecordBatchReaderBuilder::try_new_with_options(file, options)
                .map_err(|error| Error::damaged(path, PARQUET, error))
        })?;
        let file = Self { path, table };
        match file.number("version") {
            Some(found) if found > VERSION => Err(Error::NewerVersion { path: path.into(), found, supported: VERSION }),
            _ => Ok(file),
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.table.metadata().file_metadata().num_rows().try_into().unwrap_or(0)
    }

    /// A number in the stamp, if noteshift wrote the file.
    pub(crate) fn number(&self, name: &str) -> Option<u64> {
        Stamp::read(self.table.metadata(), name)?.parse().ok()
    }

    /// A digest in the stamp. pyarrow keeps the stamp when it filters or sorts the rows, so another writer's is stale.
    pub(crate) fn digest(&self, name: &str) -> Option<String> {
        let metadata = self.table.metadata();
        metadata.file_metadata().created_by().filter(|writer| writer.starts_with("parquet-rs"))?;
        Stamp::read(metadata, name).map(str::to_owned)
    }

    /// The encoder, if noteshift wrote the file.
    pub(crate) fn encoder(&self) -> Option<EncoderInfo> {
        let json: Value = serde_json::from_str(Stamp::read(self.table.metadata(), "encoder")?).ok()?;
        let mut settings = json["settings"].as_object()?.iter();
        let named = EncoderInfo::new(json["name"].as_str()?);
        settings.try_fold(named, |info, (name, value)| Some(info.with_setting(name, value.as_str()?)))
    }

    /// Shows `visit` each row's id, which may be empty unless `with_ids`, and its vector, which is empty for a null.
    ///
    /// A file that fails its digest is an error only at the end.
    pub(crate) fn read(
        self,
        column: &str,
        with_ids: bool,
        mut visit: impl FnMut(&str, &[f32]) -> noteshift_core::Result<()>,
    ) -> noteshift_core::Result<()> {
        let (digest, mut seal) = (self.digest("digest"), Seal::default());
        let Self { path, table } = self;
        let metadata = table.metadata().clone();
        let names: Vec<_> = table.schema().fields().iter().map(|field| field.name().clone()).collect();
        let vectors = require(path, column, &names)?;
        let ids = (with_ids || digest.is_some()).then(|| require(path, "id", &names)).transpose()?;
        let mask = ProjectionMask::roots(table.parquet_schema(), ids.into_iter().chain([vectors]));
        let table = table.with_projection(mask).with_batch_size(BATCH_ROWS);
        let mut batches =
            guarded(path, PARQUET, || table.build().map_err(|error| Error::damaged(path, PARQUET, error)))?;
        let mut next = || batches.next().transpose().map_err(|error| Error::damaged(path, PARQUET, error));
        let refuse = |column: usize, found| Error::Value {
            path: path.into(),
            column: names[column].clone(),
            place: None,
            found,
        };

        while let Some(batch) = guarded(path, PARQUET, &mut next)? {
            let ids = ids.map(|ids| to_text(&batch[names[ids].as_str()]).map_err(|found| refuse(ids, found)));
            let ids = ids.transpose()?;
            let lists = batch[names[vectors].as_str()].as_list_opt::<i32>();
            let (lists, numbers) = lists
                .and_then(|lists| Some((lists, numbers(lists)?)))
                .ok_or_else(|| refuse(vectors, "something other than lists of 32-bit or 64-bit floats"))?;
            for (row, ends) in lists.value_offsets().windows(2).enumerate() {
                let id = ids.as_ref().filter(|ids| ids.is_valid(row)).map_or("", |ids| ids.value(row));
                let vector = if lists.is_null(row) { &[] } else { &numbers[ends[0] as usize..ends[1] as usize] };
                if digest.is_some() {
                    seal.add_row(id, vector);
                }
                visit(id, vector)?;
            }
        }
        SEALED_ENTRIES.iter().for_each(|name| seal.add(Stamp::read(&metadata, name).unwrap_or_default()));
        if digest.is_some_and(|digest| digest != seal.digest()) {
            return Err(Error::damaged(path, PARQUET, "its embeddings fail their checksum").into());
        }
        Ok(())
    }
}

/// The numbers of all the lists, end to end. A null is NaN, which is how pandas writes one.
fn numbers(lists: &ListArray) -> Option<Vec<f32>> {
    let values = lists.values();
    let mut numbers = match values.data_type() {
        DataType::Float32 => values.as_primitive::<Float32Type>().values().to_vec(),
        DataType::Float64 => values.as_primitive::<Float64Type>().values().iter().map(|&x| x as f32).collect(),
        _ => return None,
    };
    if values.null_count() > 0 {
        (0..numbers.len()).filter(|&index| values.is_null(index)).for_each(|index| numbers[index] = f32::NAN);
    }
    Some(numbers)
}
