//! What the headings of a discharge summary mean. A name is in lower case, with one space between its words.

use super::SectionKind::{self, *};

/// The word that stands for a redaction mark in a name.
pub(super) const MARK: &str = "_";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Opens(SectionKind),
    /// It opens a part about the discharge, and so can end the hospital course.
    Closing,
    /// It opens test results or an opinion. That ends the exam, but a history may well quote either.
    Results,
    /// It opens some other part, which ends any admission section.
    Other,
    /// It is unknown, but set off and in capitals, as the headings of dictated notes are.
    Dictated,
}

/// The headings of the template, in order.
pub(super) const TEMPLATE: [(&str, Role); 19] = [
    ("Service", Role::Other),
    ("Allergies", Role::Opens(Allergies)),
    ("Attending", Role::Other),
    ("Chief Complaint", Role::Opens(ChiefComplaint)),
    ("Major Surgical or Invasive Procedure", Role::Other),
    ("History of Present Illness", Role::Opens(PresentIllness)),
    ("Past Medical History", Role::Opens(MedicalHistory)),
    ("Social History", Role::Opens(SocialHistory)),
    ("Family History", Role::Opens(FamilyHistory)),
    ("Physical Exam", Role::Opens(PhysicalExam)),
    ("Pertinent Results", Role::Other),
    ("Brief Hospital Course", Role::Opens(HospitalCourse)),
    ("Medications on Admission", Role::Opens(AdmissionMedications)),
    ("Discharge Medications", Role::Closing),
    ("Discharge Disposition", Role::Closing),
    ("Discharge Diagnosis", Role::Closing),
    ("Discharge Condition", Role::Closing),
    ("Discharge Instructions", Role::Closing),
    ("Followup Instructions", Role::Closing),
];

/// The role of a heading that is not worded as the template's are.
pub(super) fn role_of(name: &str) -> Option<Role> {
    let section = match without_admission_time(name) {
        "chief complaint" | "chief complaints" | "cc" | "presenting complaint" | "reason for" => ChiefComplaint,
        "history of present illness"
        | "history of the present illness"
        | "history of presenting illness"
        | "hpi"
        | "present illness"
        | "brief history of present illness"
        | "history of presenting complaint" => PresentIllness,
        "past medical history"
        | "medical history"
        | "pmh"
        | "pmhx"
        | "past history"
        | "prior medical history"
        | "past medical surgical history"
        | "past medical and surgical history" => MedicalHistory,
        "medications"
        | "meds"
        | "home medications"
        | "home meds"
        | "medications at home"
        | "outpatient medications"
        | "preadmission medications"
        | "preoperative medications"
        | "current medications"
        | "medication" => AdmissionMedications,
        "allergies" | "allergy" | "drug allergies" | "medication allergies" | "allergies to medications" => Allergies,
        "physical exam" | "physical examination" | "exam" | "examination" => PhysicalExam,
        "family history" | "family hx" | "family medical history" | "fhx" => FamilyHistory,
        "social history" | "social hx" => SocialHistory,
        subject => return role_outside_admission(subject),
    };
    Some(Role::Opens(section))
}

fn role_outside_admission(name: &str) -> Option<Role> {
    let has = |word: &str| name.split(' ').any(|found| found == word);
    Some(match name {
        "condition on discharge"
        | "condition at discharge"
        | "condition upon discharge"
        | "condition on transfer"
        | "discharge status"
        | "discharge diagnoses"
        | "final diagnoses"
        | "final diagnosis"
        | "disposition"
        | "medications on discharge"
        | "medications at discharge"
        | "dictated by" => Role::Closing,
        "labs"
        | "laboratory"
        | "laboratories"
        | "laboratory data"
        | "laboratory values"
        | "laboratory studies"
        | "pertinent labs"
        | "results"
        | "studies"
        | "imaging"
        | "radiology"
        | "impression"
        | "assessment"
        | "assessment and plan"
        | "plan" => Role::Results,
        "date of birth" | "facility" | "addendum" | "major surgical or invasive procedures" | "major procedures" => {
            Role::Other
        }
        // A transfer may come before the stay as well as at its end, so the admission's sections can follow.
        "transfer medications"
        | "medications on transfer"
        | "medications at transfer"
        | "medications upon transfer" => Role::Other,
        "course in hospital" | "course in the hospital" => Role::Opens(HospitalCourse),
        // What happened before the patient came is part of the history.
        _ if !has("course") || ["ed", "er", "ew", "emergency", "osh", "outside"].into_iter().any(has) => return None,
        _ if name.contains("hospital course") => Role::Opens(HospitalCourse),
        _ if name.split(' ').any(|word| word.ends_with("icu") || ["ccu", "floor", "postoperative"].contains(&word)) => {
            Role::Other
        }
        _ => return None,
    })
}

/// `physical exam` for `admission physical exam` or `physical exam at the time of admission`.
pub(super) fn without_admission_time(name: &str) -> &str {
    const BEFORE: [&str; 4] = ["admission ", "admitting ", "admit ", "initial "];
    const AFTER: [&str; 3] = [" admission", " presentation", " arrival"];
    const LINKS: [&str; 7] = [" prior to", " before", " at the time of", " at time of", " upon", " on", " at"];
    let name = BEFORE.iter().find_map(|word| name.strip_prefix(word)).unwrap_or(name);
    let Some(name) = AFTER.iter().find_map(|word| name.strip_suffix(word)) else { return name };
    LINKS.iter().find_map(|link| name.strip_suffix(link)).unwrap_or(name)
}

/// Whether a name could be `heading` with some words blanked. One mark may hide several words.
pub(super) fn is_damaged_form(name: &str, heading: &str) -> bool {
    fn fits(name: &[&str], heading: &[&str]) -> bool {
        match (name.split_first(), heading.split_first()) {
            (Some((&MARK, rest)), _) => (1..=heading.len()).any(|hidden| fits(rest, &heading[hidden..])),
            (Some((word, rest)), Some((wanted, more))) => word.eq_ignore_ascii_case(wanted) && fits(rest, more),
            (name, heading) => name.is_none() && heading.is_none(),
        }
    }
    let words: Vec<_> = name.split(' ').collect();
    words.iter().any(|word| word.len() > 2) && fits(&words, &heading.split(' ').collect::<Vec<_>>())
}

/// Whether a heading in capitals is part of a dictated exam.
pub(super) fn is_part_of_exam(name: &str) -> bool {
    const STEMS: [&str; 41] = [
        "vital",
        "vs",
        "gen",
        "heent",
        "head",
        "eye",
        "neck",
        "chest",
        "lung",
        "pulm",
        "resp",
        "heart",
        "card",
        "cv",
        "cor",
        "breast",
        "abd",
        "gastro",
        "gi",
        "gu",
        "rectal",
        "pelvi",
        "back",
        "ext",
        "musculo",
        "skin",
        "neuro",
        "mental",
        "motor",
        "pulse",
        "psych",
        "ear",
        "nose",
        "throat",
        "lymph",
        "spine",
        "cranial",
        "sensory",
        "reflex",
        "vascular",
        "peripheral",
    ];
    STEMS.iter().any(|stem| name.starts_with(stem))
}
