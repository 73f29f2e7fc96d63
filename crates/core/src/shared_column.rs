//! A column that need not be in memory.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::{Candidate, Column, Scratch, Tape};

/// A [`Column`] that clones share, in memory or in a [`Scratch`]. Its totals are known without reading it.
#[derive(Clone)]
pub struct SharedColumn(Arc<Shared>);

struct Shared {
    kept: Kept,
    moments: [f64; 2],
    fewest_rows: Option<usize>,
}

enum Kept {
    Held(Column),
    Aside(Box<(Tape<u32>, Tape<f32>)>),
}

impl Kept {
    fn read(&self) -> Cow<'_, Column> {
        match self {
            Self::Held(column) => Cow::Borrowed(column),
            Self::Aside(tapes) => Cow::Owned(Column { rows: tapes.0.read().into(), values: tapes.1.read().into() }),
        }
    }
}

impl SharedColumn {
    /// A column, in `scratch` if it is long and that takes it.
    pub fn new(column: Column, scratch: Option<&Arc<dyn Scratch>>) -> Self {
        Self::of_tapes(Tape::of(column.rows, scratch), Tape::of(column.values, scratch))
    }

    /// A column of ones in the given rows, which must ascend.
    pub fn ones(rows: Tape<u32>) -> Self {
        Self::of_tapes(rows.shrunk(), Tape::default())
    }

    fn of_tapes(rows: Tape<u32>, values: Tape<f32>) -> Self {
        let kept = match rows.is_in_memory() && values.is_in_memory() {
            true => Kept::Held(Column { rows: rows.into_vec(), values: values.into_vec() }),
            false => Kept::Aside((rows, values).into()),
        };
        let column = kept.read();
        let (moments, fewest_rows) = (column.moments(), column.fewest_rows());
        Self(Shared { kept, moments, fewest_rows }.into())
    }

    /// The column, for a while.
    #[inline]
    pub fn read(&self) -> Cow<'_, Column> {
        self.0.kept.read()
    }

    /// How many rows are not 0.
    pub fn count(&self) -> usize {
        match &self.0.kept {
            Kept::Held(column) => column.rows.len(),
            Kept::Aside(tapes) => tapes.0.count(),
        }
    }

    /// The sum of the values, and that of their squares.
    pub fn moments(&self) -> [f64; 2] {
        self.0.moments
    }

    /// Whether the two are clones of one column.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether the rows ascend and are below `len`, and the values are finite.
    pub(crate) fn fits(&self, len: usize) -> bool {
        self.0.fewest_rows.is_some_and(|fewest| fewest <= len)
    }
}

impl From<Column> for SharedColumn {
    fn from(column: Column) -> Self {
        Self::new(column, None)
    }
}

impl From<&Candidate> for SharedColumn {
    fn from(candidate: &Candidate) -> Self {
        candidate.column().clone()
    }
}

impl fmt::Debug for SharedColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SharedColumn({} rows)", self.count())
    }
}
