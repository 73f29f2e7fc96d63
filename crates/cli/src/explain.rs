//! Tells whether two sets of notes differ, which notes show it, and how.

use std::path::PathBuf;

use noteshift::io::ScratchFile;
use noteshift::report::{self, Html, Terminal};
use noteshift::trend::DateError;
use noteshift::{Corpus, Encoder, Pipeline, Split};

use crate::flags::{
    ColumnFlags, DateOrderFlags, EncoderFlags, GroupFlags, InputFlags, LlmFlags, ReadyMadeFlags, ReportFlags,
    SearchFlags, selectors,
};
use crate::host::{Forms, Host};
use crate::output::Outcome;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, mut_group("DateOrderFlags", |group| group.requires("split")))]
pub(crate) struct Flags {
    /// The first set: a CSV, Excel, Parquet, Arrow, JSON or FHIR file, a folder, or - for standard input
    #[arg(required_unless_present = "demo")]
    a: Option<PathBuf>,
    /// The second set
    #[arg(required_unless_present_any = ["demo", "split"])]
    b: Option<PathBuf>,
    /// Take both sets from the first file: COL for its two values, COL=X,Y for two of many or two periods, COL=X for the
    /// rest against X, or COL=DATE for before and after
    #[arg(long, value_name = "COL[=…]", conflicts_with_all = ["b", "demo"])]
    split: Option<Split>,
    #[command(flatten)]
    dates: DateOrderFlags,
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
    columns: ColumnFlags,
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

pub(crate) fn run(flags: &Flags, host: &Host) -> Outcome {
    flags.report.check([&flags.a, &flags.b, &flags.score].into_iter().flatten().chain(flags.ready_made.paths()))?;
    let reader = flags.input.reader()?.with_scratch(ScratchFile::new());
    let to_score = flags.score.as_ref().map(|path| host.read(&reader, path)).transpose()?;
    let reader = flags.columns.reader(flags.groups.apply(reader));
    let mut whole = None;
    let (a, b) = match (&flags.a, &flags.b, &flags.split) {
        (Some(a), Some(b), _) => (host.read(&reader, a)?, host.read(&reader, b)?),
        (Some(file), _, Some(by)) => {
            split(flags, by, whole.insert(host.read(&reader.with_attribute(by.column()), file)?))?
        }
        _ => noteshift::synth::demo(flags.search.seed),
    };

    let files = match &whole {
        Some(whole) => [(whole, flags.a.as_deref()); 2],
        None => [(&a, flags.a.as_deref()), (&b, flags.b.as_deref())],
    };
    let encoder = match flags.ready_made.read(files)? {
        Some(ready_made) => Box::new(ready_made),
        None => host.encoder_or(&whole.as_ref().map_or_else(|| vec![&a, &b], |whole| vec![whole]), || {
            flags.encoder.encoder()
        })?,
    };
    let mut shift = pipeline(flags, encoder, host)?.explain(&a, &b)?;
    if let Some(corpus) = &to_score {
        corpus.warnings().iter().for_each(|warning| host.progress.warn(warning));
        shift = shift.with_scores(corpus);
    }
    let page = |html: Html| match &flags.names[..] {
        [a, b] => html.named_comparison(&shift, [a, b]),
        _ => html.comparison(&shift),
    };
    let (summary, json) = (&|terminal: Terminal| terminal.comparison(&shift), &|| report::json(&shift));
    host.show(flags.report.json, Forms { summary, json, page: &|| page(Html::new()) })?;
    flags.report.write_html(page)
}

fn split(flags: &Flags, split: &Split, notes: &Corpus) -> Outcome<(Corpus, Corpus)> {
    flags.dates.order().into_iter().fold(split.clone(), Split::with_date_order).apply(notes).map_err(
        |error| match error.downcast_ref() {
            Some(DateError::AmbiguousOrder { .. } | DateError::MixedOrder { .. }) => {
                format!("{error} (pass --day-first or --month-first)").into()
            }
            _ => error.into(),
        },
    )
}

fn pipeline(flags: &Flags, encoder: Box<dyn Encoder>, host: &Host) -> Outcome<Pipeline> {
    let mut builder =
        flags.search.pipeline(host).selector(flags.selector.build(&flags.encoder.spec(), &host.progress)?).k(flags.k);
    if let Some(explainer) = flags.llm.explainer()? {
        builder = builder.explainer(explainer);
    }
    Ok(flags.columns.pipeline(builder).encoder(encoder).build()?)
}
