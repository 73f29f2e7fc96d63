//! One file of the store. `docs/formats.md` describes it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::builder::{BinaryBuilder, BooleanBuilder, FixedSizeBinaryBuilder, Int64Builder};
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field, Schema};
use noteshift_core::EncoderInfo;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderOptions, ParquetRecordBatchReaderBuilder, RowSelection, RowSelectionPolicy,
};
use parquet::file::metadata::PageIndexPolicy;
use parquet::file::properties::WriterProperties;

use super::rows::{Entry, Key, Rows};
use crate::Error;
use crate::atomic::write_with;
use crate::guard::guarded;
use crate::stamp::Stamp;

const VERSION: u64 = 1;
const FORMAT: &str = "a file of stored embeddings";
/// A look-up reads whole pages, so they are small.
const PAGE_BYTES: usize = 8 << 10;
const BATCH_ROWS: usize = 256;

/// The vector is one value rather than a list, which Parquet would decode number by number.
fn schema() -> Schema {
    Schema::new(vec![
        Field::new("key", DataType::FixedSizeBinary(size_of::<Key>() as i32), false),
        Field::new("vector", DataType::Binary, false),
        Field::new("truncated", DataType::Boolean, false),
        Field::new("checksum", DataType::Int64, false),
    ])
}

fn checksum(key: &Key, vector: &[u8], truncated: bool) -> i64 {
    let hash = blake3::Hasher::new().update(key).update(vector).update(&[truncated.into()]).finalize();
    i64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
}

fn digest(keys: &[Key]) -> String {
    blake3::hash(keys.as_flattened()).to_hex()[..32].to_owned()
}

/// Writes the entries' rows. The file is named for its keys, so processes that do the same work leave one file.
pub(super) fn write(folder: &Path, info: &EncoderInfo, entries: &[Entry], rows: &Rows<'_>) -> Result<PathBuf, Error> {
    let digest = digest(&entries.iter().map(|entry| entry.key).collect::<Vec<_>>());
    let path = folder.join(format!("{digest}.parquet"));
    let schema = Arc::new(schema());
    let batches = entries.chunks(BATCH_ROWS).map(|entries| {
        let mut keys = FixedSizeBinaryBuilder::new(size_of::<Key>() as i32);
        let (mut vectors, mut flags, mut checksums) =
            (BinaryBuilder::new(), BooleanBuilder::new(), Int64Builder::new());
        for entry in entries {
            let (vector, truncated) = rows.get(entry.row);
            let bytes = vector.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().into_flattened();
            keys.append_value(entry.key)?;
            vectors.append_value(&bytes);
            flags.append_value(truncated);
            checksums.append_value(checksum(&entry.key, &bytes, truncated));
        }
        let columns: [ArrayRef; 4] = [
            Arc::new(keys.finish()),
            Arc::new(vectors.finish()),
            Arc::new(flags.finish()),
            Arc::new(checksums.finish()),
        ];
        RecordBatch::try_new(schema.clone(), columns.into())
    });
    let page_rows = (PAGE_BYTES / (size_of::<f32>() * rows.width().max(1))).clamp(1, BATCH_ROWS);
    let properties = WriterProperties::builder()
        .set_write_batch_size(page_rows)
        .set_column_data_page_row_count_limit("vector".into(), page_rows);
    let stamp = Stamp::new("store", VERSION, info).with("keys", &digest);
    write_with(&path, |file| stamp.write(file, &schema, properties, batches))?;
    Ok(path)
}

/// Fills the rows that this file has vectors for. If it is damaged they all stay missing, and so are saved again.
pub(super) fn read(path: &Path, rows: &mut Rows<'_>) -> Result<(), Error> {
    let file = File::open(path).map_err(|cause| Error::read(path, cause))?;
    let segment = Segment { path, file };
    guarded(path, FORMAT, || {
        let keys = segment.keys()?;
        let wanted = |(position, &key)| Some((position, Entry { key, row: rows.waiting_for(&key)? }));
        let hits: Vec<_> = keys.iter().enumerate().filter_map(wanted).collect();
        if !hits.is_empty() {
            segment.fill(&hits, keys.len(), rows)?;
        }
        hits.iter().for_each(|(_, entry)| rows.mark_found(&entry.key));
        Ok(())
    })
}

struct Segment<'a> {
    path: &'a Path,
    file: File,
}

impl Segment<'_> {
    fn damaged(&self, detail: impl ToString) -> Error {
        Error::damaged(self.path, FORMAT, detail)
    }

    fn open(&self, pages: PageIndexPolicy) -> Result<ParquetRecordBatchReaderBuilder<File>, Error> {
        let file = self.file.try_clone().map_err(|cause| Error::read(self.path, cause))?;
        let options = ArrowReaderOptions::new().with_offset_index_policy(pages);
        let table = ParquetRecordBatchReaderBuilder::try_new_with_options(file, options);
        let table = table.map_err(|error| self.damaged(error))?;
        match Stamp::read(table.metadata(), "version").and_then(|version| version.parse().ok()) {
            Some(found) if found > VERSION => {
                Err(Error::NewerVersion { path: self.path.into(), found, supported: VERSION })
            }
            Some(VERSION) if table.schema().fields() == schema().fields() => Ok(table),
            _ => Err(self.damaged("its version or columns are wrong")),
        }
    }

    fn keys(&self) -> Result<Vec<Key>, Error> {
        let table = self.open(PageIndexPolicy::Skip)?;
        let expected = Stamp::read(table.metadata(), "keys").map(str::to_owned);
        let mask = ProjectionMask::roots(table.parquet_schema(), [0]);
        let mut keys = Vec::new();
        for batch in table.with_projection(mask).build().map_err(|error| self.damaged(error))? {
            let batch = batch.map_err(|error| self.damaged(error))?;
            keys.extend_from_slice(batch.column(0).as_fixed_size_binary().value_data().as_chunks().0);
        }
        if expected != Some(digest(&keys)) {
            return Err(self.damaged("its keys fail their checksum"));
        }
        Ok(keys)
    }

    /// Reads the vectors at the given positions, which ascend, out of `length`.
    fn fill(&self, hits: &[(usize, Entry)], length: usize, rows: &mut Rows<'_>) -> Result<(), Error> {
        let table = self.open(PageIndexPolicy::Optional)?;
        let mask = ProjectionMask::roots(table.parquet_schema(), [1, 2, 3]);
        let ranges = hits.iter().map(|&(position, _)| position..position + 1);
        let table = table
            .with_projection(mask)
            .with_row_selection(RowSelection::from_consecutive_ranges(ranges, length))
            .with_row_selection_policy(RowSelectionPolicy::Selectors)
            .with_batch_size(BATCH_ROWS);
        let mut hits = hits.iter();
        for batch in table.build().map_err(|error| self.damaged(error))? {
            let batch = batch.map_err(|error| self.damaged(error))?;
            let vectors = batch.column(0).as_binary::<i32>();
            let (flags, checksums) = (batch.column(1).as_boolean(), batch.column(2).as_primitive::<Int64Type>());
            for (index, (_, entry)) in (0..batch.num_rows()).zip(&mut hits) {
                let (vector, truncated) = (vectors.value(index), flags.value(index));
                if checksum(&entry.key, vector, truncated) != checksums.value(index) {
                    return Err(self.damaged("a vector fails its checksum"));
                }
                rows.set(entry.row, vector.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)), truncated)?;
            }
        }
        hits.next().map_or(Ok(()), |_| Err(self.damaged("it has fewer vectors than keys")))
    }
}
