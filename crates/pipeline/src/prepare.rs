//! From two corpora to one encoded pool.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use noteshift_core::ndarray::Array2;
use noteshift_core::{Corpus, Embeddings, Error, Note, Pool, Progress, Relay, Result, Side, Texts, task};
use noteshift_math::Projection;

use crate::Pipeline;

/// With more distinct texts than this, they are encoded in batches, and only the main directions of each vector are kept.
const MOST_KEPT_WHOLE: usize = 50_000;
const DIRECTIONS: usize = 128;
const BATCH: usize = 8192;
/// The encoder gets about this much text at once, at most.
const RUN_BYTES: usize = 32 << 20;

/// Two corpora that are to be compared. If no column says whose the notes are, those that were copied forward are
/// [tied into groups](noteshift_text::tie_sides) across both.
#[derive(Clone, Debug)]
pub struct Sides<'a>(Vec<Cow<'a, Corpus>>);

impl<'a> Sides<'a> {
    /// Takes A and B.
    pub fn new(a: &'a Corpus, b: &'a Corpus) -> Self {
        Self(noteshift_text::tie_sides(a, b))
    }

    /// One side's notes, in their groups.
    pub fn corpus(&self, side: Side) -> &Corpus {
        &self.0[usize::from(side == Side::B)]
    }
}

/// A note that takes part, with its place in the corpus.
struct Kept<'a> {
    side: Side,
    row: usize,
    note: &'a Note,
}

impl Pipeline {
    /// Encodes and pools the distinct notes of each side that have any text, with all the rows as the pool's feed, and
    /// with strata if there are columns to adjust for.
    ///
    /// Of more than 50,000 texts, the pool has each embedding along its 128 main directions.
    pub fn prepare<'a>(&self, sides: &'a Sides<'_>) -> Result<Pool<'a>> {
        let [a, b] = [Side::A, Side::B].map(|side| sides.corpus(side));
        let (kept_a, kept_b) = (sift(a, Side::A)?, sift(b, Side::B)?);
        self.check_columns(a.notes().iter().chain(b.notes()))?;

        // A text on both sides is encoded once, so that not even rounding tells the sides apart.
        let (mut numbers, mut distinct, mut rows) = (HashMap::new(), Vec::new(), Vec::new());
        for kept in kept_a.iter().chain(&kept_b) {
            rows.push(*numbers.entry(kept.note.body()).or_insert_with(|| {
                distinct.push(kept);
                distinct.len() - 1
            }));
        }
        drop(numbers);
        let embeddings = match distinct.len() {
            ..=MOST_KEPT_WHOLE => self.encode_notes(&distinct, &self.progress)?,
            count => task(&self.progress, "Encoding notes", count, || self.encode_shortened(&distinct))?,
        };
        let embeddings = if rows.len() == distinct.len() { embeddings } else { embeddings.select(&rows) };

        let pool = Pool::new(kept_a.iter().map(|kept| kept.note), kept_b.iter().map(|kept| kept.note), embeddings)?;
        let [a, b] = [a, b].map(|corpus| Vec::from_iter(corpus.notes()));
        self.stratify(pool.with_feed(noteshift_find::inspect_feed(&a, &b)))
    }

    /// An embedding for each text. `origin` gives a text's side and its row in the caller's corpus, for an error to name.
    pub fn encode(&self, texts: &[&str], origin: impl Fn(usize) -> (Option<Side>, usize)) -> Result<Embeddings> {
        self.encode_with(texts, origin, &self.progress)
    }

    fn encode_notes(&self, notes: &[&Kept<'_>], progress: &dyn Progress) -> Result<Embeddings> {
        let texts = Texts::of_notes(notes.iter().map(|kept| kept.note));
        let encode = |run: Range<usize>, progress: &dyn Progress| {
            let origin = |text: usize| (Some(notes[run.start + text].side), notes[run.start + text].row);
            texts.with_rows(run.clone(), |texts| self.encode_with(texts, origin, progress))
        };
        let runs = texts.runs(RUN_BYTES);
        if runs.len() <= 1 {
            return encode(0..notes.len(), progress);
        }
        let relayed = |run: &Range<usize>| relay(progress, run.len(), |relay| encode(run.clone(), relay));
        task(progress, "Encoding notes", notes.len(), || {
            runs[1..].iter().try_fold(relayed(&runs[0])?, |earlier, run| earlier.concat(&relayed(run)?))
        })
    }

    fn encode_shortened(&self, notes: &[&Kept<'_>]) -> Result<Embeddings> {
        // Each batch is spread over all the notes, so the first can choose the directions.
        let batches = notes.len().div_ceil(BATCH);
        let rows = |batch: usize| (batch..notes.len()).step_by(batches);
        let encode = |batch: usize| {
            let notes = Vec::from_iter(rows(batch).map(|row| notes[row]));
            relay(&self.progress, notes.len(), |relay| self.encode_notes(&notes, relay))
        };
        let first = encode(0)?;
        let projection = Projection::fit(first.view(), DIRECTIONS, self.settings.seed)?;
        let (mut vectors, mut truncated) = (Array2::zeros((notes.len(), projection.width())), vec![false; notes.len()]);
        for (batch, whole) in [Ok(first)].into_iter().chain((1..batches).map(encode)).enumerate() {
            let whole = whole?;
            for ((row, short), &is_cut) in
                rows(batch).zip(projection.apply(whole.view())?.outer_iter()).zip(whole.truncated())
            {
                vectors.row_mut(row).assign(&short);
                truncated[row] = is_cut;
            }
        }
        Embeddings::new(vectors)?.with_truncated(truncated)
    }

    fn encode_with(
        &self,
        texts: &[&str],
        origin: impl Fn(usize) -> (Option<Side>, usize),
        progress: &dyn Progress,
    ) -> Result<Embeddings> {
        let embeddings = self.encoder.encode(texts, progress).map_err(|error| match error {
            Error::NonFinite { row, .. } if (1..=texts.len()).contains(&row) => {
                let (side, row) = origin(row - 1);
                Error::non_finite(side, row + 1)
            }
            other => other,
        })?;
        Error::check_shape("embeddings from the encoder", texts.len(), embeddings.len())?;
        Ok(embeddings)
    }
}

/// Encodes so many notes as one step of a longer task.
fn relay(
    outer: &dyn Progress,
    notes: usize,
    encode: impl FnOnce(&Relay<'_>) -> Result<Embeddings>,
) -> Result<Embeddings> {
    Error::check_cancelled(outer)?;
    let relay = Relay::new(outer, notes as u64);
    encode(&relay).inspect(|_| relay.complete())
}

fn sift(corpus: &Corpus, side: Side) -> Result<Vec<Kept<'_>>> {
    let with_text = corpus.notes().iter().enumerate().filter(|(_, note)| !note.is_blank());
    let mut seen = HashSet::new();
    let kept: Vec<_> =
        with_text.filter(|(_, note)| seen.insert(note.body())).map(|(row, note)| Kept { side, row, note }).collect();
    if kept.is_empty() {
        return Err(Error::empty_side(side, corpus.name()));
    }
    Ok(kept)
}
