//! What a search returns.

use std::sync::Arc;

use noteshift_core::{Finding, Property, Size};

use crate::score::Scorer;

/// What a [`Search`](crate::Search) found: confirmed findings, the feed first and then the most important; then leads.
#[derive(Clone)]
pub struct Findings {
    pub(crate) list: Vec<Finding>,
    pub(crate) properties: Vec<Arc<dyn Property>>,
    pub(crate) scorer: Scorer,
    pub(crate) size: Size,
}

impl Findings {
    /// The findings and leads.
    pub fn list(&self) -> &[Finding] {
        &self.list
    }

    /// How large the shift is, or how large a shift could have been missed.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The property behind each entry of [`list`](Self::list), which reads it in any note.
    pub fn properties(&self) -> &[Arc<dyn Property>] {
        &self.properties
    }

    /// How much each text is like A: a weighted sum of the listed findings and leads and of what stands under them, and of
    /// nothing else. The average note of the pool scores 0. So does a blank one, unless blank notes are a finding.
    pub fn score(&self, texts: &[&str]) -> Vec<f64> {
        self.scorer.score(texts)
    }
}

impl Default for Findings {
    fn default() -> Self {
        Self { list: Vec::new(), properties: Vec::new(), scorer: Scorer::default(), size: Size::UNKNOWN }
    }
}

impl std::fmt::Debug for Findings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(&self.list).finish()
    }
}
