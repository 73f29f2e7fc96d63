//! `outcome drift`.

use std::path::PathBuf;

use noteshift::drift::{Drift, DriftReport, Sources, TestSets};
use noteshift::{Corpus, Training};

use super::labels::LabelFlags;
use super::mimic::MimicFlags;
use super::models::{Kind, ModelFlags, announce};
use super::report::ReportFlags;
use crate::output::Outcome;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The labelled notes to train on, then each set to score
    #[arg(value_name = "FILE", required_unless_present = "mimic", conflicts_with = "mimic")]
    files: Vec<PathBuf>,
    /// The column to predict; repeat it for several tasks
    #[arg(long, value_name = "COL", required_unless_present = "mimic", conflicts_with = "mimic")]
    label: Vec<String>,
    /// The kind of model; repeat it for several
    #[arg(long, default_value = noteshift::eval::outcome::ProbeModel::KIND)]
    kind: Vec<Kind>,
    /// Divide one file by this column, such as the year
    #[arg(long, value_name = "COL", requires = "train_on", conflicts_with = "mimic")]
    split_by: Option<String>,
    /// The values of that column to train on; every other value is scored
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "split_by")]
    train_on: Vec<String>,
    /// The notes that the others are compared with [default: a quarter of the training notes, held out]
    #[arg(long, value_name = "FILE", conflicts_with = "mimic")]
    reference: Option<PathBuf>,
    /// The notes on which to choose settings and stop early [default: 15% of the training notes]
    #[arg(long, value_name = "FILE", conflicts_with = "mimic")]
    validation: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    labels: LabelFlags,
    #[command(flatten)]
    mimic: MimicFlags,
    #[command(flatten)]
    models: ModelFlags,
}

pub(crate) fn run(flags: &Flags) -> Outcome {
    flags.models.check(&flags.kind)?;
    let drift = flags.report.drift(&flags.files)?;
    let study = |training: &Training, tests: &TestSets| train_and_score(flags, &drift, training, tests);
    let reports = if flags.files.is_empty() {
        flags.mimic.each_task(flags.report.seed, study)?
    } else {
        each_label(flags, study)?
    };
    flags.report.show(&reports.into_iter().reduce(DriftReport::and).ok_or("there is no task to score")?)
}

fn each_label(
    flags: &Flags,
    study: impl Fn(&Training, &TestSets) -> Outcome<DriftReport>,
) -> Outcome<Vec<DriftReport>> {
    let reader = flags.labels.reader(&flags.label)?;
    let mut sources = match (&flags.split_by, &flags.files[..]) {
        (Some(column), [file]) => {
            Sources::split_by(&reader.clone().with_attribute(column).read(file)?, column, &flags.train_on)?
        }
        (Some(_), _) => return Err("--split-by divides one file, and several were given".into()),
        (None, files) => {
            let mut files: Vec<Corpus> = files.iter().map(|file| reader.read(file)).collect::<Result<_, _>>()?;
            Sources::new(files.remove(0), files)
        }
    };
    if let Some(file) = &flags.validation {
        sources = sources.with_validation(reader.read(file)?);
    }
    if let Some(file) = &flags.reference {
        sources = sources.with_reference(reader.read(file)?);
    }
    // Every column is read before any training, so that a bad one costs no time.
    let tasks = flags.label.iter().map(|label| sources.label(&flags.labels.column(label), flags.report.seed));
    tasks.collect::<Result<Vec<_>, _>>()?.iter().map(|(training, tests)| study(training, tests)).collect()
}

fn train_and_score(flags: &Flags, drift: &Drift, training: &Training, tests: &TestSets) -> Outcome<DriftReport> {
    // A folder for each task, or a second run's first task would overwrite what a later one left.
    let task = tests.task().name().replace(|character: char| !character.is_alphanumeric(), "_");
    let checkpoints = flags.report.out.as_ref().map(|folder| folder.join(format!("checkpoints-{task}")));
    let models = flags.kind.iter().map(|&kind| flags.models.model(kind, checkpoints.as_deref()));
    let models: Vec<_> = models.collect::<Outcome<_>>()?;
    announce(training);
    Ok(drift.run(&models.iter().map(Box::as_ref).collect::<Vec<_>>(), training, tests)?)
}
