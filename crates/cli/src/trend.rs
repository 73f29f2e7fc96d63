//! Tells when the notes of one file changed, and which findings rose or fell.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use noteshift::report::{self, Html, Terminal};
use noteshift::trend::{DateError, Step, Timeline};
use noteshift::{Corpus, Error};

use crate::flags::{ColumnFlags, DateOrderFlags, EncoderFlags, GroupFlags, InputFlags, ReportFlags, SearchFlags};
use crate::host::{Forms, Host};
use crate::output::Outcome;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Flags {
    /// A file or folder of notes, with their dates
    #[arg(required_unless_present = "demo")]
    file: Option<PathBuf>,
    /// Run on synthetic notes in place of a file
    #[arg(long, conflicts_with_all = ["file", "date"])]
    demo: bool,
    /// The column with each note's date or period
    #[arg(long, value_name = "COL", default_value = Timeline::COLUMN)]
    date: String,
    /// year, quarter, month, week, day, or label for values that are not dates [default: to suit the notes]
    #[arg(long, value_name = "PERIOD")]
    by: Option<Step>,
    #[command(flatten)]
    dates: DateOrderFlags,
    /// Keep dates that lie far from the rest, which are otherwise taken for stand-ins or slips
    #[arg(long)]
    keep_outliers: bool,
    /// The most notes to draw from a period, to compare periods as wholes; findings are counted in all [default: 500]
    #[arg(long, value_name = "N")]
    per_period: Option<NonZeroUsize>,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    columns: ColumnFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    groups: GroupFlags,
    #[command(flatten)]
    encoder: EncoderFlags,
}

pub(crate) fn run(flags: &Flags, host: &Host) -> Outcome {
    flags.report.check(&flags.file)?;
    let notes = read(flags, host)?;
    let encoder = host.encoder_or(&[&notes], || flags.encoder.encoder())?;
    let pipeline = flags.columns.pipeline(flags.search.pipeline(host)).encoder(encoder).build()?;
    let trend = pipeline.trend(&notes, &timeline(flags)).map_err(|error| with_remedy(error, &notes))?;

    let (summary, json) = (&|terminal: Terminal| terminal.trend(&trend), &|| report::trend_json(&trend));
    host.show(flags.report.json, Forms { summary, json, page: &|| Html::new().trend(&trend) })?;
    flags.report.write_html(|html| html.trend(&trend))
}

fn read(flags: &Flags, host: &Host) -> Outcome<Corpus> {
    let Some(file) = &flags.file else { return Ok(noteshift::trend::demo(flags.search.seed)?) };
    let reader = flags.columns.reader(flags.input.reader()?).with_attribute(&flags.date);
    host.read(&flags.groups.apply(reader), file).map_err(|error| match &error {
        noteshift::io::Error::MissingColumn { column, .. } if *column == flags.date => {
            format!("{error} (--date names the column with the dates)").into()
        }
        _ => error.into(),
    })
}

fn timeline(flags: &Flags) -> Timeline {
    let timeline = flags.by.into_iter().fold(Timeline::new(&flags.date), Timeline::with_step);
    let timeline =
        flags.dates.order().into_iter().fold(timeline, Timeline::with_date_order).with_outliers(flags.keep_outliers);
    flags.per_period.into_iter().fold(timeline, Timeline::with_per_period)
}

/// Adds the file, and the flag that helps, to an error about dates.
fn with_remedy(error: Error, notes: &Corpus) -> Box<dyn std::error::Error> {
    let remedy = match error.downcast_ref() {
        None => return error.into(),
        Some(DateError::AmbiguousOrder { .. }) => "pass --day-first or --month-first",
        Some(DateError::MixedOrder { .. }) => "write them one way, or pass --day-first or --month-first",
        Some(DateError::Unreadable { .. }) => "--by label takes periods that are not dates",
        Some(DateError::TooCoarse { .. } | DateError::Periods { .. }) => "--by sets the length of a period",
        Some(_) => "--date names the column with the dates",
    };
    format!("{}: {error} ({remedy})", notes.name().unwrap_or("the notes")).into()
}
