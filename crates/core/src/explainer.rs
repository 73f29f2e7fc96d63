//! The stage that puts a shift into words.

use serde::Serialize;

use crate::{Finding, Quote, Result, Side};

/// Describes how two sides differ.
///
/// ```
/// use noteshift_core::{Brief, Explainer, Result};
///
/// /// Names the strongest finding alone.
/// struct Headline;
///
/// impl Explainer for Headline {
///     fn name(&self) -> &str {
///         "headline"
///     }
///
///     fn explain(&self, brief: &Brief) -> Result<String> {
///         Ok(match brief.findings().iter().find(|finding| finding.confirmed) {
///             Some(finding) => format!("Set {} has more of: {}.", finding.more_in, finding.label),
///             None => "No single cause stands out.".to_owned(),
///         })
///     }
/// }
/// ```
pub trait Explainer: Send + Sync {
    /// The name that results record, such as a language model's.
    fn name(&self) -> &str;

    /// A short description of the difference.
    fn explain(&self, brief: &Brief) -> Result<String>;

    /// Restates an explanation of `brief` as claims that can be tested on other notes. There are none by default.
    fn claims(&self, _brief: &Brief, _explanation: &str) -> Result<Vec<Claim>> {
        Ok(Vec::new())
    }
}

/// All that an explainer may read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brief {
    a: Vec<Quote>,
    b: Vec<Quote>,
    findings: Vec<Finding>,
    seed: u64,
}

impl Brief {
    /// The passages that represent each side, most telling first.
    pub fn new(a: Vec<Quote>, b: Vec<Quote>) -> Self {
        Self { a, b, ..Self::default() }
    }

    /// Adds findings and leads, strongest first.
    pub fn with_findings(mut self, findings: Vec<Finding>) -> Self {
        self.findings = findings;
        self
    }

    /// Sets the seed for any sampling.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// The passages that represent `side`.
    pub fn passages(&self, side: Side) -> &[Quote] {
        match side {
            Side::A => &self.a,
            Side::B => &self.b,
        }
    }

    /// The findings and leads.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}

/// A testable statement: notes that use any of some phrases are more common on one side.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// The claim in words.
    pub statement: Quote,
    /// The side that should have more such notes.
    pub more_in: Side,
    /// Words and phrases that such a note would use.
    pub phrases: Vec<Quote>,
}

impl Claim {
    /// A claim that `more_in` has more notes with any of `phrases`.
    pub fn new(
        statement: impl Into<Quote>,
        more_in: Side,
        phrases: impl IntoIterator<Item = impl Into<Quote>>,
    ) -> Self {
        Self { statement: statement.into(), more_in, phrases: phrases.into_iter().map(Into::into).collect() }
    }
}
