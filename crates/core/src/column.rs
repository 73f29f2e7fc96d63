//! A value for each note, where most are 0.

/// The non-zero values of one property, by row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub(crate) rows: Vec<u32>,
    /// Empty while every value is 1, as it is in most columns.
    pub(crate) values: Vec<f32>,
}

impl Column {
    /// The non-zero entries of a value for every row.
    pub fn from_dense(values: impl IntoIterator<Item = f32>) -> Self {
        values.into_iter().enumerate().collect()
    }

    /// A column of ones in the given rows, which must ascend.
    pub fn ones(rows: Vec<u32>) -> Self {
        Self { rows, values: Vec::new() }
    }

    /// Sets a row beyond those set so far.
    #[inline]
    pub fn push(&mut self, row: usize, value: f32) {
        if value == 0.0 {
            return;
        }
        if value != 1.0 || !self.values.is_empty() {
            self.values.resize(self.rows.len(), 1.0);
            self.values.push(value);
        }
        self.rows.push(row as u32);
    }

    /// The rows that are not 0.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// The values of those rows, or `None` if all of them are 1.
    pub fn values(&self) -> Option<&[f32]> {
        (!self.values.is_empty()).then_some(&self.values)
    }

    #[inline]
    fn value(&self, place: usize) -> f32 {
        self.values.get(place).copied().unwrap_or(1.0)
    }

    /// Each row that is not 0, with its value.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, f32)> + '_ {
        self.rows.iter().enumerate().map(|(place, &row)| (row as usize, self.value(place)))
    }

    /// The number of rows that it must be of. `None` unless its rows ascend and its values are finite.
    pub(crate) fn fewest_rows(&self) -> Option<usize> {
        let ascends = self.rows.windows(2).fold(true, |all, pair| all & (pair[0] < pair[1]));
        let is_sound = ascends && self.values.iter().fold(true, |all, value| all & value.is_finite());
        is_sound.then(|| self.rows.last().map_or(0, |&last| last as usize + 1))
    }

    /// The dot product with a value for every row.
    ///
    /// # Panics
    /// If `dense` lacks one of the rows.
    pub fn dot(&self, dense: &[f32]) -> f32 {
        // A million like terms would drift in f32. Four sums at once do not wait for each other.
        fn sum(rows: &[u32], term: impl Fn(usize, u32) -> f32) -> f32 {
            let ((fours, rest), mut sums) = (rows.as_chunks::<4>(), [0.0f64; 4]);
            for (four, rows) in fours.iter().enumerate() {
                (0..4).for_each(|lane| sums[lane] += f64::from(term(4 * four + lane, rows[lane])));
            }
            let rest = (4 * fours.len()..).zip(rest).map(|(place, &row)| f64::from(term(place, row)));
            rest.chain(sums).sum::<f64>() as f32
        }
        match self.values() {
            Some(values) => sum(&self.rows, |place, row| values[place] * dense[row as usize]),
            None => sum(&self.rows, |_, row| dense[row as usize]),
        }
    }

    /// The sum of the values, and that of their squares.
    pub fn moments(&self) -> [f64; 2] {
        let add = |[sum, squares]: [f64; 2], &value: &f32| [sum + f64::from(value), squares + f64::from(value).powi(2)];
        self.values().map_or([self.rows.len() as f64; 2], |values| values.iter().fold([0.0; 2], add))
    }

    /// The column of some rows alone. `places` gives each of those its new row, in the same order.
    ///
    /// # Panics
    /// If `places` lacks one of the rows.
    pub fn among(&self, places: &[Option<u32>]) -> Self {
        self.iter().filter_map(|(row, value)| Some((places[row]? as usize, value))).collect()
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

/// From rows that ascend, each with its value.
impl FromIterator<(usize, f32)> for Column {
    fn from_iter<I: IntoIterator<Item = (usize, f32)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries.into_iter().map(|(row, value)| (row as u32, value)));
        let (all, mut kept) = (&mut entries[..], 0);
        // Whether a value is 0 is hard to foresee, so each is written and then perhaps written over.
        for place in 0..all.len() {
            let entry = all[place];
            all[kept] = entry;
            kept += usize::from(entry.1 != 0.0);
        }
        let (rows, values) = (all[..kept].iter().map(|entry| entry.0), all[..kept].iter().map(|entry| entry.1));
        let is_ones = values.clone().all(|value| value == 1.0);
        Self { rows: rows.collect(), values: if is_ones { Vec::new() } else { values.collect() } }
    }
}
