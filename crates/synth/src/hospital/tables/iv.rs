//! MIMIC-IV 2.2 and MIMIC-IV-Note.

use std::io;

use noteshift_core::{CodeKind, IcdVersion};

use super::sheet::{Sheet, stamp};
use super::{Folder, KINDS, icu_visits, titles};
use crate::hospital::note::{self, Length};
use crate::hospital::record::Record;
use crate::hospital::stay::{Stay, minutes};
use crate::hospital::{Contents, labs};

const ADMISSIONS: &str = "subject_id,hadm_id,admittime,dischtime,deathtime,admission_type,admit_provider_id,\
    admission_location,discharge_location,insurance,language,marital_status,race,edregtime,edouttime,\
    hospital_expire_flag";
const PATIENTS: &str = "subject_id,gender,anchor_age,anchor_year,anchor_year_group,dod";
const DIAGNOSES: &str = "subject_id,hadm_id,seq_num,icd_code,icd_version";
const PROCEDURES: &str = "subject_id,hadm_id,seq_num,chartdate,icd_code,icd_version";
const ICU_STAYS: &str = "subject_id,hadm_id,stay_id,first_careunit,last_careunit,intime,outtime,los";
const LAB_EVENTS: &str = "labevent_id,subject_id,hadm_id,specimen_id,itemid,order_provider_id,charttime,storetime,\
    value,valuenum,valueuom,ref_range_lower,ref_range_upper,flag,priority,comments";
const NOTES: &str = "note_id,subject_id,hadm_id,note_type,note_seq,charttime,storetime,text";
const CARE_UNIT: &str = "Medical Intensive Care Unit (MICU)";

pub(crate) struct MimicIv {
    admissions: Sheet,
    patients: Sheet,
    diagnoses: Sheet,
    procedures: Sheet,
    icu_stays: Sheet,
    lab_events: Sheet,
    notes: Sheet,
    note_length: Option<Length>,
    contents: Contents,
}

impl MimicIv {
    pub(crate) fn create(folder: &Folder, note_length: Option<Length>) -> io::Result<Self> {
        for (name, kind) in ["hosp/d_icd_diagnoses", "hosp/d_icd_procedures"].into_iter().zip(KINDS) {
            let mut dictionary = folder.sheet(name, "icd_code,icd_version,long_title")?;
            for version in [IcdVersion::Icd9, IcdVersion::Icd10] {
                for (code, title) in titles(kind, version) {
                    dictionary.row(&[&code, &version.number(), &title])?;
                }
            }
            dictionary.finish()?;
        }
        let mut items = folder.sheet("hosp/d_labitems", "itemid,label,fluid,category")?;
        for test in &labs::TESTS {
            items.row(&[&test.item_id, &test.label, &"Blood", &test.category])?;
        }
        items.finish()?;
        Ok(Self {
            admissions: folder.sheet("hosp/admissions", ADMISSIONS)?,
            patients: folder.sheet("hosp/patients", PATIENTS)?,
            diagnoses: folder.sheet("hosp/diagnoses_icd", DIAGNOSES)?,
            procedures: folder.sheet("hosp/procedures_icd", PROCEDURES)?,
            icu_stays: folder.sheet("icu/icustays", ICU_STAYS)?,
            lab_events: folder.sheet("hosp/labevents", LAB_EVENTS)?,
            notes: folder.sheet("note/discharge", NOTES)?,
            note_length,
            contents: Contents::default(),
        })
    }

    pub(crate) fn add(&mut self, record: &Record) -> io::Result<()> {
        self.contents.count(record);
        self.add_patient(record)?;
        for ((id, stay), sequence) in record.admissions.iter().zip(1..) {
            self.add_admission(record, *id, stay)?;
            self.add_labs(record, *id, stay)?;
            let Some(length) = self.note_length else { continue };
            let notes = note::write(record, stay, length);
            let (subject, time) = (record.subject_id, record.shifted(stay.discharged()));
            self.contents.summaries += usize::from(notes.summary.is_some());
            for (kind, text, delay) in [("DS", notes.summary, 60), ("AD", notes.addendum, 600)] {
                let Some(text) = text else { continue };
                let (charted, stored) = (stamp(time.start_of_day()), stamp(time + minutes(delay)));
                let note_id = format!("{subject}-{kind}-{sequence}");
                self.notes.row(&[&note_id, &subject, id, &kind, &sequence, &charted, &stored, &text])?;
            }
        }
        Ok(())
    }

    /// The anchor is the year of the first admission.
    fn add_patient(&mut self, record: &Record) -> io::Result<()> {
        let first = &record.admissions[0].1;
        let age = if first.presentation.age > 89 { 91 } else { first.presentation.age };
        let group = first.admitted.year() - (first.admitted.year() - 2008) % 3;
        self.patients.row(&[
            &record.subject_id,
            &if record.patient.is_female { "F" } else { "M" },
            &age,
            &record.shifted(first.admitted).year(),
            &format_args!("{group} - {}", group + 2),
            &record.death().map(|time| time.date().to_string()).unwrap_or_default(),
        ])
    }

    #[rustfmt::skip]
    fn add_admission(&mut self, record: &Record, id: u64, stay: &Stay) -> io::Result<()> {
        let (subject, version) = (record.subject_id, stay.version().number());
        let (admitted, discharged) = (record.shifted(stay.admitted), record.shifted(stay.discharged()));
        self.admissions.row(&[
            &subject, &id, &stamp(admitted), &stamp(discharged), &stamp(stay.died.then_some(discharged)), &"EW EMER.",
            &"PSYNTH", &"EMERGENCY ROOM", &if stay.died { "DIED" } else { "HOME" }, &"SYNTHETIC", &"ENGLISH", &"",
            &"UNKNOWN", &"", &"", &u8::from(stay.died),
        ])?;
        // Last first, since the real tables are not in order of `seq_num` either.
        for (index, code) in stay.codes(CodeKind::Diagnosis).iter().enumerate().rev() {
            self.diagnoses.row(&[&subject, &id, &(index + 1), code, &version])?;
        }
        for (index, code) in stay.codes(CodeKind::Procedure).iter().enumerate().rev() {
            self.procedures.row(&[&subject, &id, &(index + 1), &admitted.date(), code, &version])?;
        }
        for (start, end, days) in icu_visits(record, stay) {
            let visit = 30_000_000 + self.icu_stays.next_row();
            self.icu_stays.row(&[&subject, &id, &visit, &CARE_UNIT, &CARE_UNIT, &stamp(start), &stamp(end), &days])?;
        }
        Ok(())
    }

    #[rustfmt::skip]
    fn add_labs(&mut self, record: &Record, id: u64, stay: &Stay) -> io::Result<()> {
        for result in labs::results(stay) {
            let time = stamp(record.shifted(stay.admitted) + minutes(result.minute));
            let (test, value, specimen) = (result.test, result.value, self.lab_events.next_row());
            // As in the real table, some results are tied to no admission.
            let admission = if specimen.is_multiple_of(25) { String::new() } else { id.to_string() };
            self.lab_events.numbered_row(&[
                &record.subject_id, &admission, &specimen, &test.item_id, &"", &time, &time, &value, &value,
                &test.unit, &test.range.0, &test.range.1, &result.flag(), &"ROUTINE", &"",
            ])?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> io::Result<Contents> {
        [self.admissions, self.patients, self.diagnoses, self.procedures, self.icu_stays, self.lab_events, self.notes]
            .into_iter()
            .try_for_each(Sheet::finish)?;
        Ok(self.contents)
    }
}
