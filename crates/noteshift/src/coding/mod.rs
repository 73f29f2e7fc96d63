//! The change from ICD-9 to ICD-10: what the GEMs can translate, and what each policy for the rest costs.
//!
//! | To | Use |
//! |---|---|
//! | Count a table's mapping types | [`TableStats`] |
//! | Look codes up as a person typed them | [`Translation`] |
//! | Repeat Grundmann et al.'s analysis on MIMIC, and compare the policies | [`CodingStudy`] |
//! | Map every admission, with a record of how | [`write_mapped`] |
//!
//! `docs/icd.md` describes the policies and the output.
//!
//! ```
//! use noteshift::coding::{CodingStudy, frequencies};
//! use noteshift::synth::Hospital;
//! use noteshift::{Grouping, IcdVersion, Silent, gem::Gem, mimic::Database};
//!
//! let folder = tempfile::tempdir()?;
//! Hospital::new().with_admissions(1, 200)?.with_notes(false).write(&folder, &Silent)?;
//! let gems = Gem::read_folder(folder.path().join(Hospital::GEMS))?;
//! let mimic = Database::open(folder.path().join(Hospital::IV), &Silent)?;
//!
//! let counts = frequencies(mimic.admissions(), IcdVersion::Icd9);
//! let study = CodingStudy::run(&gems, &mimic, counts, Grouping::ThreeDigits, &Silent)?;
//! assert!(study.page().terminal().contains("F32.9"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod export;
mod lookup;
mod page;
mod study;

pub use export::write_mapped;
pub use lookup::{TableStats, Translation};
use noteshift_core::{Admission, Code, IcdVersion};
use noteshift_gem::Frequencies;
pub use study::{CodingStudy, PolicyCost, TableCost};

/// How often the admissions have each code of one version, for [`Policy::MostFrequent`](noteshift_gem::Policy).
/// `None` if they have no such code.
pub fn frequencies<'a>(
    admissions: impl IntoIterator<Item = &'a Admission>,
    version: IcdVersion,
) -> Option<Frequencies> {
    let mut codes = admissions.into_iter().flat_map(all_codes).filter(|code| code.version() == version).peekable();
    codes.peek().is_some().then(|| codes.collect())
}

fn all_codes(admission: &Admission) -> impl Iterator<Item = Code> {
    admission.diagnoses.iter().chain(&admission.procedures).copied()
}
