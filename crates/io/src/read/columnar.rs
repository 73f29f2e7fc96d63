//! Parquet and Arrow IPC. Only the columns that were asked for are decoded.

use std::fs::File;
use std::io::{Read, Seek};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, LargeStringArray, RecordBatch};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, DataType, Field, Schema, TimeUnit};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::basic::Type;
use parquet::errors::ParquetError;

use super::Source;
use super::notes::{Notes, Sink};
use crate::guard::guarded;
use crate::{Error, Limit};

pub(super) const PARQUET: &str = "Parquet";
const ARROW: &str = "Arrow IPC (Feather version 2)";
pub(super) const BATCH_ROWS: usize = 256;

type Batches<'a> = Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + 'a>;

pub(super) fn read_parquet(source: Source<'_>, sink: Sink<'_>) -> Result<(), Error> {
    let Source { path, reader } = source;
    let file = File::open(path).map_err(|cause| Error::read(path, cause))?;
    let damaged = |error| Error::damaged(path, PARQUET, error);
    guarded(path, PARQUET, || {
        let table = open_parquet(file).map_err(damaged)?;
        let notes = start(source, table.schema(), sink)?;
        let mask = ProjectionMask::roots(table.parquet_schema(), notes.layout().used());
        let chunks = table.metadata().row_groups().iter().flat_map(|group| group.columns().iter().enumerate());
        let sizes = chunks.filter(|(leaf, _)| mask.leaf_included(*leaf)).map(|(_, chunk)| {
            // A dictionary keeps a repeated value once, and newer writers record what it expands to.
            chunk.uncompressed_size().max(chunk.unencoded_byte_array_data_bytes().unwrap_or(0))
        });
        if sizes.fold(0, i64::saturating_add).unsigned_abs() > reader.max_bytes() {
            return Err(Error::too_large(path, None, Limit::TotalBytes(reader.max_bytes())));
        }
        let batches = table.with_projection(mask).with_batch_size(BATCH_ROWS).build().map_err(damaged)?;
        collect(source, PARQUET, notes, Box::new(batches))
    })
}

/// Reads the INT96 times of Spark and Hive in microseconds. In nanoseconds, a date after 2262 wraps round to another.
fn open_parquet(file: File) -> Result<ParquetRecordBatchReaderBuilder<File>, ParquetError> {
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

pub(super) fn read_arrow(source: Source<'_>, sink: Sink<'_>) -> Result<(), Error> {
    let path = source.path;
    let mut file = File::open(path).map_err(|cause| Error::read(path, cause))?;
    let damaged = |error| Error::damaged(path, ARROW, error);
    let mut magic = [0; 6];
    file.read_exact(&mut magic).map_err(|_| Error::damaged(path, ARROW, "it is too short"))?;
    let is_stream = match &magic {
        b"ARROW1" => false,
        [0xff, 0xff, 0xff, 0xff, ..] => true,
        _ => return Err(Error::damaged(path, ARROW, "it does not begin as an Arrow file or stream does")),
    };
    let open = |columns| -> Result<(Arc<Schema>, Batches<'_>), ArrowError> {
        (&file).rewind()?;
        Ok(if is_stream {
            let batches = StreamReader::try_new_buffered(&file, columns)?;
            (batches.schema(), Box::new(batches))
        } else {
            let batches = FileReader::try_new_buffered(&file, columns)?;
            (batches.schema(), Box::new(batches))
        })
    };
    guarded(path, ARROW, || {
        let notes = start(source, &open(None).map_err(damaged)?.0, sink)?;
        let (_, batches) = open(Some(notes.layout().used())).map_err(damaged)?;
        collect(source, ARROW, notes, batches)
    })
}

pub(super) fn read_batches(source: Source<'_>, batches: &[RecordBatch], sink: Sink<'_>) -> Result<(), Error> {
    let Some(schema) = batches.first().map(RecordBatch::schema) else { return Ok(()) };
    let notes = start(source, &schema, sink)?;
    let used = notes.layout().used();
    let project = |batch: &RecordBatch| {
        if batch.schema().fields().iter().map(|field| field.name()).ne(schema.fields().iter().map(|field| field.name()))
        {
            return Err(ArrowError::SchemaError("its batches differ in their columns".to_owned()));
        }
        batch.project(&used)
    };
    collect(source, "one Arrow table", notes, Box::new(batches.iter().map(project)))
}

fn start<'a>(source: Source<'a>, schema: &Schema, sink: Sink<'a>) -> Result<Notes<'a>, Error> {
    Notes::new(source, &schema.fields().iter().map(|field| field.name()).collect::<Vec<_>>(), sink)
}

/// `batches` hold the columns that `notes` uses, and no others.
fn collect(source: Source<'_>, format: &'static str, mut notes: Notes<'_>, batches: Batches<'_>) -> Result<(), Error> {
    let path = source.path;
    let used = notes.layout().used();
    for batch in batches {
        let batch = batch.map_err(|error| Error::damaged(path, format, error))?;
        let convert = |index: usize| {
            let column = || batch.schema_ref().field(index).name().clone();
            Cells::of(batch.column(index)).map_err(|found| Error::Value {
                path: path.into(),
                column: column(),
                place: None,
                found,
            })
        };
        let columns = (0..used.len()).map(convert).collect::<Result<Vec<_>, _>>()?;
        for row in 0..batch.num_rows() {
            notes.push(None, |column| columns[used.partition_point(|&earlier| earlier < column)].get(row))?;
        }
    }
    Ok(())
}

/// A column as text. A dictionary is not expanded, since a small one can stand for any amount of text.
struct Cells<'a> {
    column: &'a ArrayRef,
    values: LargeStringArray,
    keys: Option<Vec<usize>>,
}

impl<'a> Cells<'a> {
    fn of(column: &'a ArrayRef) -> Result<Self, &'static str> {
        let dictionary = column.as_any_dictionary_opt().filter(|dictionary| !dictionary.values().is_empty());
        let values = to_text(dictionary.map_or(column, |dictionary| dictionary.values()))?;
        Ok(Self { column, values, keys: dictionary.map(|dictionary| dictionary.normalized_keys()) })
    }

    /// Empty for a null.
    fn get(&self, row: usize) -> &str {
        let value = self.keys.as_ref().map_or(row, |keys| keys[row]);
        if self.column.is_null(row) || self.values.is_null(value) { "" } else { self.values.value(value) }
    }
}

/// The error says what the column holds instead. Arrow's own is dropped, since it may quote a value.
pub(super) fn to_text(cells: &ArrayRef) -> Result<LargeStringArray, &'static str> {
    let options = CastOptions { safe: false, ..CastOptions::default() };
    let cast = |to: &DataType| {
        cast_with_options(cells, to, &options)
            .map_err(|_| "bytes that are not UTF-8, or other values with no text form")
    };
    match cells.data_type() {
        DataType::Dictionary(_, values) => to_text(&cast(values)?),
        // Named zones need a database of them. The instant is the same in UTC.
        DataType::Timestamp(unit, Some(zone)) if &**zone != "+00:00" => {
            to_text(&cast(&DataType::Timestamp(*unit, Some("+00:00".into())))?)
        }
        DataType::Float32 => Ok(floats(cells.as_primitive::<Float32Type>().iter())),
        DataType::Float64 => Ok(floats(cells.as_primitive::<Float64Type>().iter())),
        DataType::FixedSizeBinary(_) => {
            let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
            Ok(cells.as_fixed_size_binary().iter().map(|cell| cell.map(hex)).collect())
        }
        other if other.is_nested() => Err("lists or structures where single values are needed"),
        _ => Ok(cast(&DataType::LargeUtf8)?.as_string().clone()),
    }
}

/// pandas turns a column of integers with a gap into floats with NaN, so 17.0 reads as `17`, and NaN as null.
fn floats<F: Copy + Into<f64> + ToString>(cells: impl Iterator<Item = Option<F>>) -> LargeStringArray {
    cells.map(|cell| cell.filter(|&float| !float.into().is_nan()).map(|float| float.to_string())).collect()
}
