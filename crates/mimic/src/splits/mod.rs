//! The splits of Grundmann et al.

mod patients;
mod statistics;

use std::collections::HashSet;
use std::fmt;

use noteshift_core::{Admission, IcdVersion, Matches};
use serde::Serialize;

pub use self::patients::PatientSplit;
pub use self::statistics::SplitStatistics;
use self::statistics::Trained;
use crate::MimicVersion;

/// A set of admissions to train or score a model on. It is shown by the paper's name, such as `IV_ICU\III`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Split {
    /// MIMIC-III's training patients.
    IiiTrain,
    /// MIMIC-III's validation patients.
    IiiVal,
    /// MIMIC-III's test patients.
    IiiTest,
    /// The stays of III-test as MIMIC-IV has them.
    IvIiiTest,
    /// MIMIC-IV's admissions with no ICU stay.
    IvHosp,
    /// MIMIC-IV's admissions with an ICU stay, those of III-train included.
    IvIcu,
    /// Those of them that cannot be in MIMIC-III.
    IvIcuNotIii,
    /// Those of the last that are coded in ICD-9.
    IvIcu9NotIii,
    /// Those of it that are coded in ICD-10.
    IvIcu10NotIii,
}

impl Split {
    /// Every split, in the paper's order.
    pub const ALL: &[Self] = &[
        Self::IiiTrain,
        Self::IiiVal,
        Self::IiiTest,
        Self::IvIiiTest,
        Self::IvHosp,
        Self::IvIcu,
        Self::IvIcuNotIii,
        Self::IvIcu9NotIii,
        Self::IvIcu10NotIii,
    ];

    /// The database that its admissions, and their ids, belong to.
    pub fn version(self) -> MimicVersion {
        if self <= Self::IiiTest { MimicVersion::Iii } else { MimicVersion::Iv }
    }

    /// A name that suits a file, such as `iv_icu_not_iii`.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::IiiTrain => ("iii_train", "III-train"),
            Self::IiiVal => ("iii_val", "III-val"),
            Self::IiiTest => ("iii_test", "III-test"),
            Self::IvIiiTest => ("iv_iii_test", "IV_III-test"),
            Self::IvHosp => ("iv_hosp", "IV_HOSP"),
            Self::IvIcu => ("iv_icu", "IV_ICU"),
            Self::IvIcuNotIii => ("iv_icu_not_iii", r"IV_ICU\III"),
            Self::IvIcu9NotIii => ("iv_icu9_not_iii", r"IV_ICU9\III"),
            Self::IvIcu10NotIii => ("iv_icu10_not_iii", r"IV_ICU10\III"),
        }
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.names().1)
    }
}

/// The admissions of every [`Split`].
#[derive(Clone)]
pub struct Splits {
    splits: Vec<(Vec<u64>, SplitStatistics)>,
    unlisted: usize,
}

impl Splits {
    /// Divides the admissions that are given, newborns aside.
    ///
    /// `matches` should come from the whole databases. No admission that it pairs, finds ambiguous or suspects reaches
    /// a split that is "not in III".
    pub fn new(iii: &[&Admission], iv: &[&Admission], matches: &Matches, patients: &PatientSplit) -> Self {
        let [iii, iv] = [iii, iv].map(|stays| stays.iter().copied().filter(|stay| !stay.newborn).collect::<Vec<_>>());
        let of_iii = |split| iii.iter().filter(move |stay| patients.of(stay.patient) == Some(split));
        let tested: HashSet<u64> = of_iii(Split::IiiTest).map(|stay| stay.id).collect();
        let tested: HashSet<u64> =
            matches.pairs.iter().filter(|pair| tested.contains(&pair.iii)).map(|pair| pair.iv).collect();
        let shared = matches.maybe_in_iii();
        let is_new = |stay: &Admission| stay.icu_stays > 0 && !shared.contains(&stay.id);
        let holds = |split: Split, stay: &Admission| match split {
            Split::IiiTrain | Split::IiiVal | Split::IiiTest => patients.of(stay.patient) == Some(split),
            Split::IvIiiTest => tested.contains(&stay.id),
            Split::IvHosp => stay.icu_stays == 0,
            Split::IvIcu => stay.icu_stays > 0,
            Split::IvIcuNotIii => is_new(stay),
            Split::IvIcu9NotIii => is_new(stay) && stay.icd_version() == Some(IcdVersion::Icd9),
            Split::IvIcu10NotIii => is_new(stay) && stay.icd_version() == Some(IcdVersion::Icd10),
        };

        let (stays, patients_of_iii) = of_iii(Split::IiiTrain).map(|stay| (stay.id, stay.patient)).unzip();
        let trained_iii = Trained { stays, patients: patients_of_iii };
        let trained_iv = trained_in_iv(&trained_iii.stays, &iv, matches);
        let splits = Split::ALL.iter().map(|&split| {
            let (stays, trained) =
                if split.version() == MimicVersion::Iii { (&iii, &trained_iii) } else { (&iv, &trained_iv) };
            let members: Vec<_> = stays.iter().copied().filter(|stay| holds(split, stay)).collect();
            (members.iter().map(|stay| stay.id).collect(), SplitStatistics::of(&members, trained))
        });
        Self {
            splits: splits.collect(),
            unlisted: iii.iter().filter(|stay| patients.of(stay.patient).is_none()).count(),
        }
    }

    /// The ids of a split's admissions, in the order in which they were given.
    pub fn ids(&self, split: Split) -> &[u64] {
        &self.splits[split as usize].0
    }

    /// A split's row of Table 1.
    pub fn statistics(&self, split: Split) -> &SplitStatistics {
        &self.splits[split as usize].1
    }

    /// The admissions of MIMIC-III that are in no split because no list has their patient.
    pub fn unlisted(&self) -> usize {
        self.unlisted
    }
}

impl fmt::Debug for Splits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(Split::ALL.iter().map(|&split| (split, self.ids(split).len()))).finish()
    }
}

fn trained_in_iv(trained: &HashSet<u64>, iv: &[&Admission], matches: &Matches) -> Trained {
    let paired = matches.pairs.iter().filter(|pair| trained.contains(&pair.iii)).map(|pair| &pair.iv);
    let ambiguous = matches.ambiguous.iter().filter(|group| group.iii.iter().any(|id| trained.contains(id)));
    let stays: HashSet<u64> = paired.chain(ambiguous.flat_map(|group| &group.iv)).copied().collect();
    Trained { patients: iv.iter().filter(|stay| stays.contains(&stay.id)).map(|stay| stay.patient).collect(), stays }
}
