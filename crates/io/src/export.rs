//! Embeddings for other tools.

use std::borrow::Borrow;
use std::path::Path;
use std::sync::Arc;

use arrow_array::builder::{Float32Builder, ListBuilder};
use arrow_array::{ArrayRef, RecordBatch, StringArray};
use arrow_schema::{DataType, Field, FieldRef, Schema};
use ndarray::{ArrayView2, Axis};
use noteshift_core::{Embeddings, EncoderInfo};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;

use crate::Error;
use crate::atomic::write_with;
use crate::seal::Seal;
use crate::stamp::{Stamp, write_parquet};

pub(crate) const VERSION: u64 = 1;
/// The entries of the stamp that its digest covers, after the rows.
pub(crate) const SEALED_ENTRIES: [&str; 3] = ["encoder", "truncated", "texts"];
const BATCH_ROWS: usize = 1024;
const ROW_GROUP_BYTES: usize = 16 << 20;

/// Writes a Parquet file with the columns `id` (string) and `embedding` (list of `f32`), in the order given.
///
/// The file's metadata records the format's version, the encoder and a digest. Like [`write_atomic`](crate::write_atomic), this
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
    write_parts(path, info, [(ids.to_vec(), embeddings)].into_iter().map(Ok), || None)
}

/// Writes ids and their embeddings as they come. After an error from `parts` the old file stays.
///
/// `texts` is asked at the end for the digest of the notes, if their ids are only row numbers.
pub(crate) fn write_parts<E: From<Error>>(
    path: &Path,
    info: &EncoderInfo,
    parts: impl Iterator<Item = Result<(Vec<impl AsRef<str>>, impl Borrow<Embeddings>), E>>,
    texts: impl FnOnce() -> Option<String>,
) -> Result<(), E> {
    let element = Arc::new(Field::new("element", DataType::Float32, false));
    let schema = Arc::new(Schema::new(vec![
        Field::new("id", DataType::Utf8, false),
        Field::new_list("embedding", element.clone(), false),
    ]));
    let properties = WriterProperties::builder().set_max_row_group_bytes(Some(ROW_GROUP_BYTES));
    let mut failure = None;
    let written = write_with(path, |file| {
        write_parquet(file, &schema, properties, |writer| {
            let (mut truncated, mut seal) = (0, Seal::default());
            for part in parts {
                let (ids, embeddings) = part.map_err(|error| {
                    failure = Some(error);
                    ParquetError::General("the embeddings stopped".to_owned())
                })?;
                let embeddings: &Embeddings = embeddings.borrow();
                let vectors = embeddings.view();
                ids.iter().zip(vectors.outer_iter()).for_each(|(id, vector)| seal.add_row(id.as_ref(), vector));
                for (ids, vectors) in ids.chunks(BATCH_ROWS).zip(vectors.axis_chunks_iter(Axis(0), BATCH_ROWS)) {
                    let ids = Arc::new(StringArray::from_iter_values(ids));
                    writer.write(&RecordBatch::try_new(schema.clone(), vec![ids, lists(vectors, &element)])?)?;
                }
                truncated += embeddings.truncated().iter().filter(|&&cut| cut).count();
            }
            let stamp = Stamp::new("embeddings", VERSION, info).with("truncated", truncated);
            let stamp = texts().into_iter().fold(stamp, |stamp, digest| stamp.with("texts", digest));
            SEALED_ENTRIES.iter().for_each(|name| seal.add(stamp.get(name).unwrap_or_default()));
            Ok(stamp.with("digest", seal.digest()))
        })
    });
    failure.map_or_else(|| Ok(written?), Err)
}

fn lists(vectors: ArrayView2<'_, f32>, element: &FieldRef) -> ArrayRef {
    let mut lists = ListBuilder::new(Float32Builder::with_capacity(vectors.len())).with_field(element.clone());
    for vector in vectors.outer_iter() {
        lists.values().append_slice(&vector.to_vec());
        lists.append(true);
    }
    Arc::new(lists.finish())
}
