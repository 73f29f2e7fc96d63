//! Two tiny databases, and invented discharge summaries in MIMIC's styles.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use noteshift_core::{Progress, Silent};
use noteshift_mimic::{Database, Error, Part, Summaries};
use tempfile::TempDir;

/// In MIMIC-IV's style, whose empty lines hold a space. Whatever was known only later has the word `LATE`.
pub(crate) const TEMPLATED: &str = " \nName:  ___                 Unit No:   ___\n \n\
    Admission Date:  ___              Discharge Date:   ___\n \nDate of Birth:  ___             Sex:   F\n \n\
    Service: MEDICINE\n \nAllergies: \nPenicillins\n \nAttending: ___.\n \nChief Complaint:\nFever to 39°C\n \n\
    Major Surgical or Invasive Procedure:\nLATE drainage\n \nHistory of Present Illness:\n\
    ___ woman with three days of cough.\n\nIn the ED, initial vitals were: 38.9 104\nLabs: WBC 14\n\n\
    ED course: fluids\n \nPast Medical History:\nAsthma\n \nSocial History:\n___\nFamily History:\nMother had gout.\n \n\
    Physical Exam:\nADMISSION EXAM\n==============\nHEENT: no nasal\ndischarge\n\nLungs: crackles\n\n\
    ==============\nDISCHARGE EXAM\n==============\nLungs: LATE clear\n \nPertinent Results:\nLATE culture\n \n\
    Brief Hospital Course:\nLATE summary.\n\nACTIVE ISSUES:\n# Pneumonia: treated.\n\nCODE STATUS: full\n\n\
    TRANSITIONAL ISSUES:\nDischarge Medications: new inhaler\nDISPOSITION: home\nRepeat the film.\n \n\
    Medications on Admission:\n1. Albuterol\n \nDischarge Medications:\n1. LATE pills\n \n\
    Discharge Disposition:\nLATE home\n \nDischarge Diagnosis:\nLATE pneumonia\n \nFollowup Instructions:\n___\n";

/// In the style of MIMIC-III's dictated notes.
pub(crate) const DICTATED: &str = "Admission Date:  [**2101-4-2**]       Discharge Date:  [**2101-4-9**]\n\n\
    ADMISSION DIAGNOSIS:  Angina.\n\nDISCHARGE DIAGNOSES:  LATE infarct.\n\n\
    HISTORY OF PRESENT ILLNESS:  Mr. [**Known lastname 12**] had\nchest pain.\n\nPMH:  Gout.\n\n\
    ADMISSION MEDICATIONS:  Aspirin.\n\nALLERGIES:\n\nSOCIAL HISTORY:  Smokes.\n\n\
    PHYSICAL EXAMINATION ON ADMISSION:  Pale.\n\nHEART:  Regular.\n\nOPERATIVE FINDINGS:  LATE plaque.\n\n\
    SUMMARY OF HOSPITAL COURSE BY SYSTEMS:  LATE bypass.\n\nCARDIOVASCULAR:  Stable.\n\n\
    CONDITION ON DISCHARGE:  LATE good.\n\nPHYSICAL EXAMINATION:  LATE pink.\n\nMEDICATIONS:  LATE statin.\n\n\
    Dictated By:[**Last Name 3**]\n";

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Admissions 11 (aged 49, lived), 12 (masked age, died), 13 (a newborn) and 14 (a negative stay).
    pub(crate) fn iii() -> Self {
        Self::empty()
            .with(
                "ADMISSIONS.csv",
                "ROW_ID,SUBJECT_ID,HADM_ID,ADMITTIME,DISCHTIME,ADMISSION_TYPE,HOSPITAL_EXPIRE_FLAG\n\
                 1,1,11,2150-03-01 07:15:00,2150-03-04 19:15:00,EMERGENCY,0\n\
                 2,2,12,2150-01-01 00:00:00,2150-01-21 00:00:00,URGENT,1\n\
                 3,3,13,2160-05-05 10:00:00,2160-05-07 10:00:00,NEWBORN,0\n\
                 4,1,14,2151-03-02 12:00:00,2151-03-02 06:00:00,EMERGENCY,0\n",
            )
            .with(
                "PATIENTS.csv",
                "SUBJECT_ID,DOB\n1,2100-03-02 00:00:00\n2,1850-01-01 00:00:00\n3,2160-05-05 00:00:00\n",
            )
            .with(
                "DIAGNOSES_ICD.csv",
                "SUBJECT_ID,HADM_ID,SEQ_NUM,ICD9_CODE\n1,11,1,42731\n1,11,2,V5861\n1,11,3,E8497\n\
                 2,12,1,01882\n2,12,2,1882\n2,12,3,V667\n3,13,1,V3000\n1,14,,\n",
            )
            .with("PROCEDURES_ICD.csv", "SUBJECT_ID,HADM_ID,SEQ_NUM,ICD9_CODE\n1,11,1,0331\n1,11,2,3893\n")
            .with("ICUSTAYS.csv", "HADM_ID,LOS\n11,1.5\n11,0.5\n12,\n")
    }

    /// Admissions 11 (ICD-9, aged 94) and 21 (ICD-10, over the new year, with an ICU stay).
    pub(crate) fn iv() -> Self {
        Self::empty()
            .with(
                "hosp/admissions.csv.gz",
                "subject_id,hadm_id,admittime,dischtime,admission_type,hospital_expire_flag\n\
                 1,11,2183-06-01 08:00:00,2183-06-02 08:00:00,URGENT,0\n\
                 2,21,2132-12-30 22:00:00,2133-01-02 10:00:00,ELECTIVE,0\n",
            )
            .with(
                "hosp/patients.csv.gz",
                "subject_id,anchor_age,anchor_year,anchor_year_group\n1,91,2180,2008 - 2010\n2,40,2130,2020 - 2022\n",
            )
            .with(
                "hosp/diagnoses_icd.csv.gz",
                "subject_id,hadm_id,seq_num,icd_code,icd_version\n1,11,1,E8490  ,9\n2,21,1,F329,10\n2,21,2,Z515,10\n",
            )
            .with("hosp/procedures_icd.csv.gz", "subject_id,hadm_id,icd_code,icd_version\n2,21,02703E6,10\n")
            .with("icu/icustays.csv.gz", "hadm_id,los\n21,1.25\n")
    }

    /// Rows of admission, date, description and text.
    pub(crate) fn with_notes_iii(self, notes: &[(&str, &str, &str, &str)]) -> Self {
        let mut table = "ROW_ID,HADM_ID,CHARTDATE,CATEGORY,DESCRIPTION,ISERROR,TEXT\n".to_owned();
        for (row, (admission, date, description, text)) in notes.iter().enumerate() {
            table += &format!("{row},{admission},{date},Discharge summary,{description},,{}\n", quoted(text));
        }
        self.with("NOTEEVENTS.csv", &(table + "99,11,2150-03-02,Nursing,Report,,Slept well.\n"))
    }

    /// Rows of admission, type and text, all charted at one time.
    pub(crate) fn with_notes_iv(self, notes: &[(&str, &str, u32, &str)]) -> Self {
        let mut table = "hadm_id,note_type,note_seq,charttime,text\n".to_owned();
        for (admission, kind, sequence, text) in notes {
            table += &format!("{admission},{kind},{sequence},2183-06-02 00:00:00,{}\n", quoted(text));
        }
        self.with("note/discharge.csv.gz", &table)
    }

    pub(crate) fn with(self, name: &str, text: &str) -> Self {
        let path = self.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if name.to_lowercase().ends_with(".gz") {
            let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            packed.write_all(text.as_bytes()).unwrap();
            fs::write(path, packed.finish().unwrap()).unwrap();
        } else {
            fs::write(path, text).unwrap();
        }
        self
    }

    /// Rewrites a plain table.
    pub(crate) fn edited(self, name: &str, edit: impl Fn(&str) -> String) -> Self {
        let text = fs::read_to_string(self.join(name)).unwrap();
        self.with(name, &edit(&text))
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub(crate) fn open(&self) -> Database {
        Database::open(self.path(), &Silent).unwrap()
    }

    /// That part of each summary, by admission.
    pub(crate) fn texts(&self, part: Part) -> Vec<(u64, String)> {
        let (database, mut texts) = (self.open(), Vec::new());
        let summaries = Summaries::open(&database, None, &Silent).unwrap();
        let read = summaries.for_each(&Silent, |admission, summary| {
            texts.extend(summary.text(part).map(|text| (admission.id, text)));
            Ok::<_, Error>(())
        });
        read.unwrap();
        texts.sort();
        texts
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

#[derive(Default)]
pub(crate) struct Warnings(pub(crate) Mutex<Vec<String>>);

impl Progress for Warnings {
    fn warn(&self, message: &str) {
        self.0.lock().unwrap().push(message.to_owned());
    }
}
