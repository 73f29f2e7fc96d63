//! `outcome score`.

use std::path::PathBuf;

use noteshift::Corpus;
use noteshift::drift::TestSets;
use noteshift::eval::outcome::SavedModel;

use super::labels::LabelFlags;
use super::report::ReportFlags;
use super::saved::LoadFlags;
use crate::output::Outcome;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The folder that `outcome train` wrote
    dir: PathBuf,
    /// Labelled notes that the model was not trained on. Any after the first are compared with it
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The column with the labels [default: the one that the model was trained on]
    #[arg(long, value_name = "COL")]
    label: Option<String>,
    #[command(flatten)]
    labels: LabelFlags,
    #[command(flatten)]
    model: LoadFlags,
    #[command(flatten)]
    report: ReportFlags,
}

pub(crate) fn run(flags: &Flags) -> Outcome {
    let saved = SavedModel::open(&flags.dir)?;
    let task = saved.card().task();
    let label = flags.label.clone().unwrap_or_else(|| task.name().to_owned());
    let reader = flags.labels.reader([&label])?;
    let files: Vec<Corpus> = flags.files.iter().map(|file| reader.read(file)).collect::<Result<_, _>>()?;
    let tests = TestSets::for_task(task, &flags.labels.column(&label), &files[0], &files[1..])?;
    let drift = flags.report.drift(&flags.files)?;
    flags.report.show(&drift.score(&[&flags.model.load(&saved)?], &tests)?)
}
