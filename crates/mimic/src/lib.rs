//! Reads MIMIC-III and MIMIC-IV, as PhysioNet ships them, into admissions.

mod database;
mod error;
mod features;
mod labs;
mod tables;

pub use database::{Database, SkippedRows, Version, admission_ids};
pub use error::Error;
pub use features::Feature;
pub use labs::Lab;
