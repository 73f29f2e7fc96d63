//! Our side of the rows of `scripts/compare` that are not whole programs. Each prints its seconds, and then its result.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Parser, Subcommand};
use noteshift::benchmark::Benchmark;
use noteshift::detect::{Mmd, Permutations};
use noteshift::induce::{Feature, Induction, ShiftRule};
use noteshift::io::Store;
use noteshift::math::Logistic;
use noteshift::ndarray::Array2;
use noteshift::select::MeanDifference;
use noteshift::{Corpus, Detector, Embeddings, Lexical, Note, Pool, Silent};
use noteshift_benches::{Outcome, print};

#[derive(Parser)]
struct Flags {
    #[command(subcommand)]
    row: Option<Row>,
    /// Passed by `cargo bench`
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

/// A matrix is a file of little-endian f32, whose first half of rows is side A.
#[derive(Subcommand)]
enum Row {
    /// The permutation test; its result is MMD²
    Mmd { matrix: PathBuf, width: usize, permutations: usize },
    /// Logistic regression; its result is the intercept and the weights
    Probe { matrix: PathBuf, width: usize },
    /// One trial of mean difference, averaged over this many
    Trial { notes: PathBuf, trials: usize },
}

fn main() -> Outcome {
    match Flags::parse().row {
        Some(Row::Mmd { matrix, width, permutations }) => mmd(&matrix, width, permutations),
        Some(Row::Probe { matrix, width }) => probe(&matrix, width),
        Some(Row::Trial { notes, trials }) => trial(&notes, trials),
        None => print("scripts/compare runs this benchmark."),
    }
}

fn mmd(path: &Path, width: usize, permutations: usize) -> Outcome {
    let rows = matrix(path, width)?;
    let notes: Vec<Note> = (0..rows.nrows()).map(|row| Note::new(row.to_string(), format!("note {row}"))).collect();
    let (a, b) = notes.split_at(notes.len() / 2);
    let pool = Pool::new(a, b, Embeddings::new(rows)?)?;
    let test = Mmd::new().with_permutations(Permutations::new(permutations)?);
    let (seconds, detection) = timed(|| test.detect(&pool, 0, &Silent))?;
    print(format_args!("{seconds} {}", detection.statistics[0].value))
}

fn probe(path: &Path, width: usize) -> Outcome {
    let rows = matrix(path, width)?;
    let in_a: Vec<bool> = (0..rows.nrows()).map(|row| row < rows.nrows() / 2).collect();
    let (seconds, model) = timed(|| Logistic::fit(rows.view(), &in_a, 1.0))?;
    let weights: Vec<String> = model.weights().iter().map(f32::to_string).collect();
    print(format_args!("{seconds} {} {}", model.intercept(), weights.join(" ")))
}

fn trial(path: &Path, trials: usize) -> Outcome {
    let notes = noteshift::io::read(path)?;
    // A trial's cost does not depend on what the feature means.
    let with_feature = |(note, odd): (&Note, &str)| note.clone().with_attribute("odd", odd);
    let corpus: Corpus = notes.notes().iter().zip(["1", "0"].into_iter().cycle()).map(with_feature).collect();
    let store = tempfile::tempdir()?;
    let benchmark = Benchmark::builder()
        .inducer(Induction::new(Feature::equals("odd", "1"), ShiftRule::prevalences(0.6, 0.4)?))
        .selector(MeanDifference::new())
        .encoder(Store::open(&store)?.wrap(Lexical::new()))
        .trials(trials)
        .build()?;
    benchmark.run(&corpus)?;
    print(timed(|| benchmark.run(&corpus))?.0 / trials as f64)
}

/// The best of three runs.
fn timed<T>(work: impl Fn() -> noteshift::Result<T>) -> Outcome<(f64, T)> {
    let once = || {
        let start = Instant::now();
        work().map(|result| (start.elapsed().as_secs_f64(), result))
    };
    let (seconds, result) = once()?;
    Ok((seconds.min(once()?.0).min(once()?.0), result))
}

fn matrix(path: &Path, width: usize) -> Outcome<Array2<f32>> {
    let numbers: Vec<f32> = std::fs::read(path)?.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    Ok(Array2::from_shape_vec((numbers.len() / width.max(1), width), numbers)?)
}
