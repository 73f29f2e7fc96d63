//! Turns MIMIC-III and MIMIC-IV, as PhysioNet ships them, into data sets.

mod columns;
mod export;
mod link;
mod splits;
mod study;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use noteshift_examples::{Outcome, check_output, exit};

/// Turns MIMIC-III and MIMIC-IV, as PhysioNet ships them, into data sets.
#[derive(Parser)]
#[command(name = "mimic", version)]
enum Command {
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

fn main() -> ExitCode {
    exit(match Command::parse() {
        Command::Admissions(flags) => flags.run(),
        Command::Notes(flags) => flags.run(),
        Command::Match(flags) => flags.run(),
        Command::Splits(flags) => flags.run(),
        Command::Study(flags) => flags.run(),
    })
}

/// Refuses, before any long work, a CSV file that cannot be written, is named as another format, or would replace one
/// of MIMIC's own tables.
fn check_csv<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Outcome {
    let name = output.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (stem, extension) = name.trim_end_matches(".gz").rsplit_once('.').unwrap_or((&name, "csv"));
    if ["parquet", "arrow", "feather", "json", "jsonl", "tsv", "xlsx"].contains(&extension) {
        return Err(format!("{} would hold CSV, so end its name in .csv or .csv.gz", output.display()).into());
    }
    let is_table = ["admissions", "patients", "icustays", "noteevents", "discharge", "labevents"].contains(&stem)
        || stem.ends_with("_icd")
        || stem.starts_with("d_");
    let mut sources = Vec::new();
    for input in inputs {
        let modules: &[&str] = if input.join("hosp").is_dir() { &["hosp", "icu", "note"] } else { &["", "note"] };
        let namesakes = modules.iter().map(|module| input.join(module).join(output.file_name().unwrap_or_default()));
        sources.extend(namesakes.filter(|_| is_table).chain([input.to_owned()]));
    }
    check_output(output, &sources)
}
