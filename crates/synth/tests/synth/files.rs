use std::fs;
use std::io::Read;
use std::path::Path;

use noteshift_core::Silent;
use noteshift_gem::{Code, CodeKind, CodeMapper, Gem, GemMapper, IcdVersion, Policy};
use noteshift_synth::{DecoyKind, Error, Hospital, Truth};

use crate::{HOSPITAL, rows};

#[test]
fn the_truth_counts_what_the_tables_hold() {
    assert_eq!(Truth::read(&HOSPITAL.folder).unwrap(), HOSPITAL.truth);
    for (contents, database, asked) in
        [(HOSPITAL.truth.iii, &HOSPITAL.iii, 1200), (HOSPITAL.truth.iv, &HOSPITAL.iv, 5000)]
    {
        let count =
            |holds: fn(&crate::Admission) -> bool| database.values().filter(|admission| holds(admission)).count();
        assert_eq!((contents.admissions, database.len()), (asked, asked));
        assert_eq!(contents.deaths, count(|admission| admission.died()));
        assert_eq!(contents.icu, count(|admission| admission.has_icu_stay));
        assert_eq!(contents.summaries, count(|admission| admission.summary.is_some()));
    }
}

#[test]
fn any_sizes_are_met_exactly() {
    for (seed, (iii, iv)) in (0..).zip([(1, 1), (60, 2), (2, 60), (100, 100)]) {
        let folder = tempfile::tempdir().unwrap();
        let hospital = Hospital::new().with_seed(seed).with_admissions(iii, iv).unwrap().with_carevue(false);
        let truth = hospital.write(folder.path(), &Silent).unwrap();
        assert_eq!((truth.iii.admissions, truth.iv.admissions), (iii, iv));
        assert_eq!(folder.path().read_dir().unwrap().count(), 4);
    }
    assert!(Hospital::new().with_admissions(0, 5).is_err());
}

#[test]
fn only_the_seed_and_sizes_change_the_tables() {
    let table = |hospital: Hospital, name: &str| {
        let folder = tempfile::tempdir().unwrap();
        hospital.with_admissions(30, 90).unwrap().write(folder.path(), &Silent).unwrap();
        fs::read(folder.path().join(Hospital::IV).join(name)).unwrap()
    };
    let admissions = table(Hospital::new(), "hosp/admissions.csv");
    assert_eq!(admissions, table(Hospital::new().with_notes(false).with_carevue(false), "hosp/admissions.csv"));
    assert_ne!(admissions, table(Hospital::new().with_seed(1), "hosp/admissions.csv"));

    let long = Hospital::new().with_long_notes(true);
    let (mut notes, packed) = (Vec::new(), table(long.with_gzip(true), "note/discharge.csv.gz"));
    flate2::read::GzDecoder::new(packed.as_slice()).read_to_end(&mut notes).unwrap();
    assert!(notes == table(long, "note/discharge.csv"));
    let each = notes.len() / csv::Reader::from_reader(notes.as_slice()).records().count();
    assert!((9000..11_000).contains(&each), "{each} bytes a note");
}

#[test]
fn a_folder_with_anything_in_it_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("ADMISSIONS.csv"), "real").unwrap();
    assert!(matches!(Hospital::new().write(folder.path(), &Silent), Err(Error::NotEmpty { .. })));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn an_old_truth_file_opens_and_a_newer_is_refused() {
    let truth = Truth::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/hospital-v1")).unwrap();
    assert_eq!((truth.pairs[0].hadm_id_iii, truth.decoys[0].kind), (319_661, DecoyKind::TwinInIv));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(Hospital::TRUTH), r#"{"schema": 2}"#).unwrap();
    assert!(matches!(Truth::read(folder.path()), Err(Error::NewerVersion { found: 2, .. })));
}

/// Every code in the hospital's dictionaries.
fn codes() -> Vec<Code> {
    let table = |name, kind| {
        rows(HOSPITAL.folder.join(Hospital::IV).join(name)).into_iter().map(move |row| {
            let version = IcdVersion::from_number(row["icd_version"].parse().unwrap()).unwrap();
            Code::new(version, kind, &row["icd_code"]).unwrap()
        })
    };
    table("hosp/d_icd_diagnoses.csv", CodeKind::Diagnosis)
        .chain(table("hosp/d_icd_procedures.csv", CodeKind::Procedure))
        .collect()
}

#[test]
fn the_gem_tables_cover_every_code_in_both_directions() {
    let gems = Gem::read_folder(HOSPITAL.folder.join(Hospital::GEMS)).unwrap();
    for (target, expected) in [(IcdVersion::Icd9, vec!["R402142"]), (IcdVersion::Icd10, vec![])] {
        let mapped = GemMapper::new(gems.clone(), target, Policy::KeepAll).unwrap().map(&codes()).unwrap();
        let unmapped = mapped.records().iter().filter(|record| record.targets().is_empty());
        assert_eq!(unmapped.map(|record| record.source().to_string()).collect::<Vec<_>>(), expected);
    }
}
