//! The names that health records give to the column of patients.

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
