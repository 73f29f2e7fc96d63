//! A batch of sequences laid end to end.

use tch::{TchError, Tensor};

/// Token ids with no padding. Neighbours of equal length form a run, which libtorch handles in one call.
#[derive(Default)]
pub(crate) struct Packed {
    ids: Vec<i64>,
    positions: Vec<i64>,
    runs: Vec<Run>,
}

struct Run {
    sequences: i64,
    length: i64,
}

impl Packed {
    pub(crate) fn push(&mut self, sequence: impl IntoIterator<Item = u32>) {
        let start = self.ids.len() as i64;
        self.ids.extend(sequence.into_iter().map(i64::from));
        let length = self.ids.len() as i64 - start;
        self.positions.extend(0..length);
        match self.runs.last_mut() {
            Some(run) if run.length == length => run.sequences += 1,
            _ => self.runs.push(Run { sequences: 1, length }),
        }
    }

    /// Adds a sequence that means nothing, so that the tokens come to a multiple of `step`. Returns its length.
    pub(crate) fn round_up(&mut self, step: usize) -> usize {
        let missing = self.ids.len().next_multiple_of(step) - self.ids.len();
        if missing > 0 {
            self.push(std::iter::repeat_n(0, missing));
            // A model may have fewer positions than that.
            self.positions[self.ids.len() - missing..].fill(0);
        }
        missing
    }

    pub(super) fn ids(&self) -> Result<Tensor, TchError> {
        Tensor::f_from_slice(&self.ids)
    }

    /// Each token's position in its own sequence. With the id of a `padding` token they count from after that id, and
    /// pass over that token, as RoBERTa's do.
    pub(super) fn positions(&self, padding: Option<usize>) -> Result<Tensor, TchError> {
        let Some(padding) = padding.map(|id| id as i64) else { return Tensor::f_from_slice(&self.positions) };
        let mut counted = 0;
        let shifted = self.ids.iter().zip(&self.positions).map(|(&id, &position)| {
            counted = if position == 0 { 0 } else { counted } + i64::from(id != padding);
            if id == padding { padding } else { padding + counted }
        });
        Tensor::f_from_slice(&shifted.collect::<Vec<_>>())
    }

    pub(super) fn lengths(&self) -> Vec<usize> {
        self.runs.iter().flat_map(|run| std::iter::repeat_n(run.length as usize, run.sequences as usize)).collect()
    }

    /// Shows `map` each run of `states` as `[sequences, length, width]`, and joins the results along their first axis.
    pub(crate) fn map_runs(
        &self,
        states: &Tensor,
        map: impl Fn(Tensor) -> Result<Tensor, TchError>,
    ) -> Result<Tensor, TchError> {
        // One split has one gradient, where a slice for each run would each have one as large as `states`.
        let sizes: Vec<i64> = self.runs.iter().map(|run| run.sequences * run.length).collect();
        let parts = states.f_split_with_sizes(sizes, 0)?;
        let results =
            self.runs.iter().zip(parts).map(|(run, part)| map(part.f_reshape([run.sequences, run.length, -1])?));
        match <[Tensor; 1]>::try_from(results.collect::<Result<Vec<_>, _>>()?) {
            Ok([only]) => Ok(only),
            Err(results) => Tensor::f_cat(&results, 0),
        }
    }
}
