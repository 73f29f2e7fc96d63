//! Choosing a pipeline's stages and settings.

use std::sync::Arc;

use noteshift_core::{
    ComparisonSettings, Detector, Encoder, Error, Explainer, Finder, Progress, Result, Selector, Silent,
};
use noteshift_detect::{Combined, Permutations};
use noteshift_find::{Formats, Length, Numbers, Search, Sections, Templates, Terms, Themes, Times, default_finders};
use noteshift_select::MeanDifference;
use noteshift_text::Lexical;

use super::Pipeline;

/// Builds a [`Pipeline`]. Every stage can be swapped for a caller's own.
#[must_use]
pub struct PipelineBuilder {
    encoder: Box<dyn Encoder>,
    detector: Option<Box<dyn Detector>>,
    built_in_finders: Vec<Arc<dyn Finder>>,
    added_finders: Vec<Arc<dyn Finder>>,
    most_findings: usize,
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
            detector: None,
            built_in_finders: default_finders(),
            added_finders: Vec::new(),
            most_findings: 12,
            selector: Box::new(MeanDifference::new()),
            k: 5,
            explainer: None,
            progress: Box::new(Silent),
            seed: 0,
            alpha: 0.05,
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
        self.detector = Some(Box::new(detector));
        self
    }

    /// Adds a finder.
    pub fn finder(mut self, finder: impl Finder + 'static) -> Self {
        self.added_finders.push(Arc::new(finder));
        self
    }

    /// Takes findings only from the added finders. The verdict is not affected.
    pub fn without_built_in_finders(mut self) -> Self {
        self.built_in_finders.clear();
        self
    }

    /// The most findings and leads to list. The default is 12.
    pub fn most_findings(mut self, most: usize) -> Self {
        self.most_findings = most;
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
        let detector = self.detector.unwrap_or_else(|| Box::new(default_detector(permutations, &self.added_finders)));
        let finders = [self.built_in_finders, self.added_finders].concat();

        let mut settings = ComparisonSettings::new(self.seed, self.alpha, self.encoder.info());
        settings.detector = detector.name().to_owned();
        settings.finders = finders.iter().map(|finder| finder.name().to_owned()).collect();
        settings.permutations = permutations.count();
        settings.selector = self.selector.name().to_owned();
        settings.k = self.k;
        Ok(Pipeline {
            encoder: self.encoder,
            detector,
            search: Search::new(self.alpha)?.with_finders(finders).with_most_findings(self.most_findings)?,
            selector: self.selector,
            explainer: self.explainer,
            progress: self.progress,
            settings,
        })
    }
}

fn default_detector(permutations: Permutations, added_finders: &[Arc<dyn Finder>]) -> Combined {
    let structure: Vec<Arc<dyn Finder>> =
        vec![Arc::new(Sections::new()), Arc::new(Templates::new()), Arc::new(Length::new()), Arc::new(Formats::new())];
    let built_in = Combined::new()
        .with_permutations(permutations)
        .with_strongest("terms", vec![Arc::new(Terms::new())])
        .with_strongest("themes", vec![Arc::new(Themes::new())])
        .with_strongest("numbers", vec![Arc::new(Numbers::new()), Arc::new(Times::new())])
        .with_strongest("structure", structure);
    added_finders.iter().fold(built_in, |test, finder| test.with_strongest(finder.name(), vec![finder.clone()]))
}

impl std::fmt::Debug for PipelineBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PipelineBuilder").field("seed", &self.seed).field("alpha", &self.alpha).finish_non_exhaustive()
    }
}
