//! Tells whether two sets of notes differ, which notes show it, and how.

use std::path::PathBuf;

use noteshift::report;
use noteshift::{Encoder, Pipeline};

use crate::bars::Bars;
use crate::flags::{
    EncoderFlags, GroupFlags, InputFlags, LlmFlags, ReadyMadeFlags, ReportFlags, SearchFlags, selectors,
};
use crate::output::{Outcome, print, terminal};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Flags {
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
    #[arg(long, value_name = "NAME", default_value_t, value_parser = selectors())]
    selector: noteshift::SelectorKind,
    /// How many notes represent each side
    #[arg(long, value_name = "N", default_value_t = noteshift::DEFAULT_K)]
    k: usize,
    #[command(flatten)]
    search: SearchFlags,
    /// Also score each note of this file from the listed findings and leads; higher is more like A
    #[arg(long, value_name = "FILE")]
    score: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
    /// What the report calls A and B, in place of their files' names
    #[arg(long, num_args = 2, value_names = ["A", "B"], requires = "html", action = clap::ArgAction::Set)]
    names: Vec<String>,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    groups: GroupFlags,
    #[command(flatten)]
    encoder: EncoderFlags,
    #[command(flatten)]
    ready_made: ReadyMadeFlags,
    #[command(flatten)]
    llm: LlmFlags,
}

pub(crate) fn run(flags: &Flags) -> Outcome {
    flags.report.check([&flags.a, &flags.b, &flags.score].into_iter().flatten().chain(flags.ready_made.paths()))?;
    let reader = flags.input.reader()?;
    let to_score = flags.score.as_ref().map(|path| reader.read(path)).transpose()?;
    let reader = flags.groups.apply(reader);
    let (a, b) = match (&flags.a, &flags.b) {
        (Some(a), Some(b)) => (reader.read(a)?, reader.read(b)?),
        _ => noteshift::synth::demo(flags.search.seed),
    };

    let encoder = match flags.ready_made.read([(&a, flags.a.as_deref()), (&b, flags.b.as_deref())])? {
        Some(ready_made) => Box::new(ready_made),
        None => flags.encoder.encoder()?,
    };
    let mut shift = pipeline(flags, encoder)?.explain(&a, &b)?;
    if let Some(corpus) = &to_score {
        shift = shift.with_scores(corpus);
    }
    print(if flags.report.json { report::json(&shift) } else { terminal().comparison(&shift) })?;
    flags.report.write_html(|html| match &flags.names[..] {
        [a, b] => html.named_comparison(&shift, [a, b]),
        _ => html.comparison(&shift),
    })
}

fn pipeline(flags: &Flags, encoder: Box<dyn Encoder>) -> Outcome<Pipeline> {
    let mut builder =
        flags.search.pipeline().selector(flags.selector.build(&flags.encoder.spec(), &Bars::default())?).k(flags.k);
    if let Some(explainer) = flags.llm.explainer()? {
        builder = builder.explainer(explainer);
    }
    Ok(builder.encoder(encoder).build()?)
}
