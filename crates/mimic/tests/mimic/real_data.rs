//! The open demos, against their published counts and against pandas (`scripts/reference/mimic.py`).

use std::collections::HashSet;
use std::path::PathBuf;

use noteshift_core::{IcdVersion, Silent};
use noteshift_mimic::{AdmissionFeature, Database, LabelCounts, Labeller, MimicTask, MimicVersion};

fn demo(name: &str) -> Database {
    let data = PathBuf::from(std::env::var_os("NOTESHIFT_DATA").expect("NOTESHIFT_DATA is set"));
    Database::open(data.join(name), &Silent).unwrap()
}

fn sum(database: &Database, feature: AdmissionFeature) -> f64 {
    database.admissions().iter().map(|admission| feature.of(admission)).sum()
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn the_mimic_iv_demo_has_its_published_counts() {
    let iv = demo("mimic-iv-demo-2.2");
    assert_eq!((iv.version(), iv.admissions().len()), (MimicVersion::Iv, 275));
    assert_eq!(
        [AdmissionFeature::Died, AdmissionFeature::Palliative, AdmissionFeature::AnyProcedure]
            .map(|flag| sum(&iv, flag)),
        [15., 13., 187.]
    );
    assert_eq!(iv.admissions().iter().filter(|admission| admission.icu_stays > 0).count(), 128);
    assert_eq!(iv.admissions().iter().filter(|stay| stay.icd_version() == Some(IcdVersion::Icd10)).count(), 123);
    for (feature, mean, tolerance) in [
        (AdmissionFeature::LosDays, 6.8755, 5e-5),
        (AdmissionFeature::Age, 62.727, 5e-4),
        (AdmissionFeature::DiagnosisCount, 16.385, 5e-4),
    ] {
        assert!((sum(&iv, feature) / 275.0 - mean).abs() < tolerance, "{feature:?}");
    }
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn the_mimic_iii_demo_has_its_published_counts() {
    let iii = demo("mimic-iii-demo-1.4");
    assert_eq!((iii.version(), iii.admissions().len()), (MimicVersion::Iii, 129));
    assert_eq!(
        [AdmissionFeature::Died, AdmissionFeature::DiagnosisCount].map(|feature| sum(&iii, feature)),
        [40.0, 1761.0]
    );
    assert!(iii.admissions().iter().all(|admission| admission.icu_stays > 0));
    let over_89: Vec<u16> = iii.admissions().iter().map(|admission| admission.age).filter(|&age| age > 89).collect();
    assert_eq!(over_89, [91; 9]);
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn first_lab_values_agree_with_pandas() {
    let iv = demo("mimic-iv-demo-2.2");
    let lab = iv.labs(&["50912"], &Silent).unwrap().remove(0);
    let values: Vec<f64> = iv.admissions().iter().filter_map(|admission| lab.value(admission.id)).collect();
    assert_eq!(values.len(), 250);
    assert!((values.iter().sum::<f64>() - 374.5).abs() < 1e-9);
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn labels_agree_with_pandas() {
    let iii = demo("mimic-iii-demo-1.4");
    let rows = |task| {
        let labeller = Labeller::new(task, &iii, None, &Silent).unwrap();
        let label = |admission| labeller.labels(admission, &mut LabelCounts::default()).unwrap();
        iii.admissions().iter().filter_map(label).collect::<Vec<_>>()
    };
    // For each task on codes: the admissions in it, their labels in all, and the distinct labels.
    let expected = [[129, 1633, 296], [129, 8737, 1601], [113, 448, 108], [113, 2614, 578]];
    for (&task, expected) in MimicTask::ALL.iter().zip(expected) {
        let (admissions, labels) = (rows(task).len(), rows(task).concat());
        assert_eq!([admissions, labels.len(), labels.iter().collect::<HashSet<_>>().len()], expected, "{task}");
    }
    let stays = rows(MimicTask::LengthOfStay).concat();
    assert_eq!(
        MimicTask::STAY_CLASSES.map(|class| stays.iter().filter(|&stay| stay == class).count()),
        [15, 30, 35, 9]
    );
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn a_table_of_the_demo_that_lacks_its_last_row_fails_physionets_checksum() {
    let (whole, folder) = (demo("mimic-iii-demo-1.4"), crate::support::Folder::empty());
    for entry in whole.folder().read_dir().unwrap().map(Result::unwrap) {
        std::fs::write(folder.path().join(entry.file_name()), std::fs::read(entry.path()).unwrap()).unwrap();
    }
    let folder = folder.edited("PROCEDURES_ICD.csv", |text| text[..=text.trim_end().rfind('\n').unwrap()].to_owned());
    let message = Database::open(folder.path(), &Silent).unwrap_err().to_string();
    assert!(message.contains("PROCEDURES_ICD.csv does not match its checksum"), "{message}");
}
