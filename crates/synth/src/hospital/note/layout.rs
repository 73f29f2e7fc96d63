//! Headings, line breaks and redaction marks, as each database has them.

use jiff::civil::Date;
use noteshift_math::Rng;
use rand::RngExt;

use super::pen::{NAME, OLD_AGE, PLACE};
use crate::hospital::record::{Database, Record};
use crate::hospital::stay::Stay;

const NOTICE: &str = "SYNTHETIC NOTE: no real patient.\n";
const WIDTH: usize = 70;

/// In the template's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Heading {
    Service,
    Allergies,
    Attending,
    Complaint,
    Procedure,
    PresentIllness,
    History,
    Social,
    Family,
    Exam,
    /// No heading of the template, but written under the physical exam's, where it can leak into an admission note.
    DischargeExam,
    Results,
    Course,
    AdmissionMedications,
    DischargeMedications,
    Disposition,
    Diagnosis,
    Condition,
    Instructions,
    FollowUp,
}

impl Heading {
    /// As in the template, as dictated, and as MIMIC-IV's redaction sometimes leaves it. Empty means never.
    fn spellings(self) -> [&'static str; 3] {
        match self {
            Self::Service => ["Service", "Service", ""],
            Self::Allergies => ["Allergies", "ALLERGIES", ""],
            Self::Attending => ["Attending", "", ""],
            Self::Complaint => ["Chief Complaint", "CHIEF COMPLAINT", "___ Complaint"],
            Self::Procedure => ["Major Surgical or Invasive Procedure", "", "Major ___ or Invasive Procedure"],
            Self::PresentIllness => {
                ["History of Present Illness", "HISTORY OF PRESENT ILLNESS", "___ of Present Illness"]
            }
            Self::History => ["Past Medical History", "PAST MEDICAL HISTORY", ""],
            Self::Social => ["Social History", "SOCIAL HISTORY", ""],
            Self::Family => ["Family History", "FAMILY HISTORY", ""],
            Self::Exam => ["Physical Exam", "PHYSICAL EXAMINATION", "Physical ___"],
            Self::DischargeExam => ["DISCHARGE PHYSICAL EXAM", "", ""],
            Self::Results => ["Pertinent Results", "LABORATORY DATA", ""],
            Self::Course => ["Brief Hospital Course", "HOSPITAL COURSE", "___ Hospital Course"],
            Self::AdmissionMedications => ["Medications on Admission", "MEDICATIONS ON ADMISSION", "___ on Admission"],
            Self::DischargeMedications => ["Discharge Medications", "MEDICATIONS ON DISCHARGE", "___ Medications"],
            Self::Disposition => ["Discharge Disposition", "DISCHARGE STATUS", ""],
            Self::Diagnosis => ["Discharge Diagnosis", "DISCHARGE DIAGNOSES", ""],
            Self::Condition => ["Discharge Condition", "CONDITION ON DISCHARGE", ""],
            Self::Instructions => ["Discharge Instructions", "DISCHARGE INSTRUCTIONS", ""],
            Self::FollowUp => ["Followup Instructions", "", ""],
        }
    }
}

pub(super) struct Layout {
    database: Database,
    is_dictated: bool,
    is_female: bool,
    /// Of admission, discharge and birth.
    dates: [Date; 3],
    rng: Rng,
}

impl Layout {
    pub(super) fn new(record: &Record, stay: &Stay, mut rng: Rng) -> Self {
        Self {
            database: record.database,
            is_dictated: stay.admitted.year() < 2004 && rng.random_bool(0.9),
            is_female: record.patient.is_female,
            dates: [record.shifted(stay.admitted), record.shifted(stay.discharged()), record.birth()]
                .map(|time| time.date()),
            rng,
        }
    }

    pub(super) fn summary(&mut self, sections: &[(Heading, String)]) -> String {
        let is_iv = self.database == Database::Iv;
        let mut text = self.top();
        for (heading, body) in sections {
            let [template, dictated, damaged] = heading.spellings();
            let is_damaged = is_iv && !damaged.is_empty() && self.rng.random_bool(0.02);
            let spelling = match (self.is_dictated, is_damaged) {
                (true, _) => dictated,
                (_, true) => damaged,
                _ => template,
            };
            if spelling.is_empty() {
                continue;
            }
            // MIMIC-IV parts its sections with a line that holds one space.
            text.extend([if is_iv { " \n" } else { "\n" }, spelling, ":"]);
            text +=
                if self.is_dictated || matches!(heading, Heading::Service | Heading::Attending) { " " } else { "\n" };
            let is_blanked = *heading == Heading::FollowUp || *heading == Heading::Social && self.rng.random_bool(0.8);
            self.write(if is_iv && is_blanked { "___" } else { body }, &mut text);
        }
        if self.is_dictated {
            self.write(&format!("\nDictated By: {NAME}"), &mut text);
        }
        text
    }

    pub(super) fn addendum(&mut self, body: &str) -> String {
        let mut text = self.top() + "\nAddendum:\n";
        self.write(body, &mut text);
        text
    }

    fn top(&self) -> String {
        let mut text = NOTICE.to_owned();
        if self.database == Database::Iv {
            text += " \nName:  ___                 Unit No:   ___\n \n";
        }
        let sex = if self.is_female { "F" } else { "M" };
        let [admitted, discharged, born] = self.dates.map(|date| self.date_mark(date));
        text + &format!(
            "Admission Date:  {admitted}      Discharge Date:   {discharged}\n\n\
             Date of Birth:  {born}      Sex:   {sex}\n"
        )
    }

    fn date_mark(&self, date: Date) -> String {
        match self.database {
            Database::Iii => format!("[**{}-{}-{}**]", date.year(), date.month(), date.day()),
            Database::Iv => "___".to_owned(),
        }
    }

    /// Adds the lines of `body`, wrapped, with a mark for each identifier.
    fn write(&mut self, body: &str, text: &mut String) {
        for mut line in body.split('\n') {
            // The words are all ASCII, so any byte is a boundary.
            while let Some(space) = line.get(..WIDTH).and_then(|start| start.rfind(' ')) {
                self.write_line(&line[..space], text);
                line = &line[space + 1..];
            }
            self.write_line(line, text);
        }
    }

    fn write_line(&mut self, mut line: &str, text: &mut String) {
        while let Some(at) = line.bytes().position(|byte| byte <= OLD_AGE as u8) {
            *text += &line[..at];
            match (self.database, char::from(line.as_bytes()[at])) {
                (Database::Iv, _) => *text += "___",
                (_, NAME) => *text += &format!("[**Last Name (NamePattern1) {}**]", self.rng.random_range(1..9999)),
                (_, PLACE) => *text += &format!("[**Hospital1 {}**]", self.rng.random_range(1..999)),
                (_, OLD_AGE) => *text += "[**Age over 90 **]",
                _ => *text += &self.date_mark(self.dates[0]),
            }
            line = &line[at + 1..];
        }
        text.extend([line, "\n"]);
    }
}
