//! From two corpora to one encoded pool.

use std::collections::{HashMap, HashSet};

use noteshift_core::{Corpus, Embeddings, Error, Note, Pool, Result, Side, Tally};

use super::Pipeline;

/// A note that takes part, with its place in the corpus.
struct Kept<'a> {
    side: Side,
    row: usize,
    note: &'a Note,
}

impl Pipeline {
    /// Pools the distinct notes of each side that have any text, with all the rows as its feed.
    pub(crate) fn prepare<'a>(&self, a: &'a Corpus, b: &'a Corpus) -> Result<(Pool<'a>, [Tally; 2])> {
        let (kept_a, mut tally_a) = sift(a, Side::A)?;
        let (kept_b, mut tally_b) = sift(b, Side::B)?;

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
        for (side, tally) in [(Side::A, &mut tally_a), (Side::B, &mut tally_b)] {
            tally.truncated = pool.embeddings().truncated()[pool.rows(side)].iter().filter(|&&cut| cut).count();
        }
        let [a, b] = [a, b].map(|corpus| Vec::from_iter(corpus.notes()));
        Ok((pool.with_feed(noteshift_find::inspect_feed(&a, &b)), [tally_a, tally_b]))
    }

    /// An embedding for each text. `origin` gives a text's side and its row in the caller's corpus, for an error to name.
    pub(crate) fn encode(&self, texts: &[&str], origin: impl Fn(usize) -> (Option<Side>, usize)) -> Result<Embeddings> {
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

fn sift(corpus: &Corpus, side: Side) -> Result<(Vec<Kept<'_>>, Tally)> {
    let with_text = corpus.notes().iter().enumerate().filter(|(_, note)| !note.is_blank());
    let mut seen = HashSet::new();
    let kept: Vec<_> =
        with_text.filter(|(_, note)| seen.insert(note.text())).map(|(row, note)| Kept { side, row, note }).collect();
    if kept.is_empty() {
        return Err(Error::empty_side(side, corpus.name()));
    }
    Ok((kept, Tally::of(corpus)))
}
