//! Runs the `synth` program.

use noteshift::Silent;
use noteshift::mimic::Database;
use noteshift::synth::{Hospital, Truth};

use crate::subcommand;

#[test]
fn it_writes_databases_that_load_and_never_writes_over_them() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/hospital");
    // As a run that was killed leaves it.
    std::fs::create_dir_all(path.join(".noteshift-draft-1")).unwrap();
    let flags = ["--iii", "40", "--iv", "90", "--seed", "7", "--gzip"];
    let synth = || subcommand("synth").arg(&path).args(flags).output().unwrap();
    assert!(String::from_utf8(synth().stdout).unwrap().contains("synthetic hospital"));

    assert!(path.join(Hospital::III).join("NOTEEVENTS.csv.gz").is_file());
    let truth = Truth::read(&path).unwrap();
    for (name, count) in [(Hospital::III, 40), (Hospital::IV, 90), (Hospital::CAREVUE, truth.carevue.admissions)] {
        assert_eq!(Database::open(path.join(name), &Silent).unwrap().admissions().len(), count);
    }
    assert_eq!(truth.seed, 7);

    let again = synth();
    assert_eq!(again.status.code(), Some(2));
    assert!(String::from_utf8(again.stderr).unwrap().contains("is not empty"));
}
