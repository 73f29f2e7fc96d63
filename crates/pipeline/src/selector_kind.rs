//! The built-in selectors, by name.

use std::fmt;
use std::str::FromStr;

use noteshift_core::{Error, Progress, Result, Selector};
use noteshift_select::{MeanDifference, Probe, Random};

use crate::EncoderSpec;

/// A built-in way to pick representative notes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SelectorKind {
    /// `mean-diff`.
    #[default]
    MeanDifference,
    /// `probe`.
    Probe,
    /// `rationale-snippet`, which needs the feature `torch`.
    RationaleSnippet,
    /// `rationale-context`, which needs it too.
    RationaleContext,
    /// `random`.
    Random,
}

impl SelectorKind {
    /// Every kind.
    pub const ALL: &[Self] =
        &[Self::MeanDifference, Self::Probe, Self::RationaleSnippet, Self::RationaleContext, Self::Random];

    /// The name that flags and results use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::MeanDifference => "mean-diff",
            Self::Probe => "probe",
            Self::RationaleSnippet => "rationale-snippet",
            Self::RationaleContext => "rationale-context",
            Self::Random => "random",
        }
    }

    /// The selector. The rationale selectors train the model that `encoder` names.
    #[cfg_attr(not(feature = "torch"), expect(unused_variables, reason = "only a BERT model is trained"))]
    pub fn build(self, encoder: &EncoderSpec, progress: &dyn Progress) -> Result<Box<dyn Selector>> {
        Ok(match self {
            Self::MeanDifference => Box::new(MeanDifference::new()),
            Self::Probe => Box::new(Probe::new()),
            Self::Random => Box::new(Random::new()),
            #[cfg(feature = "torch")]
            Self::RationaleSnippet => Box::new(noteshift_torch::Rationale::snippet(encoder.bert(progress)?)),
            #[cfg(feature = "torch")]
            Self::RationaleContext => Box::new(noteshift_torch::Rationale::context(encoder.bert(progress)?)),
            #[cfg(not(feature = "torch"))]
            _ => return Err(Error::not_built(format!("the selector {self}"), "torch")),
        })
    }
}

impl fmt::Display for SelectorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for SelectorKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = || Self::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ");
        let found = Self::ALL.iter().copied().find(|kind| kind.name() == name);
        found.ok_or_else(|| Error::setting("selector", format!("must be one of {}", names())))
    }
}
