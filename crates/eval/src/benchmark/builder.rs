//! Choosing a benchmark's stages and settings.

use std::collections::HashSet;
use std::path::PathBuf;

use noteshift_core::{
    DEFAULT_K, DEFAULT_SEED, Encoder, Error, Explainer, Inducer, Judge, Method, Progress, Result, Selector, Silent,
};
use noteshift_text::Lexical;

use super::{Benchmark, Entrant, OfflineJudge};

const MOST_TRIALS: usize = 100_000;

/// Builds a [`Benchmark`]. It needs at least one inducer and one method.
#[derive(Debug)]
#[must_use]
pub struct BenchmarkBuilder(Benchmark);

impl Default for BenchmarkBuilder {
    fn default() -> Self {
        Self(Benchmark {
            inducers: Vec::new(),
            entrants: Vec::new(),
            encoder: Box::new(Lexical::new()),
            judge: Box::new(OfflineJudge::new()),
            explainer: None,
            progress: Box::new(Silent),
            folder: None,
            ks: vec![DEFAULT_K],
            trials: Benchmark::TRIALS,
            seed: DEFAULT_SEED,
        })
    }
}

impl BenchmarkBuilder {
    /// Adds a shift to induce.
    pub fn inducer(mut self, inducer: impl Inducer + 'static) -> Self {
        self.0.inducers.push(Box::new(inducer));
        self
    }

    /// Adds a method that hands over the notes or spans that `selector` picks. It is scored at each k, and for purity.
    pub fn selector(mut self, selector: impl Selector + 'static) -> Self {
        self.0.entrants.push(Entrant::Selector(Box::new(selector)));
        self
    }

    /// Adds any other method.
    pub fn method(mut self, method: impl Method + 'static) -> Self {
        self.0.entrants.push(Entrant::Method(Box::new(method)));
        self
    }

    /// Adds the ceiling, `oracle`. It states the true shift, and hands over a scorer fitted to the feature's true values
    /// in A and B. Like any method, it learns nothing of the held-out notes.
    pub fn oracle(mut self) -> Self {
        self.0.entrants.push(Entrant::Oracle);
        self
    }

    /// The encoder. The default is [`Lexical`], so that nothing is downloaded unasked.
    pub fn encoder(mut self, encoder: impl Encoder + 'static) -> Self {
        self.0.encoder = Box::new(encoder);
        self
    }

    /// The judge. The default is [`OfflineJudge`].
    pub fn judge(mut self, judge: impl Judge + 'static) -> Self {
        self.0.judge = Box::new(judge);
        self
    }

    /// What puts passages into words for a judge that is a language model. Other judges make no use of it.
    pub fn explainer(mut self, explainer: impl Explainer + 'static) -> Self {
        self.0.explainer = Some(Box::new(explainer));
        self
    }

    /// Where to report progress and warnings. The default is nowhere.
    pub fn progress(mut self, progress: impl Progress + 'static) -> Self {
        self.0.progress = Box::new(progress);
        self
    }

    /// Keeps each finished trial in `folder`, and does not repeat those that are there.
    ///
    /// A trial is known by its notes, seed and encoder, and by the names of its method, judge and explainer.
    pub fn resume_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.folder = Some(folder.into());
        self
    }

    /// How many notes a selector picks for each side. Several values make an ablation. The default is 5.
    pub fn ks(mut self, ks: impl IntoIterator<Item = usize>) -> Self {
        self.0.ks = ks.into_iter().collect();
        self
    }

    /// The number of draws of each shift. The default is 20. Fewer trials are the first of more.
    pub fn trials(mut self, trials: usize) -> Self {
        self.0.trials = trials;
        self
    }

    /// The seed of all randomness. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Checks the settings.
    pub fn build(self) -> Result<Benchmark> {
        let mut benchmark = self.0;
        if !(1..=MOST_TRIALS).contains(&benchmark.trials) {
            return Err(Error::setting("trials", format!("must be from 1 to {MOST_TRIALS}, not {}", benchmark.trials)));
        }
        if benchmark.ks.contains(&0) {
            return Err(Error::setting("k", "must be at least 1"));
        }
        let shifts = benchmark.inducers.iter().map(|inducer| format!("{}: {}", inducer.feature(), inducer.shift()));
        check_distinct("shift", shifts)?;
        check_distinct("method", benchmark.entrants.iter().map(|entrant| entrant.name().to_owned()))?;
        check_distinct("k", benchmark.ks.iter().map(usize::to_string))?;

        if !benchmark.judge.is_language_model() {
            benchmark.explainer = None;
        } else if benchmark.explainer.is_none() && benchmark.entrants.iter().any(Entrant::is_selector) {
            return Err(Error::setting("explainer", "is needed for a language model to judge a selector"));
        }
        Ok(benchmark)
    }
}

fn check_distinct(setting: &'static str, values: impl Iterator<Item = String>) -> Result<()> {
    let mut seen = HashSet::new();
    for value in values {
        if let Some(value) = seen.replace(value) {
            return Err(Error::setting(setting, format!("has `{value}` twice")));
        }
    }
    if seen.is_empty() { Err(Error::setting(setting, "needs at least one value")) } else { Ok(()) }
}
