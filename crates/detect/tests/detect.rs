//! The two-sample tests, against numpy and by simulation.

use ndarray::Array2;
use noteshift_core::{Detection, Detector, Embeddings, Note, Pool, Silent};
use noteshift_detect::{Combined, Estimator, Mmd, Permutations};
use rand::RngExt;

fn detect(test: impl Detector, rows: Array2<f32>, count_a: usize, group_size: usize) -> Detection {
    let note = |row: usize| Note::new("", row.to_string()).with_group((row / group_size).to_string());
    let notes: Vec<Note> = (0..rows.nrows()).map(note).collect();
    let pool = Pool::new(&notes[..count_a], &notes[count_a..], Embeddings::new(rows).unwrap()).unwrap();
    test.detect(&pool, 0, &Silent).unwrap()
}

fn quick() -> Mmd {
    Mmd::new().with_permutations(Permutations::new(99).unwrap())
}

#[test]
fn both_estimators_match_numpy() {
    let all: serde_json::Value =
        serde_json::from_str(include_str!("../../math/tests/fixtures/reference.json")).unwrap();
    let rows = Array2::from_shape_vec((30, 4), serde_json::from_value(all["rows"].clone()).unwrap()).unwrap();
    for (estimator, name) in [(Estimator::Biased, "mmd_biased"), (Estimator::Unbiased, "mmd_unbiased")] {
        let ours = detect(quick().with_estimator(estimator), rows.clone(), 12, 1).statistics[0].value;
        assert!((ours - all[name][0].as_f64().unwrap()).abs() < 1e-5, "{name}: {ours}");
    }
}

#[test]
fn random_features_come_near_the_exact_kernel() {
    let rows = Array2::from_shape_fn((90, 2), |(row, x)| ((row * (3 + x)) % 11 + 3 * usize::from(row < 30)) as f32);
    for estimator in [Estimator::Biased, Estimator::Unbiased] {
        let [exact, features] = [90, 0].map(|notes| {
            detect(quick().with_estimator(estimator).with_exact_kernel_up_to(notes), rows.clone(), 30, 1).statistics[0]
                .value
        });
        assert!((features / exact - 1.0).abs() < 0.1, "{features} is not {exact}");
    }
}

#[test]
fn a_pool_too_large_for_the_kernel_is_still_tested_whole() {
    let rows = Array2::from_shape_fn((6140, 1), |(row, _)| (row % 10 + 5 * usize::from(row < 40)) as f32);
    let detection = detect(Combined::new().with_permutations(Permutations::new(99).unwrap()), rows, 40, 1);
    let of_all = &detection.statistics[1];
    assert_eq!((detection.p_value, &*of_all.name, of_all.p_value), (0.01, "mmd_all", 0.01));
    // The means are 5 apart, and the estimate leaves out the variance of each: 8.25 over 39, and over 6,099.
    assert!((of_all.value - (25.0 - 8.25 / 39.0 - 8.25 / 6099.0)).abs() < 1e-3, "{}", of_all.value);
}

#[test]
fn relabelling_stops_early_only_for_a_large_p_value() {
    let mut rng = noteshift_math::rng(2, "null pools");
    let p_values = Vec::from_iter((0..200).map(|_| {
        detect(Combined::new(), Array2::from_shape_simple_fn((30, 2), || rng.random::<f32>()), 15, 1).p_value
    }));
    let is_out_of =
        |p_value: f64, labellings: f64| (p_value * labellings - (p_value * labellings).round()).abs() < 1e-9;
    assert!(p_values.iter().all(|&p_value| p_value > 0.25 || is_out_of(p_value, 1000.0)));
    assert!(p_values.iter().filter(|&&p_value| p_value > 0.4).all(|&p_value| is_out_of(p_value, 256.0)));
    for level in [0.1, 0.3, 0.6] {
        let share = p_values.iter().filter(|&&p_value| p_value <= level).count() as f64 / 200.0;
        assert!((share - level).abs() < 0.09, "{share} at {level}");
    }
}

#[test]
fn far_apart_groups_get_the_smallest_p_value_and_never_zero() {
    let rows = Array2::from_shape_fn((40, 1), |(row, _)| (row + row / 20 * 1000) as f32);
    assert_eq!(detect(quick(), rows.clone(), 20, 1).p_value, 0.01);
    assert_eq!(detect(Combined::new(), rows, 20, 1).p_value, 0.001);
}

#[test]
fn equal_embeddings_give_no_shift_and_no_nan() {
    let detection = detect(Combined::new(), Array2::from_elem((20, 3), 0.7), 10, 1);
    assert_eq!(detection.p_value, 1.0);
    assert!(detection.statistics[0].value.abs() < 1e-6);
}

/// How many of 400 pools with no shift are called shifted. Notes come in tens that share `tie` of a patient's offset.
fn false_alarms(count_a: usize, tie: f32, group_size: usize) -> usize {
    let mut rng = noteshift_math::rng(1, "null pools");
    let is_alarm = |_: &usize| {
        let patients = Array2::from_shape_simple_fn((20, 3), || rng.random::<f32>());
        let rows = Array2::from_shape_fn((200, 3), |(row, x)| tie * patients[(row / 10, x)] + rng.random::<f32>());
        detect(quick(), rows, count_a, group_size).p_value <= 0.05
    };
    (0..400).filter(is_alarm).count()
}

#[test]
fn about_one_random_split_in_twenty_is_shifted() {
    for count_a in [100, 180] {
        assert!((9..=32).contains(&false_alarms(count_a, 0.0, 1)));
    }
}

#[test]
fn a_patients_notes_cause_false_alarms_unless_the_group_is_given() {
    assert!(false_alarms(100, 1.0, 1) > 200);
    assert!((9..=32).contains(&false_alarms(100, 1.0, 10)));
}

#[test]
fn random_features_find_a_small_shift_in_a_large_pool() {
    let mut rng = noteshift_math::rng(0, "large pool");
    let mut pool =
        |shift: f32| Array2::from_shape_fn((6400, 2), |(row, _)| rng.random::<f32>() + shift * (row / 3200) as f32);
    assert_eq!(detect(quick(), pool(0.04), 3200, 1).p_value, 0.01);
    assert!(detect(quick(), pool(0.0), 3200, 1).p_value > 0.01);
}
