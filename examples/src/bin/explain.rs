//! Tells whether two sets of notes differ, which notes show it, and how.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use noteshift::llm::{ChatClient, SirensExplainer};
use noteshift::report::{self, Html};
use noteshift::select::{MeanDifference, Probe, Random};
use noteshift::{Pipeline, Selector};
use noteshift_examples::{Bars, EncoderFlags, InputFlags, Outcome, check_output, exit, print};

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
    llm: LlmFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum SelectorName {
    MeanDiff,
    Probe,
    Random,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Language model (any key comes from NOTESHIFT_LLM_API_KEY)")]
struct LlmFlags {
    /// An OpenAI-compatible base URL. Representative notes and findings are sent there
    #[arg(long, value_name = "URL")]
    llm_url: Option<String>,
    /// The model's name [default: whatever the server has loaded]
    #[arg(long, value_name = "NAME", requires = "llm_url")]
    llm_model: Option<String>,
    /// The model's context, in tokens
    #[arg(long, value_name = "N", default_value_t = 4096)]
    llm_context: usize,
    /// How long to wait for each reply
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    llm_timeout: u64,
}

impl LlmFlags {
    fn explainer(&self) -> Outcome<Option<SirensExplainer>> {
        let Some(url) = &self.llm_url else { return Ok(None) };
        let client = ChatClient::builder(url, self.llm_model.as_deref().unwrap_or_default())
            .api_key(std::env::var("NOTESHIFT_LLM_API_KEY").unwrap_or_default())
            .timeout(Duration::from_secs(self.llm_timeout))
            .build()?;
        Ok(Some(SirensExplainer::builder(client).context_tokens(self.llm_context).build()?))
    }
}

fn main() -> ExitCode {
    exit(run(&Flags::parse()))
}

fn run(flags: &Flags) -> Outcome {
    if let Some(html) = &flags.html {
        check_output(html, [&flags.a, &flags.b, &flags.score].into_iter().flatten())?;
    }
    let reader = flags.input.reader()?;
    let to_score = flags.score.as_ref().map(|path| reader.read(path)).transpose()?;
    let reader = flags.group.iter().fold(reader, |reader, column| reader.group(column));
    let (a, b) = match (&flags.a, &flags.b) {
        (Some(a), Some(b)) => (reader.read(a)?, reader.read(b)?),
        _ => noteshift::synth::demo(flags.seed),
    };

    let mut shift = pipeline(flags)?.explain(&a, &b)?;
    if let Some(corpus) = &to_score {
        shift = shift.with_scores(corpus);
    }
    print(if flags.json { report::json(&shift) } else { shift.to_string() })?;
    if let Some(html) = &flags.html {
        noteshift::io::write_atomic(html, Html::new().for_sharing(flags.share).render(&shift).as_bytes())?;
    }
    Ok(())
}

fn pipeline(flags: &Flags) -> Outcome<Pipeline> {
    let selector: Box<dyn Selector> = match flags.selector {
        SelectorName::MeanDiff => Box::new(MeanDifference::new()),
        SelectorName::Probe => Box::new(Probe::new()),
        SelectorName::Random => Box::new(Random::new()),
    };
    let mut builder = Pipeline::builder()
        .selector(selector)
        .k(flags.k)
        .most_findings(flags.findings)
        .seed(flags.seed)
        .alpha(flags.alpha)
        .progress(Bars::default());
    if let Some(explainer) = flags.llm.explainer()? {
        builder = builder.explainer(explainer);
    }
    Ok(builder.encoder(flags.encoder.encoder()?).build()?)
}
