//! The workflows on MIMIC, against what was planted in a synthetic hospital.

mod linkage;
mod real_data;
mod real_shifts;
mod splits;

use std::path::Path;

use noteshift::Silent;
use noteshift::study::Databases;
use noteshift::synth::{Hospital, Truth};
use tempfile::TempDir;

fn hospital(iii: usize, iv: usize, seed: u64) -> (TempDir, Truth) {
    let folder = tempfile::tempdir().unwrap();
    let truth =
        Hospital::new().with_admissions(iii, iv).unwrap().with_seed(seed).write(folder.path(), &Silent).unwrap();
    (folder, truth)
}

fn databases(hospital: &Path) -> Databases {
    Databases::new(hospital.join(Hospital::III), hospital.join(Hospital::IV))
        .with_carevue(hospital.join(Hospital::CAREVUE))
}

fn parsed(json: &str) -> serde_json::Value {
    serde_json::from_str(json).unwrap()
}
