//! From a vector for each token to one for a window.

use std::fmt;

use tch::{Kind, TchError, Tensor};

use crate::model::Packed;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Pooling {
    /// The mean of all tokens, `[CLS]` and `[SEP]` included.
    Mean,
    Cls,
    Max,
}

impl Pooling {
    /// `[tokens, width]` to `[sequences, width]`, in `f32`, without so many `skipped` tokens at the start of each.
    pub(crate) fn apply(self, states: &Tensor, batch: &Packed, skipped: usize) -> Result<Tensor, TchError> {
        batch.map_runs(&states.f_to_kind(Kind::Float)?, |run| {
            let run = run.f_slice(1, (skipped as i64).min(run.size3()?.1 - 1), None, 1)?;
            match self {
                Self::Mean => run.f_mean_dim(1, false, Kind::Float),
                Self::Cls => run.f_select(1, 0),
                Self::Max => run.f_amax(1, false),
            }
        })
    }
}

impl fmt::Display for Pooling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mean => "mean",
            Self::Cls => "cls",
            Self::Max => "max",
        })
    }
}
