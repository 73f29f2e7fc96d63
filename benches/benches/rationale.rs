//! The time that the rationale selector takes to train the default encoder on a few synthetic notes.

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use noteshift::ndarray::Array2;
use noteshift::torch::Rationale;
use noteshift::{Bert, DEFAULT_MODEL, Embeddings, Pool, Selector, Silent};

const NOTES: usize = 32;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let selector = Rationale::context(Bert::pretrained(DEFAULT_MODEL).expect("the default model is available"));
    let (a, b) = noteshift::synth::demo(0);
    // A pool remembers its training, so each run needs a new one. The selector does not read the embeddings.
    let pool = || {
        let embeddings = Embeddings::new(Array2::zeros((NOTES, 1))).expect("zeros are finite");
        Pool::new(&a.notes()[..NOTES / 2], &b.notes()[..NOTES / 2], embeddings).expect("both sides have notes")
    };
    let mut group = criterion.benchmark_group("select");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(NOTES as u64));
    group.bench_function(BenchmarkId::new(selector.name(), NOTES), |bencher| {
        let select = |pool: Pool<'_>| selector.select(&pool, 5, 0, &Silent).expect("the pool is valid");
        bencher.iter_batched(pool, select, BatchSize::PerIteration);
    });
    group.finish();
    criterion.final_summary();
}
