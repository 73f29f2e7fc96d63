//! The time that each selector takes on embeddings of MiniLM's width.

use criterion::{BenchmarkId, Criterion, Throughput};
use noteshift::ndarray::Array2;
use noteshift::select::{MeanDifference, Probe, Random};
use noteshift::{Embeddings, Note, Pool, Selector, Silent};
use rand::RngExt;
use rand_distr::StandardNormal;

const WIDTH: usize = 384;

/// Vectors of about length 1, whose first half is moved a little along every axis.
fn shifted_embeddings(count: usize) -> Embeddings {
    let mut rng = noteshift::math::rng(0, "benchmark");
    let value =
        |(row, _)| (rng.sample::<f32, _>(StandardNormal) + 0.05 * f32::from(row < count / 2)) / (WIDTH as f32).sqrt();
    Embeddings::new(Array2::from_shape_fn((count, WIDTH), value)).expect("the values are finite")
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let selectors: [&dyn Selector; 3] = [&MeanDifference::new(), &Probe::new(), &Random::new()];
    let mut group = criterion.benchmark_group("select");
    for count in [1_000, 10_000, 100_000] {
        let notes: Vec<Note> = (0..count).map(|row| Note::new(row.to_string(), format!("note {row}"))).collect();
        let (a, b) = notes.split_at(count / 2);
        let pool = Pool::new(a, b, shifted_embeddings(count)).expect("both sides have notes");
        group.throughput(Throughput::Elements(count as u64));
        for selector in selectors {
            group.bench_function(BenchmarkId::new(selector.name(), count), |bencher| {
                bencher.iter(|| selector.select(&pool, 5, 0, &Silent).expect("the pool is valid"));
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
