//! Where an export may be written.

use std::path::Path;

use crate::Error;

/// Refuses, before any long work, a CSV file that cannot be written, is named as another format, or would replace one
/// of `inputs` or of MIMIC's own tables in them.
pub fn check_output<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<(), Error> {
    let name = output.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (stem, extension) = name.trim_end_matches(".gz").rsplit_once('.').unwrap_or((&name, "csv"));
    if ["parquet", "arrow", "feather", "json", "jsonl", "tsv", "xlsx"].contains(&extension) {
        return Err(Error::NotCsv { path: output.into() });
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
    Ok(noteshift_io::check_output(output, sources)?)
}
