//! Induces known shifts in a file of notes, and scores how well each method explains them.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use noteshift::benchmark::{self, Benchmark, Shifts};
use noteshift::induce::{Feature, Induction, ShiftRule};
use noteshift::io::OutputFolder;
use noteshift::{Corpus, DEFAULT_K};

use crate::bars::Bars;
use crate::flags::{EncoderFlags, GroupFlags, InputFlags, LlmFlags, selector_names};
use crate::output::{Outcome, print, tell, terminal};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// A CSV, Excel, Parquet, Arrow, JSON or FHIR file, a folder, or - for standard input
    file: PathBuf,
    /// A column of 0/1, yes/no or numbers; COL=VALUE; or COL~VALUE for an item of a ;-separated list. Repeats
    #[arg(long, value_name = "COL", required = true, num_args = 1..)]
    feature: Vec<Feature>,
    /// What to score. Repeats
    #[arg(long, value_name = "NAME", num_args = 1.., value_parser = methods())]
    #[arg(default_values = benchmark::METHODS)]
    method: Vec<String>,
    /// 0.9v0.1, T=3, printed-T=3 or none. Repeats [default: 0.9v0.1 0.6v0.4 0.3v0, or T=0.8 T=1 T=3 T=5]
    #[arg(long, num_args = 1..)]
    shift: Vec<ShiftRule>,
    /// Shift this feature too in every draw, as a distraction. Repeats
    #[arg(long, value_names = ["COL", "SHIFT"], num_args = 2)]
    beside: Vec<String>,
    /// What to call a feature when a language model is told the truth. Repeats
    #[arg(long, value_names = ["COL", "WORDS"], num_args = 2)]
    describe: Vec<String>,
    /// Draws of each shift
    #[arg(long, value_name = "N", default_value_t = Benchmark::TRIALS)]
    trials: usize,
    /// Notes on each side
    #[arg(long, value_name = "N", default_value_t = Induction::SIDE)]
    size: usize,
    /// Notes to hold out [default: 200, or as few as 20 where notes are scarce; 20 for a language model]
    #[arg(long, value_name = "N")]
    held_out: Option<usize>,
    /// How many notes a selector picks for each side. Repeats
    #[arg(long, value_name = "N", num_args = 1.., default_values_t = [DEFAULT_K])]
    k: Vec<usize>,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = noteshift::DEFAULT_SEED)]
    seed: u64,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Write JSON, CSV, Markdown, HTML and plots here, and keep trials and LLM replies so that a killed run resumes
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Check the shifts, state the number of trials and LLM calls, and stop
    #[arg(long, conflicts_with = "json")]
    dry_run: bool,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    groups: GroupFlags,
    #[command(flatten)]
    encoder: EncoderFlags,
    #[command(flatten)]
    llm: LlmFlags,
}

fn methods() -> PossibleValuesParser {
    let others = [
        PossibleValue::new("findings").help("The findings and leads that `explain` lists"),
        PossibleValue::new("oracle").help("The true feature: the ceiling"),
    ];
    PossibleValuesParser::new(selector_names().chain(others))
}

pub(crate) fn run(flags: &Flags) -> Outcome {
    let beside: Vec<(Feature, ShiftRule)> =
        flags.beside.chunks(2).map(|pair| Ok((pair[0].parse()?, pair[1].parse()?))).collect::<Outcome<_>>()?;
    let columns = flags.feature.iter().chain(beside.iter().map(|(feature, _)| feature)).filter_map(Feature::attribute);
    let reader = columns.fold(flags.input.reader()?, |reader, column| reader.with_attribute(column));
    let corpus = flags.groups.apply(reader).read(&flags.file)?;
    corpus.warnings().iter().for_each(|warning| tell(format_args!("warning: {warning}")));

    let open = |folder| OutputFolder::open_beside(folder, benchmark::FILE_NAMES, &[&flags.file]);
    let out = flags.out.as_ref().map(open).transpose()?;
    let benchmark = build(flags, &corpus, beside)?;
    let plan = benchmark.plan(&corpus)?;
    let (left, done, calls) = (plan.trials_left(), plan.trials_done(), plan.llm_calls());
    tell(format_args!("Trials to run: {left}; already done: {done}; LLM calls: {calls}"));
    if calls > 0 && flags.out.is_none() {
        tell("Pass --out DIR to keep the replies, and to resume if this run is stopped");
    }
    if flags.dry_run {
        return Ok(());
    }

    let results = plan.run()?;
    print(if flags.json { benchmark::json(&results) } else { terminal().page(&benchmark::page(&results)) })?;
    let Some(out) = out else { return Ok(()) };
    let mut files = benchmark::files(&results).into_iter();
    out.write(|draft| {
        files.try_for_each(|(name, text)| noteshift::io::write_public(draft.join(name), text.as_bytes()))
    })?;
    tell(format_args!("Wrote the results to {}", out.path().display()));
    Ok(())
}

fn build(flags: &Flags, corpus: &Corpus, beside: Vec<(Feature, ShiftRule)>) -> Outcome<Benchmark> {
    let mut builder =
        Benchmark::builder().trials(flags.trials).ks(flags.k.clone()).seed(flags.seed).progress(Bars::default());
    let llm = flags.llm.explainer_and_judge(flags.out.as_ref().map(|folder| folder.join("replies")).as_deref())?;
    let shifts = Shifts::new(described(flags)?, flags.shift.clone()).with_size(flags.size);
    let shifts = beside.into_iter().fold(shifts, |shifts, (feature, change)| shifts.with_distraction(feature, change));
    let mut shifts = flags.held_out.into_iter().fold(shifts, Shifts::with_held_out);
    if let Some((explainer, judge)) = llm {
        builder = builder.explainer(explainer).judge(judge);
        shifts = shifts.for_language_model();
    }
    if let Some(folder) = &flags.out {
        builder = builder.resume_in(folder.join("trials"));
    }
    for induction in shifts.inductions(corpus)? {
        builder = builder.inducer(induction);
    }
    for name in &flags.method {
        builder = benchmark::add_method(builder, name, &flags.encoder.spec(), flags.seed, &Bars::default())?;
    }
    Ok(builder.encoder(flags.encoder.encoder()?).build()?)
}

fn described(flags: &Flags) -> Outcome<Vec<Feature>> {
    let mut features = flags.feature.clone();
    for pair in flags.describe.chunks(2) {
        let feature = features.iter_mut().find(|feature| feature.name() == pair[0]);
        let feature = feature.ok_or_else(|| format!("--describe names `{}`, which no --feature does", pair[0]))?;
        *feature = feature.clone().with_description(&pair[1]);
    }
    Ok(features)
}
