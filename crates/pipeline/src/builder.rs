//! Choosing a pipeline's stages and settings.

use std::sync::Arc;

use noteshift_core::{
    ComparisonSettings, DEFAULT_K, DEFAULT_SEED, Detector, Encoder, Error, Explainer, Finder, Progress, Result,
    Selector, Silent,
};
use noteshift_detect::Permutations;
use noteshift_find::{Search, default_finders};
use noteshift_select::MeanDifference;
use noteshift_text::Lexical;

use crate::Pipeline;
use crate::detectors::Detectors;

/// Builds a [`Pipeline`]. Every stage can be swapped for a caller's own.
#[must_use]
pub struct PipelineBuilder {
    encoder: Box<dyn Encoder>,
    detectors: Detectors,
    lists_built_in_findings: bool,
    adjusted_for: Vec<String>,
    segmented_by: Option<String>,
    most_findings: Option<usize>,
    selector: Box<dyn Selector>,
    k: usize,
    explainer: Option<Box<dyn Explainer>>,
    progress: Box<dyn Progress>,
    seed: u64,
    alpha: f64,
}

impl Default for PipelineBuilder {
    fn default() -> Self {
        Self {
            encoder: Box::new(Lexical::new()),
            detectors: Detectors::default(),
            lists_built_in_findings: true,
            adjusted_for: Vec::new(),
            segmented_by: None,
            most_findings: None,
            selector: Box::new(MeanDifference::new()),
            k: DEFAULT_K,
            explainer: None,
            progress: Box::new(Silent),
            seed: DEFAULT_SEED,
            alpha: Pipeline::ALPHA,
        }
    }
}

impl PipelineBuilder {
    /// The encoder. The default is [`Lexical`], so that nothing is downloaded unasked.
    pub fn encoder(mut self, encoder: impl Encoder + 'static) -> Self {
        self.encoder = Box::new(encoder);
        self
    }

    /// The test behind the verdict. The default combines MMD with the strongest term, theme, number and feature of
    /// structure, and with the strongest candidate of each added finder.
    pub fn detector(mut self, detector: impl Detector + 'static) -> Self {
        self.detectors.first = Some(Arc::new(detector));
        self
    }

    /// Adds a test beside that one. The notes have shifted if any says so, at an equal share of the significance level.
    pub fn add_detector(mut self, detector: impl Detector + 'static) -> Self {
        self.detectors.added.push(Arc::new(detector));
        self
    }

    /// Adds a finder to the verdict, to the search for findings, and to a trend's search for times of change.
    pub fn finder(mut self, finder: impl Finder + 'static) -> Self {
        self.detectors.added_finders.push(Arc::new(finder));
        self
    }

    /// Takes findings only from the added finders. The verdict is not affected.
    pub fn without_built_in_finders(mut self) -> Self {
        self.lists_built_in_findings = false;
        self
    }

    /// Compares only notes that are alike in this attribute, which may hold categories or numbers. It repeats.
    pub fn adjust(mut self, column: impl Into<String>) -> Self {
        let column = column.into();
        self.adjusted_for.extend((!self.adjusted_for.contains(&column)).then_some(column));
        self
    }

    /// Also compares within each value of this attribute, with one error rate over them all.
    pub fn segment(mut self, column: impl Into<String>) -> Self {
        self.segmented_by = Some(column.into());
        self
    }

    /// The most findings and leads to list. The default is 12, and for a trend one for every two periods, from 12 to 36.
    pub fn most_findings(mut self, most: usize) -> Self {
        self.most_findings = Some(most);
        self
    }

    /// The selector of representative notes. The default is [`MeanDifference`].
    pub fn selector(mut self, selector: impl Selector + 'static) -> Self {
        self.selector = Box::new(selector);
        self
    }

    /// How many notes represent each side. The default is 5.
    pub fn k(mut self, k: usize) -> Self {
        self.k = k;
        self
    }

    /// An explainer to describe a shift. Without one, the explanation is written from the findings.
    ///
    /// It is called only when the notes have shifted. A third of the notes is kept from it, and from the selector whose
    /// picks it reads, so that its claims can be tested on those.
    pub fn explainer(mut self, explainer: impl Explainer + 'static) -> Self {
        self.explainer = Some(Box::new(explainer));
        self
    }

    /// Where to report progress and warnings. The default is nowhere.
    pub fn progress(mut self, progress: impl Progress + 'static) -> Self {
        self.progress = Box::new(progress);
        self
    }

    /// The seed of all randomness. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// The significance level: how often unshifted notes may be called shifted. The default is 0.05.
    pub fn alpha(mut self, alpha: f64) -> Self {
        self.alpha = alpha;
        self
    }

    /// Checks the settings.
    pub fn build(self) -> Result<Pipeline> {
        if self.k == 0 {
            return Err(Error::setting("k", "must be at least 1"));
        }
        let permutations = Permutations::for_alpha(self.alpha)?;
        if !self.adjusted_for.is_empty() || self.segmented_by.is_some() {
            self.detectors.check_strata()?;
        }
        let added_finders = self.detectors.added_finders.clone();
        let finders = [default_finders(), added_finders.clone()].concat();
        let listed = if self.lists_built_in_findings { finders.clone() } else { added_finders };

        let mut settings = ComparisonSettings::new(self.seed, self.alpha, self.encoder.info());
        settings.detector = self.detectors.with(permutations).name().to_owned();
        settings.finders = listed.iter().map(|finder| finder.name().to_owned()).collect();
        settings.permutations = permutations.count();
        settings.selector = self.selector.name().to_owned();
        settings.k = self.k;
        Ok(Pipeline {
            encoder: self.encoder,
            detectors: self.detectors,
            adjusted_for: self.adjusted_for,
            segmented_by: self.segmented_by,
            finders,
            search: Search::new(self.alpha)?
                .with_finders(listed)
                .with_most_findings(self.most_findings.unwrap_or(Search::MOST_FINDINGS))?,
            most_findings: self.most_findings,
            selector: self.selector,
            explainer: self.explainer,
            progress: self.progress,
            settings,
        })
    }
}

impl std::fmt::Debug for PipelineBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PipelineBuilder").field("seed", &self.seed).field("alpha", &self.alpha).finish_non_exhaustive()
    }
}
