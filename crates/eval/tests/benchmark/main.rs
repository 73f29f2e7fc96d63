//! The benchmark on synthetic notes, with stand-in methods and judges.

mod language_model;
mod leaks;
mod resume;
mod scores;

use std::sync::{Arc, Mutex};

use noteshift_core::{Account, Corpus, Method, Pool, Progress, Result};
use noteshift_eval::benchmark::{Benchmark, BenchmarkBuilder, MethodScores};
use noteshift_induce::Induction;

fn corpus() -> Corpus {
    noteshift_synth::Ward::new().notes(1500, 0)
}

fn shift(feature: &str, change: &str) -> Induction {
    Induction::new(feature.parse().unwrap(), change.parse().unwrap()).with_sizes(60, 40).unwrap()
}

/// Four trials of a loud shift, with no method yet.
fn sepsis() -> BenchmarkBuilder {
    Benchmark::builder().inducer(shift("condition=sepsis", "0.9v0.1")).trials(4)
}

fn cells(builder: BenchmarkBuilder) -> Vec<MethodScores> {
    builder.build().unwrap().run(&corpus()).unwrap().cells
}

fn accuracy(cell: &MethodScores) -> f64 {
    cell.accuracy.unwrap().mean
}

/// A method from a name and a closure.
struct Named<F>(&'static str, F);

fn method<F: Fn(&Pool<'_>) -> Result<Account> + Send + Sync>(name: &'static str, account: F) -> Named<F> {
    Named(name, account)
}

impl<F: Fn(&Pool<'_>) -> Result<Account> + Send + Sync> Method for Named<F> {
    fn name(&self) -> &str {
        self.0
    }

    fn account(&self, pool: &Pool<'_>, _: u64, _: &dyn Progress) -> Result<Account> {
        self.1(pool)
    }
}

/// Scores a note by whether it has `word`.
fn looks_for(word: &'static str, weight: f64) -> Account {
    Account::new()
        .with_scorer(move |texts, _| Ok(texts.iter().map(|text| weight * f64::from(text.contains(word))).collect()))
}

/// A list that stages can add to.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn push(&self, line: impl Into<String>) {
        self.0.lock().unwrap().push(line.into());
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl Progress for Log {
    fn warn(&self, message: &str) {
        self.push(message);
    }
}
