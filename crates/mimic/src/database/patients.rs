//! Ages and real years, from dates that have been shifted.

use std::collections::HashMap;
use std::path::Path;

use jiff::civil::Date;
use noteshift_core::{Admission, Progress};

use crate::tables::{self, Cell};
use crate::{Error, MimicVersion};

/// MIMIC-III hides an age over 89 by making it about 300.
const OLDEST_REAL_AGE: i32 = 150;

#[derive(Clone, Copy)]
pub(super) enum Patient {
    Born(Date),
    /// The patient had `age` in the shifted `year`, which was really `real_year` or up to two years later.
    Anchored {
        age: i16,
        year: i16,
        real_year: i16,
    },
}

impl Patient {
    pub(super) fn age_on(self, day: Date) -> u16 {
        let years = match self {
            Self::Born(birth) => {
                let before_birthday = (day.month(), day.day()) < (birth.month(), birth.day());
                match i32::from(day.year()) - i32::from(birth.year()) - i32::from(before_birthday) {
                    years if years > OLDEST_REAL_AGE => Admission::MASKED_AGE.into(),
                    years => years,
                }
            }
            Self::Anchored { age, year, .. } => i32::from(age) + i32::from(day.year()) - i32::from(year),
        };
        years.clamp(0, u16::MAX.into()) as u16
    }

    pub(super) fn earliest_real_year(self, day: Date) -> Option<i32> {
        match self {
            Self::Born(_) => None,
            Self::Anchored { year, real_year, .. } => {
                Some(i32::from(day.year()) - i32::from(year) + i32::from(real_year))
            }
        }
    }
}

pub(super) fn read(
    path: &Path,
    version: MimicVersion,
    progress: &dyn Progress,
) -> Result<HashMap<u64, Patient>, Error> {
    let mut patients = HashMap::new();
    let mut add = |id: Cell<'_>, patient| patients.insert(id.id()?, patient).map_or(Ok(()), |_| Err(id.repeated()));
    match version {
        MimicVersion::Iii => tables::read(path, ["subject_id", "dob"], progress, |[id, birth]| {
            add(id, Patient::Born(birth.time()?.date()))
        }),
        MimicVersion::Iv => {
            let columns = ["subject_id", "anchor_age", "anchor_year", "anchor_year_group"];
            tables::read(path, columns, progress, |[id, age, year, group]| {
                add(id, Patient::Anchored { age: age.whole()?, year: year.whole()?, real_year: group.first_year()? })
            })
        }
    }?;
    Ok(patients)
}
