//! Parquet and Arrow IPC. Only the columns that were asked for are decoded.

use std::fs::File;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, DataType, Field, Schema, TimeUnit};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::basic::{Compression, Type};
use parquet::errors::ParquetError;
use parquet::file::reader::ChunkReader;

use super::Source;
use super::arrow_cells::Cells;
use super::notes::{Notes, Table};
use crate::guard::guarded;
use crate::{Error, Limit};

pub(super) const PARQUET: &str = "Parquet";
const ARROW: &str = "Arrow IPC (Feather version 2)";
pub(super) const BATCH_ROWS: usize = 256;

type Batches<'a> = Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + 'a>;

pub(super) fn read_parquet(source: Source<'_>, notes: &mut Notes<'_>) -> Result<(), Error> {
    match source.streamed {
        Some(bytes) => read_chunks(source, bytes.clone(), notes),
        None => read_chunks(source, File::open(source.path).map_err(|cause| Error::read(source.path, cause))?, notes),
    }
}

fn read_chunks(source: Source<'_>, file: impl ChunkReader + 'static, notes: &mut Notes<'_>) -> Result<(), Error> {
    let Source { path, reader, .. } = source;
    let damaged = |error| Error::damaged(path, PARQUET, error);
    guarded(path, PARQUET, || {
        let file = open_parquet(file).map_err(damaged)?;
        let table = start(source, file.schema(), notes)?;
        let mask = ProjectionMask::roots(file.parquet_schema(), table.used());
        let chunks = file.metadata().row_groups().iter().flat_map(|group| group.columns().iter().enumerate());
        let chunks = chunks.filter(|(leaf, _)| mask.leaf_included(*leaf)).map(|(_, chunk)| chunk);
        let is_brotli = |compression| matches!(compression, Compression::BROTLI(_));
        if !cfg!(feature = "brotli") && chunks.clone().any(|chunk| is_brotli(chunk.compression())) {
            return Err(Error::NotBuilt { path: path.into(), feature: "brotli" });
        }
        let sizes = chunks.map(|chunk| {
            // A dictionary keeps a repeated value once, and newer writers record what it expands to.
            chunk.uncompressed_size().max(chunk.unencoded_byte_array_data_bytes().unwrap_or(0))
        });
        if sizes.fold(0, i64::saturating_add).unsigned_abs() > reader.max_bytes() {
            return Err(Error::too_large(path, None, Limit::TotalBytes(reader.max_bytes())));
        }
        let batches = file.with_projection(mask).with_batch_size(BATCH_ROWS).build().map_err(damaged)?;
        collect(source, PARQUET, table, Box::new(batches))
    })
}

/// Reads the INT96 times of Spark and Hive in microseconds. In nanoseconds, a date after 2262 wraps round to another.
fn open_parquet<F: ChunkReader + 'static>(file: F) -> Result<ParquetRecordBatchReaderBuilder<F>, ParquetError> {
    let mut metadata = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new())?;
    let stored = metadata.parquet_schema().root_schema().get_fields();
    let is_int96 = |column: usize| stored[column].is_primitive() && stored[column].get_physical_type() == Type::INT96;
    let widen = |(column, field): (usize, &Arc<Field>)| match field.data_type() {
        DataType::Timestamp(_, zone) if is_int96(column) => {
            Field::clone(field).with_data_type(DataType::Timestamp(TimeUnit::Microsecond, zone.clone()))
        }
        _ => Field::clone(field),
    };
    if (0..stored.len()).any(is_int96) {
        let schema = Schema::new(metadata.schema().fields().iter().enumerate().map(widen).collect::<Vec<_>>());
        let options = ArrowReaderOptions::new().with_schema(Arc::new(schema));
        metadata = ArrowReaderMetadata::try_new(metadata.metadata().clone(), options)?;
    }
    Ok(ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata))
}

pub(super) fn read_arrow(source: Source<'_>, notes: &mut Notes<'_>) -> Result<(), Error> {
    let path = source.path;
    let is_stream = match source.magic()?[..] {
        [b'A', b'R', b'R', b'O', b'W', b'1', ..] => false,
        [0xff, 0xff, 0xff, 0xff, ..] => true,
        _ => return Err(Error::damaged(path, ARROW, "it does not begin as an Arrow file or stream does")),
    };
    let open = |columns| -> Result<(Arc<Schema>, Batches<'_>), Error> {
        let (file, damaged) = (source.open()?, |error| Error::damaged(path, ARROW, error));
        Ok(if is_stream {
            let batches = StreamReader::try_new_buffered(file, columns).map_err(damaged)?;
            (batches.schema(), Box::new(batches))
        } else {
            let batches = FileReader::try_new_buffered(file, columns).map_err(damaged)?;
            (batches.schema(), Box::new(batches))
        })
    };
    guarded(path, ARROW, || {
        let table = start(source, &open(None)?.0, notes)?;
        let (_, batches) = open(Some(table.used()))?;
        collect(source, ARROW, table, batches)
    })
}

pub(super) fn read_batches(source: Source<'_>, batches: &[RecordBatch], notes: &mut Notes<'_>) -> Result<(), Error> {
    let Some(schema) = batches.first().map(RecordBatch::schema) else { return Ok(()) };
    let table = start(source, &schema, notes)?;
    let used = table.used();
    let project = |batch: &RecordBatch| {
        if batch.schema().fields().iter().map(|field| field.name()).ne(schema.fields().iter().map(|field| field.name()))
        {
            return Err(ArrowError::SchemaError("its batches differ in their columns".to_owned()));
        }
        batch.project(&used)
    };
    collect(source, "one Arrow table", table, Box::new(batches.iter().map(project)))
}

fn start<'t, 'a>(source: Source<'t>, schema: &Schema, notes: &'t mut Notes<'a>) -> Result<Table<'t, 'a>, Error> {
    notes.table(source.path, &schema.fields().iter().map(|field| field.name()).collect::<Vec<_>>())
}

/// `batches` hold the columns that `table` uses, and no others.
fn collect(
    source: Source<'_>,
    format: &'static str,
    mut table: Table<'_, '_>,
    batches: Batches<'_>,
) -> Result<(), Error> {
    let path = source.path;
    let used = table.used();
    for batch in batches {
        let batch = batch.map_err(|error| Error::damaged(path, format, error))?;
        let convert = |index: usize| {
            let column = || batch.schema_ref().field(index).name().clone();
            Cells::of(batch.column(index), table.layout().takes_lists(used[index])).map_err(|found| Error::Value {
                path: path.into(),
                column: column(),
                place: None,
                found,
            })
        };
        let columns = (0..used.len()).map(convert).collect::<Result<Vec<_>, _>>()?;
        for row in 0..batch.num_rows() {
            table.push(None, |column| columns[used.partition_point(|&earlier| earlier < column)].get(row))?;
        }
    }
    Ok(())
}
