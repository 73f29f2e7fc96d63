//! Tells whether two sets of notes differ, which notes show it, and how.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use noteshift::report::{self, Html};
use noteshift::{Encoder, Pipeline};
use noteshift_examples::{
    Bars, EncoderFlags, InputFlags, LlmFlags, Outcome, ReadyMadeFlags, SelectorName, check_output, exit, print,
};

/// Tells whether two sets of notes differ, which notes show it, and how.
#[derive(Parser)]
#[command(name = "explain", version, allow_negative_numbers = true)]
struct Flags {
    /// The first set: a CSV, TSV, JSON Lines, Parquet or Arrow file, or a folder of .txt files
    #[arg(required_unless_present = "demo")]
    a: Option<PathBuf>,
    /// The second set
    #[arg(required_unless_present = "demo")]
    b: Option<PathBuf>,
    /// Run on synthetic notes in place of A and B
    #[arg(long, conflicts_with_all = ["a", "b"])]
    demo: bool,
    /// How to pick the representative notes
    #[arg(long, value_name = "NAME", default_value = "mean-diff")]
    selector: SelectorName,
    /// How many notes represent each side
    #[arg(long, value_name = "N", default_value_t = 5)]
    k: usize,
    /// The most findings and leads to list
    #[arg(long, value_name = "N", default_value_t = 12)]
    findings: usize,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The significance level
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    alpha: f64,
    /// Also score each note of this file from the listed findings and leads; higher is more like A
    #[arg(long, value_name = "FILE")]
    score: Option<PathBuf>,
    /// Print JSON in place of the summary
    #[arg(long)]
    json: bool,
    /// Write a report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Leave note passages and ids out of the report
    #[arg(long, requires = "html")]
    share: bool,
    #[command(flatten)]
    input: InputFlags,
    /// The column that ties notes together, such as the patient
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    #[command(flatten)]
    encoder: EncoderFlags,
    #[command(flatten)]
    ready_made: ReadyMadeFlags,
    #[command(flatten)]
    llm: LlmFlags,
}

fn main() -> ExitCode {
    exit(run(&Flags::parse()))
}

fn run(flags: &Flags) -> Outcome {
    if let Some(html) = &flags.html {
        check_output(html, [&flags.a, &flags.b, &flags.score].into_iter().flatten().chain(flags.ready_made.paths()))?;
    }
    let reader = flags.input.reader()?;
    let to_score = flags.score.as_ref().map(|path| reader.read(path)).transpose()?;
    let reader = flags.group.iter().fold(reader, |reader, column| reader.group(column));
    let (a, b) = match (&flags.a, &flags.b) {
        (Some(a), Some(b)) => (reader.read(a)?, reader.read(b)?),
        _ => noteshift::synth::demo(flags.seed),
    };

    let encoder = match flags.ready_made.read([(&a, flags.a.as_deref()), (&b, flags.b.as_deref())])? {
        Some(ready_made) => Box::new(ready_made),
        None => flags.encoder.encoder()?,
    };
    let mut shift = pipeline(flags, encoder)?.explain(&a, &b)?;
    if let Some(corpus) = &to_score {
        shift = shift.with_scores(corpus);
    }
    print(if flags.json { report::json(&shift) } else { shift.to_string() })?;
    if let Some(html) = &flags.html {
        noteshift::io::write_atomic(html, Html::new().for_sharing(flags.share).render(&shift).as_bytes())?;
    }
    Ok(())
}

fn pipeline(flags: &Flags, encoder: Box<dyn Encoder>) -> Outcome<Pipeline> {
    let mut builder = Pipeline::builder()
        .selector(flags.selector.build(&flags.encoder)?)
        .k(flags.k)
        .most_findings(flags.findings)
        .seed(flags.seed)
        .alpha(flags.alpha)
        .progress(Bars::default());
    if let Some(explainer) = flags.llm.explainer()? {
        builder = builder.explainer(explainer);
    }
    Ok(builder.encoder(encoder).build()?)
}
