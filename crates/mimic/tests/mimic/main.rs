//! Tests of the MIMIC readers, on tables written here and on the open demos.

mod admissions;
mod cuts;
mod export;
mod faults;
mod notes;
mod properties;
mod real_data;
mod sections;
mod splits;
mod support;
mod tasks;
