//! Workflows on MIMIC: from the folders that PhysioNet ships to both papers' data sets and studies.
//!
//! [`Databases`] matches MIMIC-III to MIMIC-IV and divides them into Grundmann et al.'s splits:
//!
//! ```no_run
//! use noteshift::Silent;
//! use noteshift::mimic::{MimicTask, Split};
//! use noteshift::study::Databases;
//!
//! let dataset = Databases::new("mimiciii/1.4", "mimiciv/2.2").with_notes("mimic-iv-note/2.2").split(&Silent)?;
//! let mortality = dataset.task(MimicTask::Mortality, None, &Silent)?;
//! let training = mortality.examples(Split::IiiTrain)?.notes;
//! let ward = mortality.sample(Split::IvHosp, 5000)?.notes;
//! # Ok::<(), noteshift::Error>(())
//! ```
//!
//! [`RealShifts`] repeats SIReNs's two studies of MIMIC-IV's hospital courses.

mod databases;
mod dataset;
mod dataset_page;
mod examples;
mod files;
mod linkage;
mod linkage_page;
mod real_shifts;

pub use databases::Databases;
pub use dataset::Dataset;
pub use examples::{Examples, TaskSplits};
pub use linkage::Linkage;
pub use real_shifts::{Cohort, CohortDistance, Depression, HeadingTrend, RealShifts, YearOfNotes};

/// A page that says in its title when its data is not MIMIC's.
fn titled(title: &str, is_synthetic: bool) -> noteshift_report::Page {
    noteshift_report::Page::new(if is_synthetic { format!("{title} (synthetic data)") } else { title.to_owned() })
}
