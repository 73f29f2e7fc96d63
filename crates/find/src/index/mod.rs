//! Where things stand in each note. Most finders are a [`Source`] of mentions, and a name for what many notes mention.
//!
//! A note that has been read takes some twenty times the room of its text. So only a sample of the notes is kept that
//! way, and any other is read again when it is needed. Of all the notes, the index keeps just which ones mention what,
//! and that in the texts' scratch if they have one.

mod entry;
mod postings;
mod read;
mod spelling;
mod tally;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use noteshift_core::{Error, Progress, Result, Silent, Span, Texts, task};
use noteshift_text::Key;
use rayon::prelude::*;

pub(crate) use self::entry::{Entry, Members, Numbers};
pub(crate) use self::postings::{Postings, Wanted};
pub(crate) use self::read::{Read, Source};
pub(crate) use self::spelling::{Uses, commonest, one_line};

const MOST_KEPT: usize = 40_000;
const MOST_KEPT_BYTES: usize = 24 << 20;
/// However long the notes are, topics need some.
const FEWEST_KEPT: usize = 100;
/// One huge note must not shrink the sample.
const LONGEST_COUNTED: usize = 1 << 20;

/// The fewest notes that must share something for it to be a candidate. Rarer things cannot be told from chance, and
/// would only raise the bar for the rest.
pub(crate) fn fewest_notes(texts: &Texts<'_>) -> usize {
    (texts.len() / 125).clamp(4, 10)
}

/// Reads every note for the built-in finders, as a task that can be cancelled, if there are many. They would do so
/// themselves, in silence.
pub fn read_ahead(texts: &Texts<'_>, progress: &dyn Progress) -> Result<()> {
    let index = Index::of(texts);
    if index.keeps_all() || index.postings.get().is_some() {
        return Ok(());
    }
    let postings = task(progress, "Reading every note", 2 * texts.len(), || index.gather(texts, progress))?;
    index.postings.get_or_init(|| postings);
    Ok(())
}

pub(crate) struct Index {
    /// The sample, in an order that knows nothing of the sides.
    shuffled: OnceLock<Vec<usize>>,
    sample: Vec<usize>,
    places: Vec<Option<u32>>,
    kept: Vec<OnceLock<Read>>,
    postings: OnceLock<Postings>,
}

impl Index {
    pub(crate) fn of(texts: &Texts<'_>) -> Arc<Self> {
        texts.shared(|| {
            let notes = texts.len();
            let bytes: usize = (0..notes).map(|row| texts.bytes(row).min(LONGEST_COUNTED)).sum();
            let (most, shuffled) =
                ((MOST_KEPT_BYTES * notes / bytes.max(1)).clamp(FEWEST_KEPT, MOST_KEPT), OnceLock::new());
            let sample = first_of(texts, &shuffled, most, most);
            let (places, kept) = (noteshift_math::places(&sample, notes), vec![OnceLock::new(); sample.len()]);
            Self { shuffled, sample, places, kept, postings: OnceLock::new() }
        })
    }

    /// At most `most` rows of the sample, in order.
    pub(crate) fn smaller_sample(&self, texts: &Texts<'_>, most: usize) -> Vec<usize> {
        first_of(texts, &self.shuffled, self.sample.len(), most.min(self.sample.len()))
    }

    /// The rows that are kept, in order. They have nothing to do with the sides.
    pub(crate) fn sample(&self) -> &[usize] {
        &self.sample
    }

    /// Each row's place in the sample.
    pub(crate) fn places(&self) -> &[Option<u32>] {
        &self.places
    }

    pub(crate) fn keeps_all(&self) -> bool {
        self.sample.len() == self.places.len()
    }

    pub(crate) fn read(&self, texts: &Texts<'_>, row: usize) -> Cow<'_, Read> {
        let read = || Read::new(&texts.read(row));
        self.places[row]
            .map_or_else(|| Cow::Owned(read()), |place| Cow::Borrowed(self.kept[place as usize].get_or_init(read)))
    }

    /// Whether a note that would have to be read again is known not to be among those that have something.
    pub(crate) fn surely_lacks(&self, row: usize, members: impl FnOnce(&Postings) -> Option<&Members>) -> bool {
        self.places[row].is_none() && self.gathered().and_then(members).is_some_and(|members| !members.has(row))
    }

    /// Reads the notes on every core, a run at a time, and hands `take` what `find` gives for each row of the run.
    pub(crate) fn scan<T: Send>(
        &self,
        texts: &Texts<'_>,
        progress: &dyn Progress,
        find: impl Fn(&Read) -> T + Sync,
        mut take: impl FnMut(&[(u32, T)]),
    ) -> Result<()> {
        for run in crate::runs(texts) {
            Error::check_cancelled(progress)?;
            let found: Vec<_> = run.into_par_iter().map(|row| (row as u32, find(&self.read(texts, row)))).collect();
            take(&found);
            progress.advance(found.len() as u64);
        }
        Ok(())
    }

    fn gather(&self, texts: &Texts<'_>, progress: &dyn Progress) -> Result<Postings> {
        Postings::gather(self, texts, Wanted::ALL, fewest_notes(texts), progress)
    }

    /// What all the notes mention and measure.
    pub(crate) fn postings(&self, texts: &Texts<'_>) -> &Postings {
        // Gathering is parallel, so it must not run under the cell's lock.
        self.gathered().unwrap_or_else(|| {
            let postings = self.gather(texts, &Silent).unwrap_or_default();
            self.postings.get_or_init(|| postings)
        })
    }

    /// The same, only if a finder has asked for it already.
    pub(crate) fn gathered(&self) -> Option<&Postings> {
        self.postings.get()
    }
}

/// The `most` rows whose texts have the lowest hashes, in order. `shuffled` keeps the `kept` lowest for the next call.
fn first_of(texts: &Texts<'_>, shuffled: &OnceLock<Vec<usize>>, kept: usize, most: usize) -> Vec<usize> {
    if texts.len() <= most {
        return (0..texts.len()).collect();
    }
    // Hashing is parallel, so it must not run under the cell's lock.
    let shuffled = shuffled.get().unwrap_or_else(|| {
        let mut rows: Vec<_> = (0..texts.len()).into_par_iter().map(|row| (Key::of(&texts.read(row)), row)).collect();
        rows.par_sort_unstable();
        shuffled.get_or_init(|| rows[..kept].iter().map(|&(_, row)| row).collect())
    });
    let mut sample = shuffled[..most].to_vec();
    sample.sort_unstable();
    sample
}

/// Where one note mentions something.
pub(crate) fn spans(texts: &Texts<'_>, row: usize, source: Source, key: Key) -> Vec<Span> {
    let index = Index::of(texts);
    match index.surely_lacks(row, |postings| Some(postings.entry(source, key)?.members())) {
        true => Vec::new(),
        false => index.read(texts, row).spans(source, key).collect(),
    }
}
