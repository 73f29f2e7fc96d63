//! Tables to admissions.

use std::fs;

use noteshift_core::{Code, IcdVersion, Silent};
use noteshift_mimic::{AdmissionFeature, Error, MimicVersion, admission_ids};

use crate::support::Folder;

const TABLES_III: [&str; 5] =
    ["ADMISSIONS.csv", "PATIENTS.csv", "DIAGNOSES_ICD.csv", "PROCEDURES_ICD.csv", "ICUSTAYS.csv"];

#[test]
fn mimic_iii_gives_the_six_features() {
    let database = Folder::iii().open();
    let features = |id| {
        AdmissionFeature::ALL.iter().map(|feature| feature.of(database.admission(id).unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(database.version(), MimicVersion::Iii);
    assert_eq!(features(11), [0.0, 3.5, 49.0, 3.0, 1.0, 0.0]);
    assert_eq!(features(12), [1.0, 20.0, 91.0, 3.0, 0.0, 1.0]);
    assert_eq!(features(14), [0.0, -0.25, 51.0, 0.0, 0.0, 0.0]);
    assert_eq!(database.skipped().without_code, 1);
    let icu: Vec<_> = database.admissions().iter().map(|stay| (stay.icu_stays, stay.icu_days, stay.newborn)).collect();
    assert_eq!(icu, [(2, Some(2.0), false), (1, None, false), (0, None, true), (0, None, false)]);
    assert_eq!(database.admission(11).unwrap().second_of_day, 7 * 3600 + 15 * 60);
}

#[test]
fn a_masked_age_is_91_in_iii_and_ages_on_in_iv_until_they_are_compared() {
    let (iii, iv) = (Folder::iii().open(), Folder::iv().open());
    let ages = [iii.admission(12), iv.admission(11), iv.admission(21)]
        .map(|stay| stay.map(|stay| (stay.age, stay.capped_age())));
    assert_eq!(ages, [Some((91, 91)), Some((94, 91)), Some((42, 42))]);
}

#[test]
fn real_years_follow_the_anchor() {
    let iv = Folder::iv().open();
    let years: Vec<_> =
        iv.admissions().iter().map(|stay| (stay.earliest_admission_year, stay.earliest_discharge_year)).collect();
    assert_eq!(years, [(Some(2011), Some(2011)), (Some(2022), Some(2023))]);
}

#[test]
fn codes_keep_their_zeros_and_their_version() {
    let (iii, iv) = (Folder::iii().open(), Folder::iv().open());
    let spelled: Vec<_> = iii.admission(12).unwrap().diagnoses.iter().map(Code::as_str).collect();
    assert_eq!(spelled, ["01882", "1882", "V667"]);
    assert_eq!(iv.admission(11).unwrap().diagnoses, [Code::diagnosis(IcdVersion::Icd9, "E849.0").unwrap()]);
    assert_eq!(iv.admission(21).unwrap().icd_version(), Some(IcdVersion::Icd10));
    assert_eq!(AdmissionFeature::Palliative.of(iv.admission(21).unwrap()), 1.0);
}

#[test]
fn tables_as_people_save_them_give_the_same_admissions() {
    fn reversed(text: &str) -> String {
        let mut lines: Vec<_> = text.split_inclusive('\n').collect();
        lines[1..].reverse();
        lines.concat()
    }
    let edits: [fn(&str) -> String; 9] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.to_lowercase(),
        |text| text.replace(',', ";"),
        |text| text.replace(',', "\t"),
        |text| text.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
        |text| format!("Exported table\n\n{text}\n\n"),
        |text| text.replace(" 0", "T0").replace(",0\n", ",0.0\n"),
        |text| text.trim_end().to_owned(),
        reversed,
    ];
    let clean = Folder::iii().open();
    for (number, edit) in edits.iter().enumerate() {
        let folder = TABLES_III.iter().fold(Folder::iii(), |folder, table| folder.edited(table, edit));
        assert_eq!(folder.open().admissions(), clean.admissions(), "edit {number}");
    }
}

#[test]
fn files_may_be_gzipped_in_any_case_and_out_of_their_modules() {
    let plain = Folder::iii();
    let packed = TABLES_III.iter().fold(Folder::empty(), |folder, table| {
        folder.with(&format!("{}.GZ", table.to_lowercase()), &fs::read_to_string(plain.join(table)).unwrap())
    });
    assert_eq!(packed.open().admissions(), plain.open().admissions());

    let (nested, flat) = (Folder::iv(), Folder::empty());
    for file in ["hosp", "icu"].iter().flat_map(|module| fs::read_dir(nested.join(module)).unwrap()).flatten() {
        fs::copy(file.path(), flat.path().join(file.file_name())).unwrap();
    }
    assert_eq!((flat.open().version(), flat.open().admissions()), (MimicVersion::Iv, nested.open().admissions()));
}

#[test]
fn the_carevue_subset_needs_only_its_admissions() {
    let subset = Folder::empty().with("ADMISSIONS.csv.gz", "row_id,subject_id,hadm_id\n1,2,12\n");
    assert_eq!(admission_ids(subset.path(), &Silent).unwrap(), [12].into());
}

#[test]
fn a_lab_value_is_the_first_number_of_the_admission() {
    let folder = Folder::iv()
        .with("hosp/d_labitems.csv", "itemid,label,fluid\n1,Lactate,Blood\n2,Glucose,Blood\n3,Glucose,Urine\n")
        .with(
            "hosp/labevents.csv",
            "hadm_id,itemid,charttime,valuenum\n11,1,2183-06-01 12:00:00,1.1\n11,1,2183-06-01 09:00:00,4.2\n\
             11,1,2183-06-01 08:30:00,\n,1,2183-05-01 09:00:00,0.5\n21,2,2132-12-31 09:00:00,99\n",
        );
    let database = folder.open();
    let labs = database.labs(&["LACTATE", "2"], &Silent).unwrap();
    let values: Vec<_> = labs.iter().map(|lab| (lab.item(), lab.value(11), lab.value(21))).collect();
    assert_eq!(values, [(1, Some(4.2), None), (2, None, Some(99.0))]);

    let error = database.labs(&["glucose"], &Silent).unwrap_err();
    assert!(
        matches!(&error, Error::Lab { candidates, .. } if candidates == &["2 (glucose in blood)", "3 (glucose in urine)"])
    );
}
