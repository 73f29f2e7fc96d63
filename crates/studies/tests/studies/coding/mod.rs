//! Tests of the coding study.

mod real_data;

use noteshift::coding::{CodingStudy, frequencies, write_mapped};
use noteshift::gem::{Gem, GemMapper, Policy, TableId};
use noteshift::mimic::Database;
use noteshift::synth::Hospital;
use noteshift::{Admission, Grouping, IcdVersion, Silent};
use tempfile::TempDir;

fn hospital() -> (TempDir, Vec<Gem>, Database) {
    let folder = tempfile::tempdir().unwrap();
    Hospital::new().with_admissions(20, 1500).unwrap().with_notes(false).write(&folder, &Silent).unwrap();
    let gems = Gem::read_folder(folder.path().join(Hospital::GEMS)).unwrap();
    let database = Database::open(folder.path().join(Hospital::IV), &Silent).unwrap();
    (folder, gems, database)
}

#[test]
fn the_study_blames_the_planted_codes_and_says_that_they_are_synthetic() {
    let (_folder, gems, database) = hospital();
    let study = CodingStudy::run(&gems, &database, None, Grouping::ThreeDigits, &Silent).unwrap();
    let is_papers = |table, grouping| (table, grouping) == (TableId::DiagnosesTo9, Grouping::ThreeDigits);
    let impact = &study.costs.iter().find(|cost| is_papers(cost.table, cost.grouping)).unwrap().impact;

    let planted = ["A047", "F329", "I2510", "I272", "J449", "K5660", "R402142"];
    let mut blamed: Vec<_> = impact.culprits.iter().map(|culprit| culprit.code.as_str()).collect();
    blamed.sort_unstable();
    assert_eq!(blamed, planted);
    let has_one = |admission: &&Admission| admission.diagnoses.iter().any(|code| planted.contains(&code.as_str()));
    assert_eq!(impact.affected, database.admissions().iter().filter(has_one).count());

    assert!(study.policies.iter().all(|cost| cost.policy != "most-frequent"));
    assert!(study.page().html().contains("synthetic hospital") && study.page().charts().count() >= 3);
}

#[test]
fn tables_that_fit_no_code_are_refused() {
    let (folder, gems, _) = hospital();
    let old = Database::open(folder.path().join(Hospital::III), &Silent).unwrap();
    assert!(frequencies(old.admissions(), IcdVersion::Icd10).is_none());
    let error = CodingStudy::run(&gems[..2], &old, None, Grouping::Full, &Silent).unwrap_err();
    assert!(error.to_string().contains("no GEM table for the codes in"), "{error}");
}

#[test]
fn the_file_records_every_code() {
    let (folder, gems, database) = hospital();
    let policy = Policy::MostFrequent(frequencies(database.admissions(), IcdVersion::Icd9).unwrap());
    let path = folder.path().join("mapped.csv");
    let impact =
        write_mapped(&path, database.admissions(), &GemMapper::new(gems, IcdVersion::Icd9, policy).unwrap()).unwrap();
    assert_eq!((impact.kept, impact.complete), (1500, 1500));

    let text = std::fs::read_to_string(path).unwrap();
    let codes: usize = database.admissions().iter().map(|stay| stay.diagnoses.len() + stay.procedures.len()).sum();
    assert_eq!(text.lines().count(), 1 + codes);
    for row in [
        ",diagnosis,10,F329,311,most_frequent,listed,,0\n",
        ",diagnosis,10,A047,00845,unique,category,A047,0\n",
        ",diagnosis,10,R6521,78552 99592,unique,listed,,0\n",
        ",diagnosis,10,R402142,,no_map,listed,,0\n",
        ",procedure,9,0066,0066,unchanged,listed,,0\n",
    ] {
        assert!(text.contains(row), "{row}");
    }
}
