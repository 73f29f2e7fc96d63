use noteshift_core::{Column, Embeddings, Note, Pool, Side, Strata};
use noteshift_math::{Design, Permutations, combine_by_smallest_p, p_value, rng};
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
    let weights = contrasts.batches().next().unwrap().weights(0..8);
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
    let z = design(0..100, 100..200).contrasts(9999, 0).z_scores([column.clone(), constant]).observed;
    assert!((z[0] - 2.828).abs() < 0.01 && z[1] == 0.0, "{z:?}");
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
    let design = design(0..100, (0..3000).map(|row| 100 + row / 10));
    let sample = design.sample(200, 0);
    assert_eq!((sample.len(), sample.partition_point(|&row| design.side(row) == Side::A)), (300, 100));
    let mut units = Vec::from_iter(sample[100..].iter().map(|&row| design.unit_of()[row]));
    units.dedup();
    assert!(units.len() == 20 && units[19] > 300, "{units:?}");
}

#[test]
fn a_sample_has_many_groups_and_can_keep_a_patient_on_both_sides() {
    let huge = design((0..1000).map(|row| row / 100), (0..1000).map(|row| 10 + row / 100));
    let mut units = Vec::from_iter(huge.sample(100, 0).into_iter().map(|row| huge.unit_of()[row]));
    units.dedup();
    assert_eq!(units.len(), 20);

    let paired = design(0..50, 0..1000);
    let rows = paired.with_partners(paired.sample(50, 0));
    assert!((0..100).all(|row| rows.contains(&row)) && rows.len() <= 150, "{rows:?}");
}

#[test]
fn a_z_score_is_in_the_spread_that_relabelling_gives_whatever_the_groups_and_strata() {
    // Patients of one to four notes: some in both wards, and some on both sides.
    let note = |row: usize| {
        let patient = if row.is_multiple_of(10) {
            row % 400
        } else {
            1000 + row / (1 + row / 100 % 4) * 4 + row / 100 % 4 + row / 400 * 9000
        };
        Note::new("", "").with_group(patient.to_string()).with_attribute("ward", (row % 7 / 4).to_string())
    };
    let notes = Vec::from_iter((0..800).map(note));
    let pool =
        Pool::new(&notes[..400], &notes[400..], Embeddings::new(ndarray::Array2::zeros((800, 1))).unwrap()).unwrap();
    let by_ward = Strata::new(|note| note.attribute("ward").map(str::to_owned));
    for design in [Design::of(&pool), Design::of(&pool.clone().with_strata(by_ward))] {
        let mut rng = rng(0, "values");
        let of_patients = Vec::from_iter((0..design.unit_count()).map(|_| rng.random::<f32>()));
        let value = |row: usize| 2.0 * of_patients[design.unit_of()[row]] + rng.random::<f32>() + (row % 7 / 4) as f32;
        let (column, contrasts) = (Column::from_dense((0..800).map(value)), design.contrasts(19_999, 0));
        let sums = contrasts.sums(&column);
        let spread = (sums[1..].iter().map(|sum| sum * sum).sum::<f64>() / 19_999.0).sqrt();
        let ratio = f64::from(contrasts.z_score(&contrasts.real(), &column.into())) / (sums[0] / spread);
        assert!((ratio - 1.0).abs() < 0.03, "{ratio}");
    }
}

#[test]
fn every_choice_of_sides_is_as_likely() {
    let mut counts = std::collections::HashMap::new();
    for batch in design(0..2, 2..5).contrasts(9999, 0).batches() {
        for labelling in batch.weights(0..5).columns() {
            *counts.entry(labelling.mapv(|weight| weight > 0.0)).or_insert(0) += 1;
        }
    }
    // 10 ways to choose 2 of 5, and a standard deviation of 30.
    assert!(counts.len() == 10 && counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
}

#[test]
fn rare_words_do_not_raise_the_bar_when_one_side_is_small() {
    let mut rng = rng(0, "rare terms");
    let mut rare_term = || Column::ones(Vec::from_iter((0..5050).filter(|_| rng.random_bool(0.002))));
    let terms = Vec::from_iter((0..500).map(|_| rare_term()));
    let mut largest = design(0..50, 50..5050).contrasts(255, 0).z_scores(terms).largest;
    largest.sort_by(f64::total_cmp);
    // Of 500 normal z-scores, the largest passes 3.9 one time in twenty.
    assert!(largest[243] < 4.5, "{}", largest[243]);
}

#[test]
fn patients_with_more_notes_on_one_side_cause_no_false_alarms() {
    let design = design(0..100, (0..400).map(|row| row / 4));
    let mut rng = rng(0, "rare terms");
    let is_alarm = |&seed: &u64| {
        let mut rare_term = || Column::from_dense((0..500).map(|_| f32::from(rng.random_bool(0.02))));
        let terms: Vec<Column> = (0..200).map(|_| rare_term()).collect();
        p_value(&design.contrasts(99, seed).z_scores(terms.clone()).largest) <= 0.05
    };
    assert!((0..200).filter(is_alarm).count() <= 18);
}

#[test]
fn patients_who_are_only_in_a_count_even_when_all_of_b_is_in_both() {
    let only_they_have_it = Column::from_dense((0..350).map(|row| f32::from((100..250).contains(&row))));
    assert!(design(0..250, 0..100).contrasts(999, 0).z_scores([only_they_have_it]).observed[0] > 8.0);
}
