//! What every Parquet file that noteshift writes says about itself.

use std::fs::File;
use std::io;

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, Schema};
use noteshift_core::EncoderInfo;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::errors::ParquetError;
use parquet::file::metadata::{KeyValue, ParquetMetaData};
use parquet::file::properties::{EnabledStatistics, WriterPropertiesBuilder};

/// The `noteshift.*` entries of a file's metadata.
pub(crate) struct Stamp(Vec<KeyValue>);

impl Stamp {
    pub(crate) fn new(format: &str, version: u64, encoder: &EncoderInfo) -> Self {
        Self(Vec::new()).with("format", format).with("version", version).with("encoder", serde_json::json!(encoder))
    }

    pub(crate) fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.0.push(KeyValue::new(format!("noteshift.{name}"), value.to_string()));
        self
    }

    /// An entry.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        entry(&self.0, name)
    }

    /// An entry of a file that was written earlier.
    pub(crate) fn read<'a>(metadata: &'a ParquetMetaData, name: &str) -> Option<&'a str> {
        entry(metadata.file_metadata().key_value_metadata()?, name)
    }

    /// Writes a Parquet file that bears this stamp.
    pub(crate) fn write(
        self,
        file: &mut File,
        schema: &Schema,
        properties: WriterPropertiesBuilder,
        batches: impl Iterator<Item = Result<RecordBatch, ArrowError>>,
    ) -> io::Result<()> {
        write_parquet(file, schema, properties, |writer| {
            for batch in batches {
                writer.write(&batch?)?;
            }
            Ok(self)
        })
    }
}

fn entry<'a>(entries: &'a [KeyValue], name: &str) -> Option<&'a str> {
    entries.iter().find(|entry| entry.key.strip_prefix("noteshift.") == Some(name))?.value.as_deref()
}

/// Writes a Parquet file whose stamp is known only once `fill` has written its rows.
pub(crate) fn write_parquet(
    file: &mut File,
    schema: &Schema,
    properties: WriterPropertiesBuilder,
    fill: impl FnOnce(&mut ArrowWriter<&mut File>) -> Result<Stamp, ParquetError>,
) -> io::Result<()> {
    // Vectors and hashes neither repeat nor sort, so dictionaries and statistics would only cost time.
    let properties = properties.set_dictionary_enabled(false).set_statistics_enabled(EnabledStatistics::None);
    let options = ArrowWriterOptions::new().with_properties(properties.build()).with_skip_arrow_metadata(true);
    let write = || {
        let mut writer = ArrowWriter::try_new_with_options(file, schema.clone().into(), options)?;
        for entry in fill(&mut writer)?.0 {
            writer.append_key_value_metadata(entry);
        }
        writer.close().map(drop)
    };
    write().map_err(|error| match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        error => io::Error::other(error),
    })
}
