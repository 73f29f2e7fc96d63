//! MIMIC-III's patients, divided for training, validation and testing.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use noteshift_core::{Admission, Progress};
use rand::seq::SliceRandom;

use super::Split;
use crate::Error;
use crate::tables::{self, Table};

/// Which of III-train, III-val and III-test each patient of MIMIC-III is in.
#[derive(Clone)]
pub struct PatientSplit(HashMap<u64, Split>);

impl PatientSplit {
    /// A seeded split of the patients, newborns aside, into 70%, 10% and 20%.
    pub fn seeded(admissions: &[Admission], seed: u64) -> Self {
        let distinct: BTreeSet<u64> = admissions.iter().filter(|stay| !stay.newborn).map(|stay| stay.patient).collect();
        let mut patients = Vec::from_iter(distinct);
        patients.shuffle(&mut noteshift_math::rng(seed, "MIMIC-III patients"));
        let split = |place: usize| match 10 * place / patients.len() {
            0..7 => Split::IiiTrain,
            7 => Split::IiiVal,
            _ => Split::IiiTest,
        };
        Self(patients.iter().enumerate().map(|(place, &patient)| (patient, split(place))).collect())
    }

    /// Reads van Aken et al.'s lists from a folder: `mimic_train.csv`, `mimic_val.csv` and `mimic_test.csv`, each with
    /// the column `SUBJECT_ID`. A patient in two of them is an error.
    pub fn read(folder: impl AsRef<Path>, progress: &dyn Progress) -> Result<Self, Error> {
        let mut splits = HashMap::new();
        for (table, split) in [
            (Table::TRAIN_PATIENTS, Split::IiiTrain),
            (Table::VAL_PATIENTS, Split::IiiVal),
            (Table::TEST_PATIENTS, Split::IiiTest),
        ] {
            tables::read(&table.locate(folder.as_ref(), progress)?, ["subject_id"], progress, |[patient]| {
                let earlier = splits.insert(patient.id()?, split);
                if earlier.is_some_and(|earlier| earlier != split) { Err(patient.repeated()) } else { Ok(()) }
            })?;
        }
        Ok(Self(splits))
    }

    /// A patient's split, if any.
    pub fn of(&self, patient: u64) -> Option<Split> {
        self.0.get(&patient).copied()
    }
}

impl std::fmt::Debug for PatientSplit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PatientSplit({} patients)", self.0.len())
    }
}
