//! The SIReNs benchmark (Vaez-Ghaemi, Jia and Agrawal): induce a known shift, let each method say what differs, and
//! score that on held-out notes.
//!
//! A [`Benchmark`] runs inducers × methods × trials, with the same draws for every method. `docs/benchmark.md` describes
//! the scores.
//!
//! ```
//! use noteshift_eval::benchmark::Benchmark;
//! use noteshift_induce::{ShiftRule, Feature, Induction};
//! use noteshift_select::MeanDifference;
//!
//! let corpus = noteshift_synth::Ward::new().notes(1000, 0);
//! let sepsis = Induction::new(Feature::equals("condition", "sepsis"), ShiftRule::prevalences(0.9, 0.1)?);
//! let benchmark =
//!     Benchmark::builder().inducer(sepsis.with_sizes(50, 40)?).selector(MeanDifference::new()).trials(3).build()?;
//!
//! let results = benchmark.run(&corpus)?;
//! assert!(results.cells[0].accuracy.is_some_and(|accuracy| accuracy.mean > 0.9));
//! # Ok::<(), noteshift_core::Error>(())
//! ```

mod builder;
mod entrant;
mod journal;
mod known;
mod mmd;
mod offline;
mod oracle;
mod plan;
mod results;
mod run;
mod scores;
mod trial;

use std::path::PathBuf;

use noteshift_core::{Corpus, Encoder, Explainer, Inducer, Judge, Progress, Result};

pub use self::builder::BenchmarkBuilder;
use self::entrant::Entrant;
pub use self::offline::OfflineJudge;
pub use self::plan::Plan;
pub use self::results::{BenchmarkSettings, InducedShift, Mean, MethodScores, Purity, Results};

/// Scores methods on induced shifts. Its calls block, and start no async runtime.
pub struct Benchmark {
    inducers: Vec<Box<dyn Inducer>>,
    entrants: Vec<Entrant>,
    encoder: Box<dyn Encoder>,
    judge: Box<dyn Judge>,
    explainer: Option<Box<dyn Explainer>>,
    progress: Box<dyn Progress>,
    folder: Option<PathBuf>,
    ks: Vec<usize>,
    trials: usize,
    seed: u64,
}

impl Benchmark {
    /// The default of [`BenchmarkBuilder::trials`].
    pub const TRIALS: usize = 20;

    /// Starts from the defaults.
    pub fn builder() -> BenchmarkBuilder {
        BenchmarkBuilder::default()
    }

    /// Makes every draw, so that a shift that `corpus` cannot supply is refused before any long work, and counts the
    /// work that is left. It encodes nothing and asks no language model.
    pub fn plan<'a>(&'a self, corpus: &'a Corpus) -> Result<Plan<'a>> {
        Plan::new(self, corpus)
    }

    /// Makes a [`plan`](Self::plan) and runs it.
    pub fn run(&self, corpus: &Corpus) -> Result<Results> {
        self.plan(corpus)?.run()
    }

    /// Each method with each k that applies to it, in the order of the results.
    fn entries(&self) -> Vec<(&Entrant, Option<usize>)> {
        let ks = |entrant: &Entrant| match entrant {
            Entrant::Selector(_) => self.ks.iter().copied().map(Some).collect(),
            _ => vec![None],
        };
        self.entrants.iter().flat_map(|entrant| ks(entrant).into_iter().map(move |k| (entrant, k))).collect()
    }
}

impl std::fmt::Debug for Benchmark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Benchmark")
            .field("methods", &self.entrants.iter().map(Entrant::name).collect::<Vec<_>>())
            .field("judge", &self.judge.name())
            .field("trials", &self.trials)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
