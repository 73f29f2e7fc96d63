//! The built-in methods, by name.

use noteshift_core::{Progress, Result};
use noteshift_eval::benchmark::BenchmarkBuilder;
use noteshift_pipeline::{EncoderSpec, Pipeline, SelectorKind};

/// The methods to score unless others are asked for: all that train no model.
pub const METHODS: [&str; 5] = [
    SelectorKind::Random.name(),
    SelectorKind::MeanDifference.name(),
    SelectorKind::Probe.name(),
    "findings",
    "oracle",
];

/// Adds `findings`, `oracle`, or the [`SelectorKind`] of that name, which may train the model that `encoder` names.
pub fn add_method(
    builder: BenchmarkBuilder,
    name: &str,
    encoder: &EncoderSpec,
    seed: u64,
    progress: &dyn Progress,
) -> Result<BenchmarkBuilder> {
    Ok(match name {
        "oracle" => builder.oracle(),
        "findings" => builder.method(Pipeline::builder().seed(seed).build()?),
        selector => builder.selector(selector.parse::<SelectorKind>()?.build(encoder, progress)?),
    })
}
