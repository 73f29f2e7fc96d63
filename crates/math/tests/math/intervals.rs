use noteshift_core::Unit;
use noteshift_math::{difference_interval, mean_interval, rng};
use rand::RngExt;

use crate::design;

#[test]
fn differences_of_shares_match_newcombes_worked_examples() {
    let examples =
        [([56, 70, 48, 80], [0.0524, 0.3339]), ([9, 10, 3, 10], [0.1705, 0.8090]), ([5, 56, 0, 29], [-0.0381, 0.1926])];
    for ([hits_a, a, hits_b, b], [low, high]) in examples {
        let side = |hits: usize, count: usize| (0..count).map(move |row| Some(f64::from(row < hits)));
        let values: Vec<_> = side(hits_a, a).chain(side(hits_b, b)).collect();
        let (_, interval) = difference_interval(&design(0..a, a..a + b), &values, Unit::Share).unwrap();
        assert!((interval.low - low).abs() < 1e-4 && (interval.high - high).abs() < 1e-4, "{interval:?}");
    }
}

#[test]
fn intervals_cover_the_truth_when_a_patients_notes_agree() {
    let design = design((0..200).map(|row| row / 5), (200..400).map(|row| row / 5));
    let mut rng = rng(0, "coverage");
    for unit in [Unit::Share, Unit::Mean] {
        let covers = |_: &usize| {
            let patients: Vec<bool> =
                (0..80).map(|patient| rng.random_bool(if patient < 40 { 0.5 } else { 0.3 })).collect();
            let values: Vec<_> = (0..400).map(|row| Some(f64::from(patients[row / 5]))).collect();
            let (_, interval) = difference_interval(&design, &values, unit).unwrap();
            (interval.low..=interval.high).contains(&0.2)
        };
        let covered = (0..1000).filter(covers).count();
        assert!((925..=975).contains(&covered), "{covered} of 1000");
    }
}

#[test]
fn a_side_without_values_has_no_interval() {
    assert!(difference_interval(&design([0], [1]), &[Some(1.0), None], Unit::Mean).is_none());
}

#[test]
fn one_mean_has_wilsons_interval_or_students() {
    // Newcombe's first example of 1998, and R's `t.test(1:10)`.
    let shares: Vec<_> = (0..263).map(|row| (row, f64::from(row < 81))).collect();
    let numbers: Vec<_> = (1..=10).map(|row| (row, row as f64)).collect();
    for (values, unit, [low, high]) in
        [(shares, Unit::Share, [0.2553, 0.3662]), (numbers, Unit::Mean, [3.3341, 7.6659])]
    {
        let (_, interval) = mean_interval(&values, unit).unwrap();
        assert!((interval.low - low).abs() < 5e-3 && (interval.high - high).abs() < 5e-3, "{interval:?}");
    }
}
