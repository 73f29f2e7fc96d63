//! Reads files of notes, and stores embeddings.
//!
//! | To | Use |
//! |---|---|
//! | Read CSV, TSV, JSON, Parquet, Arrow, Excel, FHIR or a folder | [`read()`], or a [`Reader`] to name columns |
//! | Take notes from a stream, or from memory | [`Reader::read_from`], [`Reader::read_batches`], [`Reader::read_frame`] |
//! | Compare more text than memory holds | [`Reader::with_scratch`] and a [`ScratchFile`] |
//! | Read or write any CSV file a row at a time | [`CsvReader`], [`write_csv`] |
//! | Encode each text only once, across runs | [`Store`] |
//! | Hand vectors to other tools | [`write_embeddings`] |
//! | Embed a file of any size, or a [`Shard`] of it | [`EmbedJob`] |
//! | Use vectors that were made elsewhere, or a function that makes them | [`ReadyMade`], [`TextFunction`] |
//! | Write a file whole or not at all | [`write_atomic`], [`write_public`], [`write_together`], [`check_output`] |
//! | Write results among a user's own files | [`OutputFolder`] |
//!
//! An [`Error`] names the file, the place and the cause, and never quotes a note. `docs/input.md` describes the
//! formats and their limits. Workbooks need the feature `excel`, and Parquet in Brotli the feature `brotli`.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("notes.csv");
//! noteshift_io::write_atomic(&path, b"ID;Patient;Note\n007;p1;No fever.\n")?;
//!
//! let corpus = noteshift_io::Reader::new().with_text_column("note").read(&path)?;
//! let note = &corpus.notes()[0];
//! assert_eq!((note.id(), note.group(), note.text()), ("007", Some("p1"), "No fever."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod atomic;
mod descriptor;
mod draft;
mod embed;
mod error;
mod export;
mod function;
mod guard;
mod lock;
mod markup;
mod output_folder;
mod place;
mod read;
mod ready_made;
mod record_folder;
mod scratch;
mod seal;
mod shard;
mod sheet;
mod stamp;
mod store;

#[doc(hidden)]
pub use access::create_private_folder;
pub use atomic::{check_output, check_writable, write_atomic, write_public, write_together};
pub use draft::discard_drafts;
#[doc(hidden)]
pub use draft::{Draft, Drafts};
pub use embed::{EmbedJob, Embedded};
pub use error::Error;
pub use export::write_embeddings;
pub use function::TextFunction;
#[doc(hidden)]
pub use lock::FolderLock;
pub use output_folder::OutputFolder;
pub use place::{Limit, Place};
pub use read::{CsvReader, Frame, Origin, Reader, read};
pub use ready_made::{ReadyMade, ReadyMadeError};
#[doc(hidden)]
pub use record_folder::{RecordFolder, digest};
pub use scratch::ScratchFile;
pub use shard::Shard;
pub use sheet::{CsvWriter, write_csv};
pub use store::{Store, StoredEncoder};

/// The versions of Arrow whose types appear in this API.
pub use {arrow_array, arrow_schema};
