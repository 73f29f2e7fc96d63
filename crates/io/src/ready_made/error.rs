//! Why embeddings that were made elsewhere do not fit their notes.

use std::path::PathBuf;

use noteshift_core::Side;

/// Why ready-made embeddings do not fit their notes. [`noteshift_core::Error::downcast_ref`] recovers it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum ReadyMadeError {
    /// A folder of embeddings has no Parquet file.
    #[error("the folder {path} has no .parquet files")]
    #[non_exhaustive]
    NoParquetFiles { path: PathBuf },
    /// Some notes have no ready-made embedding. `row` is the first of them, counted from 1.
    #[error(
        "{path} has no embedding for {count} of the notes of side {side}, the first in row {row}; check that every \
         shard is there, that none is null, and that the ids come from the same column as --id"
    )]
    #[non_exhaustive]
    MissingEmbeddings { path: PathBuf, side: Side, count: usize, row: usize },
    /// Notes with different texts share an id, so a join by id cannot tell them apart. Rows count from 1.
    #[error(
        "rows {first_row} and {row} of side {side} have the same id and different texts, so embeddings cannot be \
         joined to them; name a column of unique ids with --id"
    )]
    #[non_exhaustive]
    RepeatedId { side: Side, first_row: usize, row: usize },
    /// A note has more than one ready-made embedding.
    #[error(
        "{path} repeats the id in row {row} of side {side}; remove shards of earlier runs, and keep each side's \
         embeddings apart if their ids overlap"
    )]
    #[non_exhaustive]
    RepeatedEmbedding { path: PathBuf, side: Side, row: usize },
    /// Ids are row numbers, and the embeddings are of another file's rows.
    #[error(
        "the embeddings in {path} were not made from the file of side {side} as it is now, and row numbers cannot join \
         one file's notes to another's embeddings; embed each side's file by itself, or give the notes a column of \
         unique ids and name it with --id"
    )]
    #[non_exhaustive]
    OtherRows { path: PathBuf, side: Side },
    /// One embedding would serve two notes with different texts.
    #[error(
        "the embedding in {path} for row {row} of side {side} is also that of another note with the same id; embed \
         each side's file by itself, or give the notes ids that are unique across both"
    )]
    #[non_exhaustive]
    SharedEmbedding { path: PathBuf, side: Side, row: usize },
    /// Ready-made embeddings differ in length.
    #[error(
        "the embedding for row {row} of side {side}, in {path}, has {found} numbers, and those before it have \
         {expected}; make them all with one encoder"
    )]
    #[non_exhaustive]
    EmbeddingWidth { path: PathBuf, side: Side, row: usize, expected: usize, found: usize },
    /// Two files of embeddings record different encoders.
    #[error(
        "{first} and {path} were made by different encoders ({difference}), which would look like a shift; make them \
         again with the same encoder and settings"
    )]
    #[non_exhaustive]
    MixedEncoders { first: PathBuf, path: PathBuf, difference: String },
    /// Ready-made embeddings were asked for a text that is not among their notes. `row` counts the texts from 1.
    #[error("text {row} is not among the notes that the ready-made embeddings were read for")]
    #[non_exhaustive]
    UnknownText { row: usize },
}

impl From<ReadyMadeError> for noteshift_core::Error {
    fn from(error: ReadyMadeError) -> Self {
        Self::stage(error)
    }
}
