//! The result of one call, as it fills from the store and from the encoder.

use std::collections::HashMap;
use std::path::Path;

use ndarray::Array2;
use noteshift_core::Embeddings;

use crate::Error;

/// A hash of a text and an encoder.
pub(super) type Key = [u8; 16];

/// A distinct text, and the first row that has it.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) key: Key,
    pub(super) row: usize,
}

pub(super) struct Rows<'a> {
    folder: &'a Path,
    /// For each row, the first row with the same text. Only those are filled until the end.
    firsts: Vec<usize>,
    missing: HashMap<Key, usize>,
    width: Option<usize>,
    values: Vec<f32>,
    truncated: Vec<bool>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(folder: &'a Path, keys: impl Iterator<Item = Key>) -> Self {
        let mut missing = HashMap::new();
        let firsts: Vec<_> = keys.enumerate().map(|(row, key)| *missing.entry(key).or_insert(row)).collect();
        Self { folder, truncated: vec![false; firsts.len()], firsts, missing, width: None, values: Vec::new() }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.missing.is_empty()
    }

    /// The row that still waits for this key's vector.
    pub(super) fn waiting_for(&self, key: &Key) -> Option<usize> {
        self.missing.get(key).copied()
    }

    pub(super) fn mark_found(&mut self, key: &Key) {
        self.missing.remove(key);
    }

    /// The texts that were not found, in order.
    pub(super) fn missing(&self) -> Vec<Entry> {
        let mut missing: Vec<_> = self.missing.iter().map(|(&key, &row)| Entry { key, row }).collect();
        missing.sort_unstable_by_key(|entry| entry.row);
        missing
    }

    pub(super) fn width(&self) -> usize {
        self.width.unwrap_or(0)
    }

    pub(super) fn get(&self, row: usize) -> (&[f32], bool) {
        (&self.values[row * self.width()..][..self.width()], self.truncated[row])
    }

    pub(super) fn set(
        &mut self,
        row: usize,
        vector: impl ExactSizeIterator<Item = f32>,
        truncated: bool,
    ) -> Result<(), Error> {
        let width = *self.width.get_or_insert_with(|| {
            self.values = vec![0.0; self.firsts.len() * vector.len()];
            vector.len()
        });
        if vector.len() != width {
            return Err(Error::MixedWidths { path: self.folder.into(), expected: width, found: vector.len() });
        }
        self.values[row * width..].iter_mut().zip(vector).for_each(|(slot, value)| *slot = value);
        self.truncated[row] = truncated;
        Ok(())
    }

    pub(super) fn finish(mut self) -> noteshift_core::Result<Embeddings> {
        let width = self.width();
        for (row, &first) in self.firsts.iter().enumerate().filter(|&(row, &first)| first != row) {
            self.values.copy_within(first * width..(first + 1) * width, row * width);
            self.truncated[row] = self.truncated[first];
        }
        let vectors = Array2::from_shape_vec((self.firsts.len(), width), self.values);
        Embeddings::new(vectors.map_err(noteshift_core::Error::stage)?)?.with_truncated(self.truncated)
    }
}
