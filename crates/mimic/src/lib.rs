//! Reads MIMIC-III and MIMIC-IV, as PhysioNet ships them, into admissions, notes, labels and splits.
//!
//! | To | Use |
//! |---|---|
//! | Read the admissions, with their codes and ICU stays | [`Database`] |
//! | Describe them as SIReNs does | [`AdmissionFeature`], [`Database::labs`] |
//! | Stream one discharge summary for each | [`Summaries`] |
//! | Cut out the hospital course or the admission note | [`Summary::text`], or [`SummarySections`] for any text |
//! | Label them for a [`MimicTask`] | [`Labeller`] |
//! | Divide them as Grundmann et al. do | [`Splits`] |
//! | Write any of this as CSV | [`Export`] |
//!
//! Tables are read a row at a time, plain or gzipped, with headers in either case. `docs/mimic.md` has the rules.
//!
//! ```no_run
//! use noteshift_core::Silent;
//! use noteshift_mimic::{Database, Export, Part, Summaries};
//!
//! let database = Database::open("mimiciv/2.2", &Silent)?;
//! let summaries = Summaries::open(&database, Some("mimic-iv-note/2.2".as_ref()), &Silent)?;
//! Export::new().write_summaries("courses.csv", &summaries, Part::HospitalCourse, &Silent)?;
//! # Ok::<(), noteshift_core::Error>(())
//! ```

mod database;
mod error;
mod export;
mod features;
mod labs;
mod notes;
mod output;
mod sections;
mod splits;
mod tables;
mod tasks;

pub use database::{Database, MimicVersion, SkippedRows, admission_ids};
pub use error::Error;
pub use export::{Export, Exported};
pub use features::AdmissionFeature;
pub use labs::Lab;
pub use notes::{NoteCounts, Part, Summaries, Summary};
pub use output::check_output;
pub use sections::{SectionKind, SummarySections};
pub use splits::{PatientSplit, Split, SplitStatistics, Splits};
pub use tasks::{LabelCounts, Labeller, MimicTask};
