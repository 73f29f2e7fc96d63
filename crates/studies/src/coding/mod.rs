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
use noteshift_core::{Admission, Code, Grouping, IcdVersion, Result};
use noteshift_gem::{Frequencies, Gem, GemMapper, Policy};
use noteshift_mimic::MimicTask;
pub use study::{CodingStudy, PolicyCost, TableCost};

/// The version that the papers map to.
pub const TARGET: IcdVersion = IcdVersion::Icd9;
/// How they group the codes of an admission.
pub const GROUPING: Grouping = Grouping::ThreeDigits;

/// The mapper whose codes give the labels of a task, or with none those of diagnoses and of procedures.
pub fn mapper_for(task: Option<MimicTask>, tables: Vec<Gem>, policy: Policy) -> Result<GemMapper> {
    Ok(GemMapper::new(tables, TARGET, policy)?.with_grouping(task.map_or(GROUPING, MimicTask::grouping)))
}

/// How often the admissions have each code of one version, for [`Policy::MostFrequent`].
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
