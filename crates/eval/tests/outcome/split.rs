use std::collections::HashSet;

use noteshift_core::{Labelled, Note, OutcomeError, TaskKind, Training};
use rand::RngExt;

use crate::{labelled, task};

fn patients(count: usize, ill: usize, seed: u64) -> Labelled {
    let mut rng = noteshift_math::rng(seed, "stays");
    let stays: Vec<usize> = (0..count).flat_map(|patient| vec![patient; rng.random_range(1..5)]).collect();
    let notes =
        stays.iter().enumerate().map(|(row, patient)| Note::new("", row.to_string()).with_group(patient.to_string()));
    Labelled::binary("died", notes.collect(), stays.iter().map(|&patient| patient < ill)).unwrap()
}

#[test]
fn groups_stay_whole_and_even_two_rare_patients_reach_both_sides() {
    let groups = |notes: &Labelled| -> HashSet<String> {
        notes.corpus().notes().iter().map(|note| note.group().unwrap().to_owned()).collect()
    };
    for seed in 0..30 {
        let notes = patients(200, 2 + seed as usize, seed);
        let training = Training::split(&notes, 0.2, seed).unwrap();
        assert!(groups(training.train()).is_disjoint(&groups(training.validation())));
        assert_eq!(training.train().len() + training.validation().len(), notes.len());
        assert!((training.validation().len() as f64 / notes.len() as f64 - 0.2).abs() < 0.02);
    }
}

#[test]
fn the_seed_decides_and_copies_of_a_text_stay_together() {
    let notes = labelled(task(TaskKind::Binary, 1), (0..100).map(|row| ((row % 50).to_string(), vec![0; row % 2])));
    let split = |seed| Training::split(&notes, 0.3, seed).unwrap();
    let (first, again, other) = (split(0), split(0), split(1));
    assert!(first.validation() == again.validation() && first.validation() != other.validation());
    assert!(first.validation().corpus().texts().iter().all(|text| !first.train().corpus().texts().contains(text)));
}

#[test]
fn one_class_is_a_clear_error() {
    let error = |ill| Training::split(&patients(50, ill, 0), 0.2, 0).unwrap_err();
    assert!(matches!(error(0).downcast_ref(), Some(OutcomeError::OneClass { .. })));
    assert!(matches!(error(50).downcast_ref(), Some(OutcomeError::OneClass { .. })));
    assert!(matches!(error(1).downcast_ref(), Some(OutcomeError::NoValidation { .. })));
    assert!([0.0, 0.6, f64::NAN].iter().all(|&share| Training::split(&patients(50, 20, 0), share, 0).is_err()));
}
