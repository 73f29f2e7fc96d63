//! `outcome train`.

use std::path::PathBuf;

use noteshift::drift::TrainingNotes;
use noteshift::eval::outcome::{SavedModel, Skipped};
use noteshift::{Corpus, Tally, Training};

use super::labels::LabelFlags;
use super::models::{Kind, ModelFlags, announce};
use crate::bars::Bars;
use crate::output::{Outcome, tell};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// A CSV, Excel, Parquet, Arrow, JSON or FHIR file, a folder, or - for standard input
    file: PathBuf,
    /// The column to predict: 0/1, yes/no, the names of classes, or lists such as a;b
    #[arg(long, value_name = "COL")]
    label: String,
    /// The kind of model
    #[arg(long, default_value = noteshift::eval::outcome::ProbeModel::KIND)]
    kind: Kind,
    /// The folder for the model. A killed finetune or proto run goes on from what it left there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The notes on which to choose settings and stop early [default: a share of FILE]
    #[arg(long, value_name = "FILE")]
    validation: Option<PathBuf>,
    /// That share
    #[arg(long, value_name = "X", default_value_t = Training::VALIDATION_SHARE, conflicts_with = "validation")]
    validation_share: f64,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = noteshift::DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    labels: LabelFlags,
    #[command(flatten)]
    model: ModelFlags,
}

pub(crate) fn run(flags: &Flags) -> Outcome {
    flags.model.check(&[flags.kind])?;
    let training = training(flags)?;
    let model = flags.model.model(flags.kind, Some(&flags.out.join("checkpoints")))?;
    SavedModel::prepare(&flags.out)?;
    announce(&training);
    let saved = SavedModel::write(&model.train(&training, flags.seed, &Bars::default())?, &flags.out)?;

    let card = saved.card();
    if let count @ 1.. = card.unlearned().len() {
        tell(format_args!("warning: no training note, or every one, has {count} of the labels; each gets a constant"));
    }
    let auroc = card.validation_auroc().map(|auroc| format!(" (validation AUROC {auroc:.3})")).unwrap_or_default();
    tell(format_args!("Saved a {} model in {}{auroc}", card.kind(), flags.out.display()));
    Ok(())
}

fn training(flags: &Flags) -> Outcome<Training> {
    let reader = flags.labels.reader([&flags.label])?;
    let paths = || [&flags.file].into_iter().chain(&flags.validation);
    let files: Vec<Corpus> = paths().map(|path| reader.read(path)).collect::<Result<_, _>>()?;
    files.iter().flat_map(Corpus::warnings).for_each(|warning| tell(format_args!("warning: {warning}")));
    let notes = TrainingNotes::new(&files[0], files.get(1), &flags.labels.column(&flags.label))?;
    if let Tally { groups: Some(groups), grouped_by, .. } = notes.tally() {
        tell(format_args!("Groups{grouped_by} in {}: {groups}", flags.file.display()));
    }
    for (path, skipped) in paths().zip(notes.skipped()).filter(|(_, skipped)| **skipped != Skipped::default()) {
        tell(format_args!("Skipped in {}: {skipped}", path.display()));
    }
    Ok(notes.split(flags.validation_share, flags.seed)?)
}
