//! The names of the policies for ambiguous ICD codes on the command line.

use noteshift::gem::{Frequencies, Policy};

/// What to do with a code that has several translations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum PolicyName {
    /// Leave the admission out, as the paper does
    DropAdmission,
    /// Leave the code out
    DropCode,
    /// Take every translation
    KeepAll,
    /// Take the translation that is most frequent in the training data
    MostFrequent,
}

impl PolicyName {
    /// The policy of this name. `frequencies` is called only if it needs them.
    pub(crate) fn build(self, frequencies: impl FnOnce() -> Frequencies) -> Policy {
        match self {
            Self::DropAdmission => Policy::DropAdmission,
            Self::DropCode => Policy::DropCode,
            Self::KeepAll => Policy::KeepAll,
            Self::MostFrequent => Policy::MostFrequent(frequencies()),
        }
    }
}
