//! The selectors' names on the command line.

use noteshift::Selector;
use noteshift::select::{MeanDifference, Probe, Random};
use noteshift::torch::Rationale;

use crate::{EncoderFlags, Outcome};

/// A way to pick representative notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum SelectorName {
    /// The notes furthest along the difference of the sides' mean embeddings
    MeanDiff,
    /// The notes that logistic regression is surest of
    Probe,
    /// The notes that a model trained on the two sides is surest of, cut down to the words that it went by
    RationaleSnippet,
    /// The same, with the text around those words
    RationaleContext,
    /// Any notes of each side
    Random,
}

impl SelectorName {
    /// The selector of this name.
    pub fn build(self, encoder: &EncoderFlags) -> Outcome<Box<dyn Selector>> {
        Ok(match self {
            Self::MeanDiff => Box::new(MeanDifference::new()),
            Self::Probe => Box::new(Probe::new()),
            Self::RationaleSnippet => Box::new(Rationale::snippet(encoder.bert()?)),
            Self::RationaleContext => Box::new(Rationale::context(encoder.bert()?)),
            Self::Random => Box::new(Random::new()),
        })
    }
}
