//! Embeddings for other tools.

use std::path::Path;
use std::sync::Arc;

use arrow_array::builder::{Float32Builder, ListBuilder};
use arrow_array::{RecordBatch, StringArray};
use arrow_schema::{DataType, Field, Schema};
use ndarray::Axis;
use noteshift_core::{Embeddings, EncoderInfo};
use parquet::file::properties::WriterProperties;

use crate::Error;
use crate::atomic::{Access, write_with};
use crate::stamp::Stamp;

const VERSION: u64 = 1;
const BATCH_ROWS: usize = 1024;
const ROW_GROUP_BYTES: usize = 64 << 20;

/// Writes a Parquet file with the columns `id` (string) and `embedding` (list of `f32`), in the order given.
///
/// The file's metadata records the format's version and the encoder. Like [`write_atomic`](crate::write_atomic), this
/// writes the whole file or leaves the old one.
pub fn write_embeddings(
    path: impl AsRef<Path>,
    ids: &[&str],
    embeddings: &Embeddings,
    info: &EncoderInfo,
) -> Result<(), Error> {
    let path = path.as_ref();
    if ids.len() != embeddings.len() {
        return Err(Error::IdCount { path: path.into(), ids: ids.len(), rows: embeddings.len() });
    }
    let element = Arc::new(Field::new("element", DataType::Float32, false));
    let schema = Arc::new(Schema::new(vec![
        Field::new("id", DataType::Utf8, false),
        Field::new_list("embedding", element.clone(), false),
    ]));
    let vectors = embeddings.view();
    let batches = ids.chunks(BATCH_ROWS).zip(vectors.axis_chunks_iter(Axis(0), BATCH_ROWS)).map(|(ids, vectors)| {
        let mut lists = ListBuilder::new(Float32Builder::with_capacity(vectors.len())).with_field(element.clone());
        for vector in vectors.outer_iter() {
            lists.values().append_slice(&vector.to_vec());
            lists.append(true);
        }
        RecordBatch::try_new(schema.clone(), vec![Arc::new(StringArray::from(ids.to_vec())), Arc::new(lists.finish())])
    });
    let truncated = embeddings.truncated().iter().filter(|&&truncated| truncated).count();
    let stamp = Stamp::new("embeddings", VERSION, info).with("truncated", truncated);
    let properties = WriterProperties::builder().set_max_row_group_bytes(Some(ROW_GROUP_BYTES));
    write_with(path, Access::Ordinary, |file| stamp.write(file, &schema, properties, batches))
}
