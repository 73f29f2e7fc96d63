//! MIMIC-III 1.4, and its CareVue subset.

use std::io;

use jiff::civil::date;
use noteshift_core::IcdVersion;

use super::sheet::{Sheet, stamp};
use super::{Folder, KINDS, icu_visits, titles};
use crate::hospital::note::{self, Length};
use crate::hospital::record::Record;
use crate::hospital::stay::{Stay, minutes};
use crate::hospital::{Contents, labs};

const ADMISSIONS: &str = "row_id,subject_id,hadm_id,admittime,dischtime,deathtime,admission_type,admission_location,\
    discharge_location,insurance,language,religion,marital_status,ethnicity,edregtime,edouttime,diagnosis,\
    hospital_expire_flag,has_chartevents_data";
const PATIENTS: &str = "row_id,subject_id,gender,dob,dod,dod_hosp,dod_ssn,expire_flag";
const CODES: &str = "row_id,subject_id,hadm_id,seq_num,icd9_code";
const ICU_STAYS: &str = "row_id,subject_id,hadm_id,icustay_id,dbsource,first_careunit,last_careunit,first_wardid,\
    last_wardid,intime,outtime,los";
const LAB_EVENTS: &str = "row_id,subject_id,hadm_id,itemid,charttime,value,valuenum,valueuom,flag";
const NOTES: &str = "row_id,subject_id,hadm_id,chartdate,charttime,storetime,category,description,cgid,iserror,text";

pub(crate) struct MimicIii {
    admissions: Sheet,
    patients: Sheet,
    codes: [Sheet; 2],
    icu_stays: Sheet,
    lab_events: Sheet,
    notes: Sheet,
    note_length: Option<Length>,
    contents: Contents,
}

impl MimicIii {
    /// `case` spells the headers, which are upper case in the full database and lower case in the subset.
    pub(crate) fn create(folder: &Folder, case: fn(&str) -> String, note_length: Option<Length>) -> io::Result<Self> {
        let sheet = |name, header| folder.sheet(name, &case(header));
        for (name, kind) in ["D_ICD_DIAGNOSES", "D_ICD_PROCEDURES"].into_iter().zip(KINDS) {
            let mut dictionary = sheet(name, "row_id,icd9_code,short_title,long_title")?;
            for (code, title) in titles(kind, IcdVersion::Icd9) {
                dictionary.numbered_row(&[&code, &format_args!("{title:.24}"), &title])?;
            }
            dictionary.finish()?;
        }
        let mut items = sheet("D_LABITEMS", "row_id,itemid,label,fluid,category,loinc_code")?;
        for test in &labs::TESTS {
            items.numbered_row(&[&test.item_id, &test.label, &"Blood", &test.category, &""])?;
        }
        items.finish()?;
        Ok(Self {
            admissions: sheet("ADMISSIONS", ADMISSIONS)?,
            patients: sheet("PATIENTS", PATIENTS)?,
            codes: [sheet("DIAGNOSES_ICD", CODES)?, sheet("PROCEDURES_ICD", CODES)?],
            icu_stays: sheet("ICUSTAYS", ICU_STAYS)?,
            lab_events: sheet("LABEVENTS", LAB_EVENTS)?,
            notes: sheet("NOTEEVENTS", NOTES)?,
            note_length,
            contents: Contents::default(),
        })
    }

    pub(crate) fn add(&mut self, record: &Record) -> io::Result<()> {
        self.contents.count(record);
        let subject = record.subject_id;
        let (gender, died) = (if record.patient.is_female { "F" } else { "M" }, u8::from(record.death().is_some()));
        let (birth, death) = (stamp(record.birth()), stamp(record.death().map(|time| time.start_of_day())));
        self.patients.numbered_row(&[&subject, &gender, &birth, &death, &death, &"", &died])?;
        for (id, stay) in &record.admissions {
            self.add_admission(record, *id, stay)?;
            self.add_events(record, *id, stay)?;
            if let Some(length) = self.note_length {
                self.add_notes(record, *id, stay, length)?;
            }
        }
        Ok(())
    }

    #[rustfmt::skip]
    fn add_admission(&mut self, record: &Record, id: u64, stay: &Stay) -> io::Result<()> {
        let (admitted, discharged) = (record.shifted(stay.admitted), record.shifted(stay.discharged()));
        let kind = if stay.is_newborn() { "NEWBORN" } else { "EMERGENCY" };
        let destination = if stay.died { "DEAD/EXPIRED" } else { "HOME" };
        self.admissions.numbered_row(&[
            &record.subject_id, &id, &stamp(admitted), &stamp(discharged), &stamp(stay.died.then_some(discharged)),
            &kind, &"EMERGENCY ROOM ADMIT", &destination, &"SYNTHETIC", &"ENGL", &"", &"", &"UNKNOWN/NOT SPECIFIED",
            &"", &"", &stay.presentation.illness.title.to_uppercase(), &u8::from(stay.died), &1,
        ])
    }

    fn add_events(&mut self, record: &Record, id: u64, stay: &Stay) -> io::Result<()> {
        let subject = record.subject_id;
        for (sheet, kind) in self.codes.iter_mut().zip(KINDS) {
            for (code, place) in stay.codes(kind).into_iter().zip(1..) {
                sheet.numbered_row(&[&subject, &id, &place, &code])?;
            }
        }
        // CareVue ran on into 2008, so this column does not tell who is in MIMIC-IV.
        let source = if stay.admitted.date() < date(2008, 7, 1) { "carevue" } else { "metavision" };
        for (start, end, days) in icu_visits(record, stay) {
            let (visit, start, end) = (200_000 + self.icu_stays.next_row(), stamp(start), stamp(end));
            self.icu_stays
                .numbered_row(&[&subject, &id, &visit, &source, &"MICU", &"MICU", &52, &52, &start, &end, &days])?;
        }
        for result in labs::results(stay) {
            let time = stamp(record.shifted(stay.admitted) + minutes(result.minute));
            let (test, value) = (result.test, result.value);
            self.lab_events.numbered_row(&[
                &subject,
                &id,
                &test.item_id,
                &time,
                &value,
                &value,
                &test.unit,
                &result.flag(),
            ])?;
        }
        Ok(())
    }

    fn add_notes(&mut self, record: &Record, id: u64, stay: &Stay, length: Length) -> io::Result<()> {
        let notes = note::write(record, stay, length);
        let (subject, day) = (record.subject_id, record.shifted(stay.discharged()).date());
        self.contents.summaries += usize::from(notes.summary.is_some());
        for (description, text) in [("Report", notes.summary), ("Addendum", notes.addendum)] {
            let Some(text) = text else { continue };
            self.notes.numbered_row(&[
                &subject,
                &id,
                &day,
                &"",
                &"",
                &"Discharge summary",
                &description,
                &"",
                &"",
                &text,
            ])?;
        }
        if id.is_multiple_of(5) {
            // A report of another category, which half the time belongs to no admission.
            let admission = if id.is_multiple_of(2) { id.to_string() } else { String::new() };
            self.notes.numbered_row(&[
                &subject,
                &admission,
                &day,
                &"",
                &"",
                &"ECG",
                &"Report",
                &"",
                &"",
                &note::ECG,
            ])?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> io::Result<Contents> {
        let sheets = [self.admissions, self.patients, self.icu_stays, self.lab_events, self.notes];
        sheets.into_iter().chain(self.codes).try_for_each(Sheet::finish)?;
        Ok(self.contents)
    }
}
