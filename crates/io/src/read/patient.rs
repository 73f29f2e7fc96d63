//! The names that health records give to the column of patients.

use std::collections::HashSet;

use noteshift_core::Note;

/// Ids that outlast a record number come first, and the bare word, which may head a column of names, last.
const NAMES: [&str; 24] = [
    "patientid",
    "subjectid",
    "personid",
    "patid",
    "ptid",
    "patientdurablekey",
    "patientkey",
    "patientidentifier",
    "patientnumber",
    "patientnum",
    "patientnbr",
    "patientno",
    "empi",
    "nhsnumber",
    "memberid",
    "participantid",
    "usubjid",
    "subjid",
    "mrn",
    "patientmrn",
    "patmrn",
    "patmrnid",
    "medicalrecordnumber",
    "patient",
];

/// The place of a column's name among the conventional ones, whatever its letter case, spaces and punctuation.
pub(super) fn rank(name: &str) -> Option<usize> {
    let letters = || name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
    NAMES.iter().position(|conventional| letters().eq(conventional.chars()))
}

/// A warning if a column with a conventional name has too few values to test by. It may be a mask or a kind of patient, but
/// to ignore it would call a few real patients' notes shifted.
pub(super) fn doubt(file: &str, column: &str, notes: &[Note]) -> Option<String> {
    const FEWEST_PATIENTS: usize = 4;
    const MANY_NOTES: usize = 20;
    let values = notes.iter().filter_map(Note::group).collect::<HashSet<_>>().len();
    (values < FEWEST_PATIENTS && notes.len() >= MANY_NOTES).then(|| {
        format!(
            "`{column}` of {file} was taken for the patient, and groups {} notes as only {values}. If it does not name \
             patients, give another column with --group, or --no-group",
            notes.len()
        )
    })
}
