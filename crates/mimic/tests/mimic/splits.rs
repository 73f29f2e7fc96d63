//! Dividing admissions into the named splits.

use noteshift_core::{Admission, AmbiguousMatch, Code, IcdVersion, MatchedPair, Matches, Silent};
use noteshift_mimic::{PatientSplit, Split, Splits};

use crate::support::Folder;

fn lists(test: &str) -> Folder {
    Folder::empty()
        .with("mimic_train.csv", "SUBJECT_ID\n1\n")
        .with("mimic_val.csv", "SUBJECT_ID\n2\n")
        .with("mimic_test.csv", &format!("SUBJECT_ID\n{test}\n"))
}

fn stay(id: u64, patient: u64, icu_days: Option<f64>, versions: &[IcdVersion]) -> Admission {
    let mut stay = Admission::new(id, patient);
    (stay.icu_stays, stay.icu_days) = (icu_days.is_some().into(), icu_days);
    stay.diagnoses = versions.iter().map(|&version| Code::diagnosis(version, "E030").unwrap()).collect();
    (stay.age, stay.stay_seconds, stay.died) = (80 + 2 * id as u16, 86_400 * id as i64, id == 7);
    stay
}

#[test]
fn each_admission_goes_where_the_paper_puts_it() {
    use IcdVersion::{Icd9, Icd10};
    let iii = [(1, 1), (2, 1), (3, 2), (4, 3), (5, 9)].map(|(id, patient)| stay(id, patient, Some(1.0), &[Icd9]));
    let iv = [
        stay(1, 3, Some(1.0), &[Icd9]),
        stay(2, 5, Some(1.0), &[Icd9]),
        stay(3, 6, Some(1.0), &[Icd9]),
        stay(4, 7, None, &[Icd9]),
        stay(5, 3, Some(1.0), &[Icd9]),
        stay(6, 8, Some(2.0), &[Icd10]),
        stay(7, 8, Some(6.0), &[Icd9, Icd10]),
        stay(8, 9, None, &[Icd10]),
    ];
    let mut matches = Matches::default();
    matches.pairs = vec![MatchedPair::new(1, 1), MatchedPair::new(4, 4)];
    matches.ambiguous = vec![AmbiguousMatch::new(vec![2], vec![2, 3])];
    let patients = PatientSplit::read(lists("3").path(), &Silent).unwrap();
    let splits = Splits::new(&iii.each_ref(), &iv.each_ref(), &matches, &patients);

    let expected: [&[u64]; 9] = [&[1, 2], &[3], &[4], &[4], &[4, 8], &[1, 2, 3, 5, 6, 7], &[5, 6, 7], &[5], &[6]];
    assert_eq!(Split::ALL.iter().map(|&split| splits.ids(split)).collect::<Vec<_>>(), expected);
    assert_eq!((splits.unlisted(), splits.statistics(Split::IvIcu).training_stays), (1, 3));
    let new = splits.statistics(Split::IvIcuNotIii);
    assert_eq!((new.patients, new.training_stays, new.stays_of_training_patients), (2, 0, 1));
    let means = [new.diagnoses, new.procedures, new.hospital_days, new.icu_days, new.mortality, new.age];
    assert_eq!(means, [4.0 / 3.0, 0.0, 6.0, 3.0, 1.0 / 3.0, 272.0 / 3.0].map(Some));
    assert_eq!(splits.statistics(Split::IvHosp).icu_days, None);
}

#[test]
fn a_seeded_split_is_70_10_20_by_patient_and_follows_its_seed() {
    let mut stays: Vec<_> = (0..3000).map(|id| Admission::new(id, id % 1000)).collect();
    let of_all = |stays: &[Admission], seed| {
        let split = PatientSplit::seeded(stays, seed);
        (0..1000).map(|patient| split.of(patient).unwrap()).collect::<Vec<_>>()
    };
    let first = of_all(&stays, 0);
    let sizes =
        [Split::IiiTrain, Split::IiiVal, Split::IiiTest].map(|split| first.iter().filter(|&&of| of == split).count());
    assert_eq!(sizes, [700, 100, 200]);
    stays.reverse();
    assert_eq!(of_all(&stays, 0), first);
    assert_ne!(of_all(&stays, 1), first);
}

#[test]
fn a_patient_in_two_lists_is_refused() {
    let message = PatientSplit::read(lists("1").path(), &Silent).unwrap_err().to_string();
    assert!(message.contains("mimic_test.csv repeats an earlier `subject_id`"), "{message}");
}
