use noteshift_core::{Column, Embeddings, Note, Pool, Side};
use noteshift_math::{Design, Permutations, combine_by_smallest_p, p_value, rng, searched_sample};
use rand::RngExt;

use crate::design;

#[test]
fn a_p_value_counts_the_real_labelling_and_its_ties() {
    assert_eq!(p_value(&[9.0, 1.0, 2.0, 3.0]), 0.25);
    assert_eq!(p_value(&[2.0, 1.0, 2.0 - 1e-9, 3.0]), 0.75);
}

#[test]
fn combining_statistics_keeps_the_false_alarm_rate() {
    let mut rng = rng(0, "null statistics");
    let alarms = (0..2000).filter(|_| {
        let statistics: Vec<Vec<f64>> = (0..5).map(|_| (0..100).map(|_| rng.random()).collect()).collect();
        combine_by_smallest_p(&statistics) <= 0.05
    });
    assert!((75..=125).contains(&alarms.count()));
}

#[test]
fn a_statistic_counted_twice_costs_nothing() {
    let statistic: Vec<f64> = [96.5].into_iter().chain((1..100).map(f64::from)).collect();
    assert_eq!(combine_by_smallest_p(&[statistic.clone(), statistic]), 0.04);
}

#[test]
fn relabellings_keep_a_group_together_and_swap_a_shared_group_within_itself() {
    let contrasts = design([0, 0, 1, 9], [2, 2, 3, 9]).contrasts(200, 0);
    let weights = contrasts.weights();
    for labelling in weights.columns() {
        assert_eq!((labelling[0], labelling[4], labelling[3]), (labelling[1], labelling[5], -labelling[7]));
        assert!(labelling.sum().abs() < 1e-5);
    }
    for row in [0, 3] {
        assert!((70..=130).contains(&weights.row(row).iter().filter(|&&weight| weight > 0.0).count()));
    }
}

#[test]
fn z_scores_are_those_of_the_two_sample_test_of_shares() {
    // 60 of 100 against 40 of 100: 0.2 / sqrt(0.25 · 2 / 100).
    let column = Column::from_dense((0..200).map(|row| f32::from(row % 100 < if row < 100 { 60 } else { 40 })));
    let constant = Column::from_dense([1.0; 200]);
    let z = design(0..100, 100..200).contrasts(9999, 0).z_scores(&[&column, &constant]).observed;
    assert!((z[0] - 2.828).abs() < 0.1 && z[1] == 0.0, "{z:?}");
}

#[test]
fn few_groups_cannot_give_a_small_p_value() {
    // 20 ways to choose 3 of 6, in mirrored pairs.
    assert!((design(0..3, 3..6).smallest_p_value(999) - 0.1).abs() < 1e-12);
}

#[test]
fn a_significance_level_outside_the_range_is_refused() {
    assert!([0.0, 1.0, -0.1, f64::NAN].into_iter().all(|alpha| Permutations::for_alpha(alpha).is_err()));
    assert_eq!(Permutations::for_alpha(0.001).unwrap().count(), 4999);
}

#[test]
fn a_large_side_is_sampled_by_group_and_a_small_one_is_kept() {
    let notes: Vec<Note> = (0..30_100).map(|row| Note::new("", "text").with_group((row / 10).to_string())).collect();
    let embeddings = Embeddings::new(ndarray::Array2::zeros((notes.len(), 1))).unwrap();
    let pool = Pool::new(&notes[..100], &notes[100..], embeddings).unwrap();
    let sample = searched_sample(&pool, 0).unwrap().unwrap();
    assert_eq!((sample.rows(Side::A).len(), sample.rows(Side::B).len()), (100, 20_000));
    assert_eq!(Design::of(&sample).unit_count(), 2010);
    assert!(sample.notes().iter().any(|note| note.group().unwrap().parse::<usize>().unwrap() > 3000));
    assert!(searched_sample(&sample, 0).unwrap().is_none());
}

#[test]
fn patients_with_more_notes_on_one_side_cause_no_false_alarms() {
    let design = design(0..100, (0..400).map(|row| row / 4));
    let mut rng = rng(0, "rare terms");
    let is_alarm = |&seed: &u64| {
        let mut rare_term = || Column::from_dense((0..500).map(|_| f32::from(rng.random_bool(0.02))));
        let terms: Vec<Column> = (0..200).map(|_| rare_term()).collect();
        p_value(&design.contrasts(99, seed).z_scores(&terms.iter().collect::<Vec<_>>()).largest) <= 0.05
    };
    assert!((0..200).filter(is_alarm).count() <= 18);
}

#[test]
fn patients_who_are_only_in_a_count_even_when_all_of_b_is_in_both() {
    let only_they_have_it = Column::from_dense((0..350).map(|row| f32::from((100..250).contains(&row))));
    assert!(design(0..250, 0..100).contrasts(999, 0).z_scores(&[&only_they_have_it]).observed[0] > 8.0);
}
