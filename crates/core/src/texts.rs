//! Notes without their sides.

use std::any::Any;
use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::memo::Memo;
use crate::{Markup, Note, Scratch, Text};

/// The texts of some notes, with no sign of their sides, and a place to keep what stages work out from them.
pub struct Texts<'a> {
    rows: Rows<'a>,
    scratch: Option<&'a Arc<dyn Scratch>>,
    shared: Memo,
}

enum Rows<'a> {
    Bare(Vec<&'a str>),
    OfNotes(Vec<&'a Note>, OnceLock<Lent>),
}

type Strs<'a> = Vec<&'a str>;

self_cell::self_cell!(
    /// A cell that named `'a` would keep a pool from standing in for one of a shorter life.
    struct Lent {
        owner: Vec<Text>,
        #[covariant]
        dependent: Strs,
    }
);

impl<'a> Texts<'a> {
    /// Holds the given texts.
    pub fn new(texts: Vec<&'a str>) -> Self {
        Self { rows: Rows::Bare(texts), scratch: None, shared: Memo::default() }
    }

    /// The texts of some notes, with the markup that each arrived in. Read a finding about the feed in these: bare texts
    /// no longer show their markup.
    pub fn of_notes(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let notes = Vec::from_iter(notes);
        let scratch = notes.iter().find_map(|note| note.body().scratch());
        Self { rows: Rows::OfNotes(notes, OnceLock::new()), scratch, shared: Memo::default() }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        match &self.rows {
            Rows::Bare(texts) => texts.len(),
            Rows::OfNotes(notes, _) => notes.len(),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The text of one row, for a while.
    pub fn read(&self, row: usize) -> Cow<'a, str> {
        match &self.rows {
            Rows::Bare(texts) => texts[row].into(),
            Rows::OfNotes(notes, _) => notes[row].body().read(),
        }
    }

    /// Its length in bytes, which takes no reading.
    pub fn bytes(&self, row: usize) -> usize {
        match &self.rows {
            Rows::Bare(texts) => texts[row].len(),
            Rows::OfNotes(notes, _) => notes[row].body().bytes(),
        }
    }

    /// All the texts at once. Those that were [set aside](Note::set_aside) come back into memory for good, which
    /// [`read`](Self::read) avoids.
    pub fn rows(&self) -> &[&str] {
        let lend = |notes: &[&Note]| {
            let texts = notes.iter().map(|note| note.body().clone()).collect();
            Lent::new(texts, |texts| texts.iter().map(Text::lend).collect())
        };
        match &self.rows {
            Rows::Bare(texts) => texts,
            Rows::OfNotes(notes, lent) => lent.get_or_init(|| lend(notes)).borrow_dependent(),
        }
    }

    /// The rows, in runs that each have about so many bytes of text.
    pub fn runs(&self, bytes: usize) -> Vec<Range<usize>> {
        let (mut runs, mut start, mut so_far) = (Vec::new(), 0, 0);
        for row in 0..self.len() {
            so_far += self.bytes(row);
            if so_far >= bytes || row + 1 == self.len() {
                runs.push(start..row + 1);
                (start, so_far) = (row + 1, 0);
            }
        }
        runs
    }

    /// What `work` gives for the texts of some rows, which are in memory only meanwhile.
    pub fn with_rows<T>(&self, rows: Range<usize>, work: impl FnOnce(&[&str]) -> T) -> T {
        let texts = Vec::from_iter(rows.map(|row| self.read(row)));
        work(&Vec::from_iter(texts.iter().map(|text| &**text)))
    }

    /// The markup that a row arrived in, if these are [the texts of notes](Self::of_notes).
    pub fn markup(&self, row: usize) -> Option<Markup> {
        if let Rows::OfNotes(notes, _) = &self.rows { notes.get(row)?.markup() } else { None }
    }

    /// For each row, whether it is not blank and has the text of an earlier one.
    pub fn repeats(&self) -> Vec<bool> {
        let (mut bare, mut bodies) = (HashSet::new(), HashSet::new());
        match &self.rows {
            Rows::Bare(texts) => texts.iter().map(|text| !text.trim().is_empty() && !bare.insert(text)).collect(),
            Rows::OfNotes(notes, _) => notes.iter().map(|own| !own.is_blank() && !bodies.insert(own.body())).collect(),
        }
    }

    /// Where some of the texts were set aside, if any were. What grows with the text belongs there too.
    pub fn scratch(&self) -> Option<&'a Arc<dyn Scratch>> {
        self.scratch
    }

    /// The one value of type `T` that belongs to these texts, made on first use. It lets several finders read the
    /// notes only once. Use a type of your own, whose value depends on the notes alone.
    pub fn shared<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        self.shared.get_or_make(make)
    }
}

impl fmt::Debug for Texts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texts({})", self.len())
    }
}
