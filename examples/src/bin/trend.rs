//! Tells when the notes of one file changed, and which findings rose or fell.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use noteshift::report::{self, Html};
use noteshift::trend::{DateError, DateOrder, Step, Timeline};
use noteshift::{Corpus, Error, Pipeline};
use noteshift_examples::{Bars, EncoderFlags, InputFlags, Outcome, check_output, exit, print};

/// Tells when the notes of one file changed, and which findings rose or fell.
#[derive(Parser)]
#[command(name = "trend", version, allow_negative_numbers = true)]
struct Flags {
    /// A CSV, TSV, JSON Lines, Parquet or Arrow file
    #[arg(required_unless_present = "demo")]
    file: Option<PathBuf>,
    /// Run on synthetic notes in place of a file
    #[arg(long, conflicts_with_all = ["file", "date"])]
    demo: bool,
    /// The column with each note's date or period
    #[arg(long, value_name = "COL", default_value = "date")]
    date: String,
    /// year, quarter, month, week, day, or label for values that are not dates [default: to suit the notes]
    #[arg(long, value_name = "PERIOD")]
    by: Option<Step>,
    /// Read 03/04/2019 as 3 April
    #[arg(long, conflicts_with = "month_first")]
    day_first: bool,
    /// Read 03/04/2019 as 4 March
    #[arg(long)]
    month_first: bool,
    /// The most notes to read from one period, drawn at random [default: 500]
    #[arg(long, value_name = "N")]
    per_period: Option<NonZeroUsize>,
    /// The most findings and leads to list
    #[arg(long, value_name = "N", default_value_t = 12)]
    findings: usize,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The significance level
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    alpha: f64,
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
}

fn main() -> ExitCode {
    exit(run(&Flags::parse()))
}

fn run(flags: &Flags) -> Outcome {
    if let Some(html) = &flags.html {
        check_output(html, &flags.file)?;
    }
    let notes = read(flags)?;
    let pipeline = Pipeline::builder()
        .most_findings(flags.findings)
        .seed(flags.seed)
        .alpha(flags.alpha)
        .progress(Bars::default())
        .encoder(flags.encoder.encoder()?)
        .build()?;
    let trend = pipeline.trend(&notes, &timeline(flags)).map_err(|error| with_remedy(&error, &notes))?;

    print(if flags.json { report::trend_json(&trend) } else { report::trend_terminal(&trend) })?;
    if let Some(html) = &flags.html {
        noteshift::io::write_atomic(html, Html::new().for_sharing(flags.share).render_trend(&trend).as_bytes())?;
    }
    Ok(())
}

fn read(flags: &Flags) -> Outcome<Corpus> {
    let Some(file) = &flags.file else { return Ok(noteshift::trend::demo(flags.seed)?) };
    let reader = flags.input.reader()?.attribute(&flags.date);
    flags.group.iter().fold(reader, |reader, column| reader.group(column)).read(file).map_err(|error| match &error {
        noteshift::io::Error::MissingColumn { column, .. } if *column == flags.date => {
            format!("{error} (--date names the column with the dates)").into()
        }
        _ => error.into(),
    })
}

fn timeline(flags: &Flags) -> Timeline {
    let order = flags.day_first.then_some(DateOrder::DayFirst).or(flags.month_first.then_some(DateOrder::MonthFirst));
    let timeline = flags.by.into_iter().fold(Timeline::new(&flags.date), Timeline::by);
    let timeline = order.into_iter().fold(timeline, Timeline::date_order);
    flags.per_period.into_iter().fold(timeline, Timeline::per_period)
}

/// Adds the file, and the flag that helps, to an error about dates.
fn with_remedy(error: &Error, notes: &Corpus) -> String {
    let remedy = match error.downcast_ref() {
        None => return error.to_string(),
        Some(DateError::AmbiguousOrder { .. }) => "pass --day-first or --month-first",
        Some(DateError::MixedOrder { .. }) => "write them one way, or pass --day-first or --month-first",
        Some(DateError::Unreadable { .. }) => "--by label takes periods that are not dates",
        Some(DateError::TooCoarse { .. } | DateError::Periods { .. }) => "--by sets the length of a period",
        Some(_) => "--date names the column with the dates",
    };
    format!("{}: {error} ({remedy})", notes.name().unwrap_or("the notes"))
}
