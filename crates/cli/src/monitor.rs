//! Learns what is ordinary for a feed of notes, and checks each new period against it.

use std::path::{Path, PathBuf};

use noteshift::io::{check_output, write_atomic, write_public};
use noteshift::monitor::{Alert, Monitor, MonitorError, Settings, StateFolder};
use noteshift::trend::{DateError, DateOrder, Step, Timeline};
use noteshift::{EncoderSpec, Error};

use crate::flags::{DateOrderFlags, EncoderFlags, GroupFlags, InputFlags, with_api_key};
use crate::host::{Forms, Host};
use crate::output::{Alerted, Outcome};

/// What the state records in place of an encoder that only a host can make.
const HOSTS_ENCODER: &str = "(the caller's own)";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Learn the baseline from past notes, and keep it and the settings in a folder
    Init(Box<InitFlags>),
    /// Check a new period, and add it to the history. The exit status is 3 if it raises an alert
    Check(CheckFlags),
    /// Show the open alerts and the history
    Report(ReportFlags),
    /// Take an alert's change as the new normal
    Accept(AnswerFlags),
    /// Hear no more of an alert, now or if it comes again
    Mute(AnswerFlags),
    /// Undo `mute`
    Unmute(AnswerFlags),
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct InitFlags {
    /// The folder for the monitor's state
    dir: PathBuf,
    /// Past notes, of a year or more if you have them
    file: PathBuf,
    /// The column with each note's date
    #[arg(long, value_name = "COL", default_value = Timeline::COLUMN)]
    date: String,
    /// year, quarter, month, week or day
    #[arg(long, value_name = "PERIOD", default_value_t = Settings::STEP)]
    by: Step,
    #[command(flatten)]
    dates: DateOrderFlags,
    /// The largest share of ordinary periods that may raise an alert
    #[arg(long, value_name = "P", default_value_t = Settings::FALSE_ALERTS, alias = "alpha")]
    false_alerts: f64,
    /// Also follow this word or phrase, however rare it is; repeat for more
    #[arg(long, value_name = "PHRASE")]
    watch: Vec<String>,
    /// Also follow each value of this column, such as each site; repeat for more
    #[arg(long, value_name = "COL")]
    segment: Vec<String>,
    /// Also follow this column of a model's scores
    #[arg(long, value_name = "COL")]
    prediction: Option<String>,
    /// The past notes' column with the truth, from which each new period's harm to the model is estimated
    #[arg(long, value_name = "COL", requires = "prediction")]
    label: Option<String>,
    /// The score from which a note is called positive [default: 0.5, for probabilities]
    #[arg(long, value_name = "T", requires = "label")]
    threshold: Option<f64>,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = noteshift::DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    groups: GroupFlags,
    #[command(flatten)]
    encoder: EncoderFlags,
}

#[derive(clap::Args)]
pub(crate) struct CheckFlags {
    /// The folder of the monitor's state
    dir: PathBuf,
    /// The notes of one period, or of several
    file: PathBuf,
    /// Print nothing unless an alert is raised or ends, so that cron sends mail only then
    #[arg(long, conflicts_with = "json")]
    quiet: bool,
    #[command(flatten)]
    outputs: OutputFlags,
}

#[derive(clap::Args)]
pub(crate) struct ReportFlags {
    /// The folder of the monitor's state
    dir: PathBuf,
    #[command(flatten)]
    outputs: OutputFlags,
}

#[derive(clap::Args)]
pub(crate) struct AnswerFlags {
    /// The folder of the monitor's state
    dir: PathBuf,
    /// The alert's number
    alert: u32,
}

#[derive(clap::Args)]
struct OutputFlags {
    /// Print JSON in place of the summary
    #[arg(long)]
    json: bool,
    /// Write the open alerts and the history as a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write metrics for Prometheus's textfile collector
    #[arg(long, value_name = "FILE")]
    prometheus: Option<PathBuf>,
}

impl OutputFlags {
    fn check(&self, inputs: &[&Path]) -> Outcome {
        Ok(self.html.iter().chain(&self.prometheus).try_for_each(|path| check_output(path, inputs))?)
    }

    fn write(&self, monitor: &Monitor, dir: &Path) -> Outcome {
        self.html.iter().try_for_each(|path| write_atomic(path, monitor.page().html().as_bytes()))?;
        let dir = dir.canonicalize()?;
        let name = dir.file_name().unwrap_or_default().to_string_lossy();
        Ok(self.prometheus.iter().try_for_each(|path| write_public(path, monitor.prometheus(&name).as_bytes()))?)
    }
}

pub(crate) fn run(command: Command, host: &Host) -> Outcome {
    match command {
        Command::Init(flags) => init(&flags, host),
        Command::Check(flags) => check(&flags, host),
        Command::Report(flags) => report(&flags, host),
        Command::Accept(flags) => answer(&flags, host, Monitor::accept, "Accepted"),
        Command::Mute(flags) => answer(&flags, host, Monitor::mute, "Muted"),
        Command::Unmute(flags) => answer(&flags, host, Monitor::unmute, "Unmuted"),
    }
}

fn init(flags: &InitFlags, host: &Host) -> Outcome {
    let mut settings = Settings::new(&flags.date, flags.by);
    settings.day_first = flags.dates.order().map(|order| order == DateOrder::DayFirst);
    (settings.false_alerts, settings.seed) = (flags.false_alerts, flags.seed);
    (settings.watch, settings.segments) = (flags.watch.clone(), flags.segment.clone());
    (settings.prediction, settings.label) = (flags.prediction.clone(), flags.label.clone());
    settings.threshold = flags.threshold;
    settings.reader = flags.groups.apply(flags.input.reader()?);
    settings.encoder = if host.encoder.is_some() { EncoderSpec::new(HOSTS_ENCODER) } else { flags.encoder.spec() };
    settings.check()?;

    let notes = settings.read_past(host.input(&flags.file))?;
    let encoder = host.encoder_or(&[&notes], || flags.encoder.encoder())?;
    let folder = StateFolder::create(&flags.dir)?;
    let learned = Monitor::learn(settings, &notes, &encoder, &host.progress);
    let (monitor, warnings) = learned.map_err(|error| with_remedy(error, &flags.file))?;
    Error::check_cancelled(&host.progress)?;
    folder.save(&monitor)?;
    warnings.iter().for_each(|warning| host.progress.warn(warning));
    say(host, &monitor, &monitor.in_words())
}

fn check(flags: &CheckFlags, host: &Host) -> Outcome {
    let folder = open(&flags.dir)?;
    flags.outputs.check(&[&flags.file, folder.file()])?;
    let mut monitor = folder.load()?;
    let notes = monitor.settings().read(host.input(&flags.file))?;
    let spec = with_api_key(monitor.settings().encoder.clone());
    match (spec.name == HOSTS_ENCODER, host.encoder.is_some()) {
        (true, false) => {
            Err("this monitor was made in Python with an encoder of your own; give it again as `encoder=`")
        }
        (false, true) => Err("this monitor has an encoder already, and another's vectors would not be comparable"),
        _ => Ok(()),
    }?;
    let encoder = host.encoder_or(&[&notes], || Ok(spec.build(&host.progress)?))?;
    let check = monitor.check(&notes, &encoder, &host.progress);
    let check = check.map_err(|error| with_remedy(error, &flags.file))?;

    // The state is saved last, so an alert is not taken as told until it has been.
    if !(flags.quiet && check.alerts.is_empty() && check.ended.is_empty()) {
        host.show_page(flags.outputs.json, &check.page(), &|| check.json())?;
    }
    flags.outputs.write(&monitor, &flags.dir)?;
    folder.save(&monitor)?;
    if check.alerts.is_empty() { Ok(()) } else { Err(Alerted.into()) }
}

fn report(flags: &ReportFlags, host: &Host) -> Outcome {
    let folder = open(&flags.dir)?;
    flags.outputs.check(&[folder.file()])?;
    let monitor = folder.load()?;
    host.show_page(flags.outputs.json, &monitor.page(), &|| monitor.json())?;
    flags.outputs.write(&monitor, &flags.dir)
}

fn answer(
    flags: &AnswerFlags,
    host: &Host,
    give: fn(&mut Monitor, u32) -> Result<Alert, Error>,
    done: &str,
) -> Outcome {
    let folder = open(&flags.dir)?;
    let mut monitor = folder.load()?;
    let alert = give(&mut monitor, flags.alert)?;
    Error::check_cancelled(&host.progress)?;
    folder.save(&monitor)?;
    say(host, &monitor, &noteshift::report::printable(&format!("{done} alert {}: {}", alert.id, alert.label)))
}

/// Says what was done. A host also gets the monitor as it now is.
fn say(host: &Host, monitor: &Monitor, done: &str) -> Outcome {
    host.show(false, Forms { summary: &|_| done.to_owned(), json: &|| monitor.json(), page: &|| monitor.page().html() })
}

fn open(dir: &Path) -> Outcome<StateFolder> {
    StateFolder::open(dir).map_err(|error| match error.downcast_ref() {
        Some(MonitorError::Missing { .. }) => format!("{error} (`noteshift monitor init` makes one)").into(),
        _ => error.into(),
    })
}

/// Adds the file, and the flag that helps, to an error about dates.
fn with_remedy(error: Error, file: &Path) -> Box<dyn std::error::Error> {
    let remedy = match error.downcast_ref() {
        None => return error.into(),
        Some(DateError::AmbiguousOrder { .. } | DateError::MixedOrder { .. }) => "--day-first or --month-first",
        Some(DateError::TooCoarse { .. }) => "--by",
        Some(_) => "--date",
    };
    format!("{}: {error} (`monitor init` takes {remedy})", file.display()).into()
}
