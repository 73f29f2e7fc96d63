//! From two corpora to one encoded pool.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use noteshift_core::{Corpus, Embeddings, Error, Note, Pool, Result, Side};

use crate::Pipeline;

/// Two corpora that are to be compared. If no column says whose the notes are, those that were copied forward are
/// [tied into groups](noteshift_text::tie_copies) across both.
#[derive(Clone, Debug)]
pub struct Sides<'a>(Vec<Cow<'a, Corpus>>);

impl<'a> Sides<'a> {
    /// Takes A and B.
    pub fn new(a: &'a Corpus, b: &'a Corpus) -> Self {
        Self(noteshift_text::tie_copies(&[a, b]))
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
    pub fn prepare<'a>(&self, sides: &'a Sides<'_>) -> Result<Pool<'a>> {
        let [a, b] = [Side::A, Side::B].map(|side| sides.corpus(side));
        let (kept_a, kept_b) = (sift(a, Side::A)?, sift(b, Side::B)?);
        self.check_columns(a.notes().iter().chain(b.notes()))?;

        // A text on both sides is encoded once, so that not even rounding tells the sides apart.
        let (mut numbers, mut distinct, mut rows) = (HashMap::new(), Vec::new(), Vec::new());
        for kept in kept_a.iter().chain(&kept_b) {
            rows.push(*numbers.entry(kept.note.text()).or_insert_with(|| {
                distinct.push(kept);
                distinct.len() - 1
            }));
        }
        let texts: Vec<&str> = distinct.iter().map(|kept| kept.note.text()).collect();
        let embeddings = self.encode(&texts, |text| (Some(distinct[text].side), distinct[text].row))?;

        let pool = Pool::new(
            kept_a.iter().map(|kept| kept.note),
            kept_b.iter().map(|kept| kept.note),
            embeddings.select(&rows),
        )?;
        let [a, b] = [a, b].map(|corpus| Vec::from_iter(corpus.notes()));
        self.stratify(pool.with_feed(noteshift_find::inspect_feed(&a, &b)))
    }

    /// An embedding for each text. `origin` gives a text's side and its row in the caller's corpus, for an error to name.
    pub fn encode(&self, texts: &[&str], origin: impl Fn(usize) -> (Option<Side>, usize)) -> Result<Embeddings> {
        let embeddings = self.encoder.encode(texts, &self.progress).map_err(|error| match error {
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

fn sift(corpus: &Corpus, side: Side) -> Result<Vec<Kept<'_>>> {
    let with_text = corpus.notes().iter().enumerate().filter(|(_, note)| !note.is_blank());
    let mut seen = HashSet::new();
    let kept: Vec<_> =
        with_text.filter(|(_, note)| seen.insert(note.text())).map(|(row, note)| Kept { side, row, note }).collect();
    if kept.is_empty() {
        return Err(Error::empty_side(side, corpus.name()));
    }
    Ok(kept)
}
