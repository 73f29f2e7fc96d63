//! A value for each note, where most are 0.

/// The non-zero values of one property, by row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    rows: Vec<u32>,
    values: Vec<f32>,
}

impl Column {
    /// The non-zero entries of a value for every row.
    pub fn from_dense(values: impl IntoIterator<Item = f32>) -> Self {
        let mut column = Self::default();
        values.into_iter().enumerate().for_each(|(row, value)| column.push(row, value));
        column
    }

    /// A column of ones in the given rows, which must ascend.
    pub fn ones(rows: Vec<u32>) -> Self {
        Self { values: vec![1.0; rows.len()], rows }
    }

    /// Sets a row beyond those set so far.
    pub fn push(&mut self, row: usize, value: f32) {
        if value != 0.0 {
            self.rows.push(row as u32);
            self.values.push(value);
        }
    }

    /// The rows that are not 0.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// The values of those rows.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Each row that is not 0, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (usize, f32)> + '_ {
        self.rows.iter().zip(&self.values).map(|(&row, &value)| (row as usize, value))
    }

    /// Whether the rows ascend and are below `len`, and the values are finite.
    pub(crate) fn fits(&self, len: usize) -> bool {
        self.rows.is_sorted_by(|x, y| x < y)
            && self.rows.last().is_none_or(|&last| (last as usize) < len)
            && self.values.iter().all(|value| value.is_finite())
    }

    /// The dot product with a value for every row.
    ///
    /// # Panics
    /// If `dense` lacks one of the rows.
    pub fn dot(&self, dense: &[f32]) -> f32 {
        self.iter().map(|(row, value)| value * dense[row]).sum()
    }

    /// A value for each of `len` rows.
    ///
    /// # Panics
    /// If a row is not below `len`.
    pub fn to_dense(&self, len: usize) -> Vec<f32> {
        let mut dense = vec![0.0; len];
        self.iter().for_each(|(row, value)| dense[row] = value);
        dense
    }
}
