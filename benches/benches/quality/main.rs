//! How often verdicts and findings are right, on real notes with induced shifts and with none.

mod adjusted;
mod corpora;
mod false_alarms;
mod induced;
mod linear_mmd;
mod planted;
mod reader;
mod replaced;
mod segments;

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Parser, ValueEnum};
use noteshift::io::Store;
use noteshift::{Encoder, EncoderSpec, Pipeline, Precision, Silent};
use noteshift_benches::Outcome;

#[derive(Parser)]
struct Flags {
    /// What to measure
    study: Study,
    /// Draws for each cell of `induced`, `replaced`, `planted`, `adjusted` or `segments` [default: 10] or `linear-mmd` [50], or splits for each row of `false-alarms` [500]
    #[arg(long)]
    draws: Option<usize>,
    /// Run only the cells or rows whose names contain this
    #[arg(long, default_value = "")]
    only: String,
    /// The seed of the draws
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// A model's name or folder, or `lexical`. A model's embeddings are kept in the command's store
    #[arg(long, default_value = EncoderSpec::BEST)]
    encoder: String,
    /// auto, f32 or bf16
    #[arg(long, default_value_t)]
    precision: Precision,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Study {
    /// Accuracy and power on shifts induced in VAERS and MTSamples
    Induced,
    /// The size and the number of findings when a share of B is replaced by one kind of note
    Replaced,
    /// Whether a change planted in ACI-Bench is named first
    Planted,
    /// What is left of an induced shift when its column is adjusted for
    Adjusted,
    /// Whether a change is placed in one segment, in all, or in their mix
    Segments,
    /// How often random splits are called shifted
    FalseAlarms,
    /// The power of MMD with the exact kernel and with random features
    LinearMmd,
}

fn main() -> Outcome {
    run(&Flags::parse())
}

fn run(flags: &Flags) -> Outcome {
    let data =
        PathBuf::from(std::env::var_os("NOTESHIFT_DATA").ok_or("set NOTESHIFT_DATA to the folder of test data")?);
    let mut spec = EncoderSpec::new(&flags.encoder);
    spec.precision = flags.precision;
    let encoder: Arc<dyn Encoder> = match Store::usual_folder().filter(|_| spec.is_worth_storing()) {
        Some(folder) => Arc::new(Store::open(folder)?.wrap(spec.build(&Silent)?)),
        None => spec.build(&Silent)?.into(),
    };
    let builder = || Pipeline::builder().encoder(Arc::clone(&encoder));
    let pipeline = builder().build()?;
    match flags.study {
        Study::Induced => induced::run(&pipeline, &*encoder, &data, flags.draws.unwrap_or(10), &flags.only, flags.seed),
        Study::Replaced => replaced::run(&pipeline, &data, flags.draws.unwrap_or(10), &flags.only, flags.seed),
        Study::Planted => planted::run(&pipeline, &data, flags.draws.unwrap_or(10), &flags.only, flags.seed),
        Study::Adjusted => adjusted::run(builder, &data, flags.draws.unwrap_or(10), &flags.only, flags.seed),
        Study::Segments => segments::run(builder, &data, flags.draws.unwrap_or(10), &flags.only, flags.seed),
        Study::FalseAlarms => false_alarms::run(&pipeline, &data, flags.draws.unwrap_or(500), &flags.only, flags.seed),
        Study::LinearMmd => linear_mmd::run(&*encoder, &data, flags.draws.unwrap_or(50), flags.seed),
    }
}
