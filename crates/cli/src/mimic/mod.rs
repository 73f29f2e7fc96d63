//! Turns MIMIC-III and MIMIC-IV, as PhysioNet ships them, into data sets.

mod columns;
mod export;
mod link;
mod splits;
mod study;

use crate::output::Outcome;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write a row of features for each admission
    Admissions(export::AdmissionFlags),
    /// Write each admission's hospital course, admission note or whole summary, with its features and labels
    Notes(export::NoteFlags),
    /// Find MIMIC-III's admissions in MIMIC-IV
    Match(link::Flags),
    /// Divide both databases into the splits of Grundmann et al.
    Splits(splits::Flags),
    /// Show how MIMIC-IV's hospital courses changed over the years and with ICD-10
    Study(study::Flags),
}

pub(crate) fn run(command: Command) -> Outcome {
    match command {
        Command::Admissions(flags) => flags.run(),
        Command::Notes(flags) => flags.run(),
        Command::Match(flags) => flags.run(),
        Command::Splits(flags) => flags.run(),
        Command::Study(flags) => flags.run(),
    }
}
