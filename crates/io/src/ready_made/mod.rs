//! Embeddings that were made elsewhere.

mod error;

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use ndarray::{Array2, ArrayView2};
use noteshift_core::{Corpus, Embeddings, Encoder, EncoderInfo, Progress, Result, Side};

pub use self::error::ReadyMadeError;
use crate::read::vectors::{self, VectorFile};
use crate::seal::Seal;

/// Two vectors of one text that are further apart than this share of their length differ by more than rounding.
const ROUNDING: f32 = 0.1;

/// An [`Encoder`] that gives the vectors in Parquet files or arrays for the notes that they belong to, and knows no other text.
///
/// Every note that is not blank needs a vector. A text has one vector, which is the first that was read for it.
///
/// ```no_run
/// # use noteshift_core::Side;
/// let (a, b) = (noteshift_io::read("2019.csv")?, noteshift_io::read("2024.parquet")?);
/// let encoder = noteshift_io::ReadyMade::new("embedding")
///     .by_id(Side::A, &a, "2019-shards")?
///     .by_row(Side::B, &b, "2024.parquet")?;
/// # Ok::<(), noteshift_core::Error>(())
/// ```
#[derive(Default)]
pub struct ReadyMade {
    column: String,
    /// Where each text's vector starts in `numbers`.
    starts: HashMap<blake3::Hash, usize>,
    /// For each file that was joined by id, the text that each of its rows was given to.
    owners: HashMap<PathBuf, HashMap<usize, blake3::Hash>>,
    numbers: Vec<f32>,
    width: usize,
    /// The first file that recorded its encoder.
    made_by: Option<(PathBuf, EncoderInfo)>,
    any_unrecorded: bool,
    truncated: u64,
    conflicts: usize,
    /// Many notes are encoded a run at a time.
    has_warned: AtomicBool,
}

impl ReadyMade {
    /// The column of vectors in the files that noteshift writes.
    pub const COLUMN: &str = "embedding";

    /// No vectors yet. They will come from `column`, which holds lists of 32-bit or 64-bit floats.
    pub fn new(column: impl Into<String>) -> Self {
        Self { column: column.into(), ..Self::default() }
    }

    /// Adds the vectors of `corpus` from a Parquet file, or a folder of them, whose column `id` has the notes' ids.
    ///
    /// Rows of other ids are passed over, so the corpus may be a sample of what was embedded. That does not hold for
    /// [row numbers](Corpus::has_row_ids), which join only the embeddings of the same file.
    pub fn by_id(mut self, side: Side, corpus: &Corpus, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut waiting = rows_by_id(side, corpus)?;
        let mut found = vec![false; corpus.len()];
        let files = vectors::files(path)?;
        if files.is_empty() {
            return Err(ReadyMadeError::NoParquetFiles { path: path.into() }.into());
        }
        for path in files {
            let file = self.open(&path)?;
            let place = path.canonicalize().unwrap_or_else(|_| path.clone());
            let mut owners = self.owners.remove(&place).unwrap_or_default();
            let (embedded, mut joined) = (file.digest("texts"), Seal::default());
            let (mut rows_read, mut has_other_ids) = (0, false);
            file.read(&self.column.clone(), true, |id, vector| {
                rows_read += 1;
                let Some((row, copies_left)) = waiting.get_mut(id) else {
                    has_other_ids = true;
                    return Ok(());
                };
                let repeated = || ReadyMadeError::RepeatedEmbedding { path: path.clone(), side, row: *row + 1 };
                *copies_left = copies_left.checked_sub(1).ok_or_else(repeated)?;
                let text = &*corpus.notes()[*row].body().read();
                let owner = blake3::hash(text.as_bytes());
                if *owners.entry(rows_read).or_insert(owner) != owner {
                    return Err(ReadyMadeError::SharedEmbedding { path: path.clone(), side, row: *row + 1 }.into());
                }
                joined.add(text);
                found[*row] |= self.add(side, corpus, *row, &path, vector)?;
                Ok(())
            })?;
            let is_of_other_rows = match embedded {
                _ if has_other_ids => corpus.has_row_ids(),
                embedded => embedded.is_some_and(|embedded| embedded != joined.digest()),
            };
            if is_of_other_rows {
                return Err(ReadyMadeError::OtherRows { path, side }.into());
            }
            self.owners.insert(place, owners);
        }
        check_found(side, corpus, path, |row| found[waiting[corpus.notes()[row].id()].0])?;
        Ok(self)
    }

    /// Adds the vectors of `corpus` from a Parquet file with a row for each note, such as the one that it was read from.
    pub fn by_row(mut self, side: Side, corpus: &Corpus, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = self.open(path)?;
        noteshift_core::Error::check_shape("rows of embeddings", corpus.len(), file.rows())?;
        let mut found = Vec::new();
        file.read(&self.column.clone(), false, |_, vector| {
            found.push(self.add(side, corpus, found.len(), path, vector)?);
            Ok(())
        })?;
        check_found(side, corpus, path, |row| found.get(row) == Some(&true))?;
        Ok(self)
    }

    /// Adds the vectors of `corpus` from an array with a row for each note. A blank note's row is not read.
    pub fn by_array(mut self, side: Side, corpus: &Corpus, vectors: ArrayView2<'_, f32>) -> Result<Self> {
        let name = Path::new("the array");
        noteshift_core::Error::check_shape("rows of embeddings", corpus.len(), vectors.nrows())?;
        self.any_unrecorded = true;
        let add =
            |(row, vector): (usize, ndarray::ArrayView1<'_, f32>)| self.add(side, corpus, row, name, &vector.to_vec());
        let found: Vec<bool> = vectors.outer_iter().enumerate().map(add).collect::<Result<_>>()?;
        check_found(side, corpus, name, |row| found[row])?;
        Ok(self)
    }

    fn open<'a>(&mut self, path: &'a Path) -> Result<VectorFile<'a>> {
        let file = VectorFile::open(path)?;
        self.truncated = self.truncated.saturating_add(file.number("truncated").unwrap_or(0));
        match (file.encoder(), &self.made_by) {
            (None, _) => self.any_unrecorded = true,
            (Some(encoder), None) => self.made_by = Some((path.into(), encoder)),
            (Some(encoder), Some((_, expected))) if encoder == *expected => {}
            (Some(encoder), Some((first, expected))) => {
                let difference = difference(expected, &encoder);
                return Err(
                    ReadyMadeError::MixedEncoders { first: first.clone(), path: path.into(), difference }.into()
                );
            }
        }
        Ok(file)
    }

    /// Tells whether the note in `row` now has a vector.
    fn add(&mut self, side: Side, corpus: &Corpus, row: usize, path: &Path, vector: &[f32]) -> Result<bool> {
        let Some(note) = corpus.notes().get(row).filter(|note| !note.is_blank() && !vector.is_empty()) else {
            return Ok(false);
        };
        if vector.iter().any(|number| !number.is_finite()) {
            return Err(noteshift_core::Error::non_finite(Some(side), row + 1));
        }
        if self.starts.is_empty() {
            self.width = vector.len();
        } else if vector.len() != self.width {
            let (expected, found) = (self.width, vector.len());
            return Err(
                ReadyMadeError::EmbeddingWidth { path: path.into(), side, row: row + 1, expected, found }.into()
            );
        }
        match self.starts.entry(blake3::hash(note.body().read().as_bytes())) {
            Entry::Occupied(start) => self.conflicts += usize::from(differ(vector, &self.numbers[*start.get()..])),
            Entry::Vacant(start) => {
                start.insert(self.numbers.len());
                self.numbers.extend(vector);
            }
        }
        Ok(true)
    }
}

impl Encoder for ReadyMade {
    fn info(&self) -> EncoderInfo {
        match &self.made_by {
            Some((_, encoder)) if !self.any_unrecorded => encoder.clone().with_setting("source", "ready-made"),
            _ => EncoderInfo::new("ready-made").with_setting("column", &self.column).with_setting("width", self.width),
        }
    }

    fn encode(&self, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings> {
        let Self { truncated, conflicts, width, .. } = *self;
        let is_first = !self.has_warned.swap(true, Ordering::Relaxed);
        if is_first && truncated > 0 {
            progress.warn(&format!("{truncated} of the ready-made embeddings were made from only the start of a note"));
        }
        if is_first && conflicts > 0 {
            progress.warn(&format!(
                "{conflicts} notes repeat another's text but not its embedding; the first embedding of each text is used"
            ));
        }
        let mut numbers = Vec::with_capacity(texts.len() * width);
        for (row, text) in texts.iter().enumerate() {
            match self.starts.get(&blake3::hash(text.as_bytes())) {
                Some(&start) => numbers.extend(&self.numbers[start..start + width]),
                None if text.trim().is_empty() => numbers.resize(numbers.len() + width, 0.0),
                None => return Err(ReadyMadeError::UnknownText { row: row + 1 }.into()),
            }
        }
        Embeddings::new(Array2::from_shape_vec((texts.len(), width), numbers).map_err(noteshift_core::Error::stage)?)
    }
}

impl fmt::Debug for ReadyMade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ReadyMade({} × {})", self.starts.len(), self.width)
    }
}

/// For each id, its first row and how many rows have it.
fn rows_by_id(side: Side, corpus: &Corpus) -> Result<HashMap<&str, (usize, usize)>, ReadyMadeError> {
    let mut rows = HashMap::new();
    for (row, note) in corpus.notes().iter().enumerate() {
        let (first, copies) = rows.entry(note.id()).or_insert((row, 0));
        *copies += 1;
        if corpus.notes()[*first].body() != note.body() {
            return Err(ReadyMadeError::RepeatedId { side, first_row: *first + 1, row: row + 1 });
        }
    }
    Ok(rows)
}

fn check_found(side: Side, corpus: &Corpus, path: &Path, found: impl Fn(usize) -> bool) -> Result<(), ReadyMadeError> {
    let mut missing = (0..corpus.len()).filter(|&row| !corpus.notes()[row].is_blank() && !found(row));
    match missing.next() {
        Some(row) => {
            Err(ReadyMadeError::MissingEmbeddings { path: path.into(), side, count: 1 + missing.count(), row: row + 1 })
        }
        None => Ok(()),
    }
}

fn differ(vector: &[f32], other: &[f32]) -> bool {
    let gap: f32 = vector.iter().zip(other).map(|(x, y)| (x - y).powi(2)).sum();
    gap > ROUNDING.powi(2) * vector.iter().map(|x| x * x).sum::<f32>()
}

fn difference(first: &EncoderInfo, second: &EncoderInfo) -> String {
    if first.name() != second.name() {
        return format!("{:?} and {:?}", first.name(), second.name());
    }
    let [first, second] = [first, second].map(|info| info.settings().collect::<BTreeSet<_>>());
    let names: BTreeSet<_> = first.symmetric_difference(&second).map(|(name, _)| format!("{name:?}")).collect();
    format!("they differ in {}", Vec::from_iter(names).join(", "))
}
