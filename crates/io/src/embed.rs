//! From a file of notes to a file of embeddings, a batch at a time.

use std::cell::RefCell;
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::{io, mem, thread};

use noteshift_core::{Embeddings, Encoder, Note, Progress, Relay, Result};

use crate::export::write_parts;
use crate::read::{Found, Input, Receiver};
use crate::seal::Seal;
use crate::{Error, Reader, Shard};

/// A batch ends at either bound. Smaller ones would cost more look-ups in a store, each of which reads its keys.
const BATCH_NOTES: usize = 8192;
const BATCH_TEXT_BYTES: usize = 16 << 20;

/// Embeds a file of notes in memory that does not grow with the file. Standard input, workbooks and
/// notes in pieces are held whole.
///
/// With an encoder behind a [`Store`](crate::Store), a job that was killed carries on where it stopped.
///
/// ```no_run
/// # use noteshift_io::{EmbedJob, Reader, Shard};
/// # fn run(encoder: &dyn noteshift_core::Encoder) -> noteshift_core::Result<()> {
/// let job = EmbedJob::open(Reader::new(), "archive.csv.gz")?;
/// job.write(Shard::new(3, 8)?, encoder, "shards/3.parquet", &noteshift_core::Silent)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct EmbedJob {
    reader: Reader,
    input: Input,
    census: Census,
    warnings: Vec<String>,
}

/// What a first pass finds out about the file.
#[derive(Clone, Debug, Default)]
struct Census {
    notes: usize,
    has_row_ids: bool,
}

impl Receiver for Census {
    fn start(&mut self, columns: Found) {
        self.has_row_ids = columns.id.is_none();
    }

    fn take(&mut self, _: Note) -> Result<(), Error> {
        self.notes += 1;
        Ok(())
    }
}

/// What an [`EmbedJob`] wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Embedded {
    /// The rows written.
    pub notes: usize,
    /// How many of them had no text.
    pub blank: usize,
    /// How many the encoder did not read to their end.
    pub truncated: usize,
}

impl EmbedJob {
    /// The limit on a file's size, unless the reader sets one. It is far above the usual, as no file is held in memory.
    const MOST_BYTES: u64 = 1 << 40;

    /// Reads the file through once, to count its notes and to find any fault before the long work.
    pub fn open(reader: Reader, path: impl AsRef<Path>) -> Result<Self, Error> {
        let (reader, mut census) = (reader.without_groups().or_max_bytes(Self::MOST_BYTES), Census::default());
        let input = Input::open(path.as_ref(), &reader)?;
        let warnings = reader.visit(&input, &mut census)?;
        Ok(Self { reader, input, census, warnings })
    }

    /// The doubts that arose in reading the file, as [`Corpus::warnings`](noteshift_core::Corpus::warnings) has them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The number of notes in the whole file.
    pub fn notes(&self) -> usize {
        self.census.notes
    }

    /// Writes the shard's embeddings to `out`, as [`write_embeddings`](crate::write_embeddings) does.
    pub fn write(
        &self,
        shard: Shard,
        encoder: &dyn Encoder,
        out: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<Embedded> {
        let rows = shard.rows(self.notes());
        let mut counts = Embedded::default();
        progress.start("Encoding notes", rows.len() as u64);
        let written = thread::scope(|scope| {
            // The next batch is read while this one is encoded, and then waits.
            let (sender, batches) = sync_channel(0);
            scope.spawn(move || {
                if let Err(error) = self.send_batches(rows, &sender) {
                    // Nobody listens if the writer failed first, and then its error is the one to report.
                    let _ = sender.send(Err(error));
                }
            });
            let texts = RefCell::new(Seal::default());
            let parts = batches.into_iter().map(|notes| {
                let notes = notes?;
                notes.iter().for_each(|note| texts.borrow_mut().add(note.text()));
                encode(&notes, encoder, progress, &mut counts)
            });
            let digest = || self.census.has_row_ids.then(|| texts.borrow().digest());
            write_parts(out.as_ref(), &encoder.info(), parts, digest)
        });
        progress.finish();
        written.map(|()| counts)
    }

    fn send_batches(&self, rows: Range<usize>, sender: &SyncSender<Result<Vec<Note>, Error>>) -> Result<(), Error> {
        let fault = |cause| Error::read(self.input.path(), io::Error::other(cause));
        let (mut batch, mut bytes, mut row) = (Vec::new(), 0, 0);
        self.reader.visit(&self.input, &mut |note: Note| {
            if rows.contains(&row) {
                bytes += note.text().len();
                batch.push(note);
                if batch.len() == BATCH_NOTES || bytes >= BATCH_TEXT_BYTES || row + 1 == rows.end {
                    bytes = 0;
                    sender.send(Ok(mem::take(&mut batch))).map_err(|_| fault("the work was stopped"))?;
                }
            }
            row += 1;
            Ok(())
        })?;
        if row == self.notes() { Ok(()) } else { Err(fault("it changed while it was being embedded")) }
    }
}

fn encode(
    notes: &[Note],
    encoder: &dyn Encoder,
    progress: &dyn Progress,
    counts: &mut Embedded,
) -> Result<(Vec<String>, Embeddings)> {
    noteshift_core::Error::check_cancelled(progress)?;
    let texts: Vec<_> = notes.iter().map(Note::text).collect();
    let relay = Relay::new(progress, notes.len() as u64);
    let embeddings = encoder.encode(&texts, &relay)?;
    noteshift_core::Error::check_shape("embeddings from the encoder", notes.len(), embeddings.len())?;
    relay.complete();
    counts.notes += notes.len();
    counts.blank += notes.iter().filter(|note| note.is_blank()).count();
    counts.truncated += embeddings.truncated().iter().filter(|&&cut| cut).count();
    Ok((notes.iter().map(|note| note.id().to_owned()).collect(), embeddings))
}
