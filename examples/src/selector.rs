//! The selectors' names on the command line.

use noteshift::Selector;
use noteshift::select::{MeanDifference, Probe, Random};

use crate::{EncoderFlags, Outcome};

/// A way to pick representative notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum SelectorName {
    /// The notes furthest along the difference of the sides' mean embeddings
    MeanDiff,
    /// The notes that logistic regression is surest of
    Probe,
    /// Any notes of each side
    Random,
}

impl SelectorName {
    /// The selector of this name.
    pub fn build(self, _encoder: &EncoderFlags) -> Outcome<Box<dyn Selector>> {
        Ok(match self {
            Self::MeanDiff => Box::new(MeanDifference::new()),
            Self::Probe => Box::new(Probe::new()),
            Self::Random => Box::new(Random::new()),
        })
    }
}
