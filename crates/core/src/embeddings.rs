//! One vector for each note.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, Axis};

use crate::memo::Memo;
use crate::{Error, Result};

/// A row of finite numbers for each text, and whether the encoder had to leave out part of that text.
#[derive(Clone, PartialEq)]
pub struct Embeddings {
    rows: Array2<f32>,
    truncated: Vec<bool>,
    shared: Memo,
}

impl Embeddings {
    /// Takes one row for each text. NaN and infinity are refused.
    pub fn new(rows: Array2<f32>) -> Result<Self> {
        if let Some(row) = rows.outer_iter().position(|row| !row.fold(true, |all, x| all & x.is_finite())) {
            return Err(Error::non_finite(None, row + 1));
        }
        let truncated = vec![false; rows.nrows()];
        let rows = if rows.is_standard_layout() { rows } else { rows.as_standard_layout().into_owned() };
        Ok(Self { rows, truncated, shared: Memo::default() })
    }

    /// Marks the rows whose text was not read to its end.
    pub fn with_truncated(mut self, truncated: Vec<bool>) -> Result<Self> {
        Error::check_shape("truncation flags", self.len(), truncated.len())?;
        self.truncated = truncated;
        Ok(self)
    }

    /// The vectors, in row-major order.
    pub fn view(&self) -> ArrayView2<'_, f32> {
        self.rows.view()
    }

    /// For each row, whether its text was cut short.
    pub fn truncated(&self) -> &[bool] {
        &self.truncated
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.nrows()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length of each vector.
    pub fn width(&self) -> usize {
        self.rows.ncols()
    }

    /// The given rows, in the given order.
    ///
    /// # Panics
    /// If a row is out of range.
    pub fn select(&self, rows: &[usize]) -> Self {
        let truncated = rows.iter().map(|&row| self.truncated[row]).collect();
        Self { rows: self.rows.select(Axis(0), rows), truncated, shared: Memo::default() }
    }

    /// These rows, then `other`'s.
    pub fn concat(mut self, other: &Self) -> Result<Self> {
        Error::check_shape("numbers in each embedding", self.width(), other.width())?;
        self.rows.append(Axis(0), other.view()).map_err(Error::stage)?;
        self.truncated.extend(&other.truncated);
        Ok(Self { shared: Memo::default(), ..self })
    }

    /// The one value of type `T` that belongs to these vectors, as [`Texts::shared`](crate::Texts::shared) has for texts.
    pub fn shared<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        self.shared.get_or_make(make)
    }
}

impl fmt::Debug for Embeddings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Embeddings({} × {})", self.len(), self.width())
    }
}
