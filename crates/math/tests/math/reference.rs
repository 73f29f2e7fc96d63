use ndarray::{Array1, Array2, s};
use noteshift_math::{Logistic, Rbf, principal_components};
use rand::RngExt;

/// Made by scripts/reference/numerics.py.
fn reference(name: &str) -> Array1<f32> {
    let all: serde_json::Value = serde_json::from_str(include_str!("../fixtures/reference.json")).unwrap();
    serde_json::from_value::<Vec<f32>>(all[name].clone()).unwrap().into()
}

fn rows() -> Array2<f32> {
    reference("rows").into_shape_with_order((30, 4)).unwrap()
}

#[track_caller]
fn assert_close(ours: Array1<f32>, theirs: Array1<f32>, tolerance: f32) {
    assert!((&ours - &theirs).iter().all(|gap| gap.abs() <= tolerance), "{ours} is not {theirs}");
}

#[test]
fn logistic_regression_matches_scikit_learn() {
    let labels: Vec<bool> = (0..30).map(|row| row < 12).collect();
    let model = Logistic::fit(rows().view(), &labels, 2.0).unwrap();
    assert_close(model.weights().to_owned(), reference("weights"), 2e-3);
    assert_close(vec![model.intercept()].into(), reference("intercept"), 2e-3);
    let probabilities = model.probabilities(rows().view()).unwrap();
    assert_close(probabilities.iter().map(|&p| p as f32).collect(), reference("probabilities"), 1e-3);
    assert!(Logistic::fit(rows().view(), &labels, f32::NAN).is_err());
}

#[test]
fn logistic_regression_reaches_the_minimum_when_columns_differ_widely_in_scale() {
    let mut rng = noteshift_math::rng(0, "logistic");
    for (penalty, signal) in [(1.0, 0.3), (0.01, 3.0), (100.0, 0.0)] {
        let rows = Array2::from_shape_fn((1200, 90), |(row, column)| {
            (rng.random_range(-1.0..1.0) + signal * (row % 2) as f32 + 0.5) / (column + 1) as f32
        });
        let labels: Vec<bool> = (0..1200).map(|row| row % 2 == 1).collect();
        let model = Logistic::fit(rows.view(), &labels, penalty).unwrap();
        let misses = model.probabilities(rows.view()).unwrap().into_iter().zip(&labels);
        let misses: Array1<f32> = misses.map(|(p, &label)| p as f32 - f32::from(label)).collect();
        // At the start, the gradient is in the tens or hundreds.
        assert_close(misses.dot(&rows), &model.weights() * -penalty, 0.05);
        assert!(misses.sum().abs() < 0.05, "{}", misses.sum());
    }
}

#[test]
fn principal_components_match_scikit_learn_up_to_sign() {
    let ours = principal_components(rows().view(), 2, 0).unwrap();
    let theirs = reference("components").into_shape_with_order((30, 2)).unwrap();
    for (ours, theirs) in ours.columns().into_iter().zip(theirs.columns()) {
        assert_close(&ours * ours.dot(&theirs).signum(), theirs.to_owned(), 1e-3);
    }
}

#[test]
fn both_estimators_of_mmd_are_the_means_of_their_definitions() {
    let mut rng = noteshift_math::rng(0, "rows");
    let rows = Array2::from_shape_fn((900, 5), |(row, _)| rng.random::<f32>() + row as f32 / 900.0);
    let kernel = Rbf::at_median_distance(rows.view());
    let matrix = kernel.matrix(rows.view()).mapv(f64::from);
    let [a, b, across] =
        [s![..600, ..600], s![600.., 600..], s![..600, 600..]].map(|at| matrix.slice(at).mean().unwrap());
    let without_own = |mean: f64, notes: f64| (notes * mean - 1.0) / (notes - 1.0);

    let sums = noteshift_math::KernelSums::exact(kernel, rows.view(), 600);
    assert!((sums.mmd(noteshift_math::Estimator::Biased) - (a + b - 2.0 * across)).abs() < 1e-5);
    let unbiased = without_own(a, 600.0) + without_own(b, 300.0) - 2.0 * across;
    assert!((sums.mmd(noteshift_math::Estimator::Unbiased) - unbiased).abs() < 1e-5);
}

#[test]
fn equal_rows_have_no_components() {
    let places = principal_components(Array2::from_elem((9, 5), 0.3).view(), 2, 0).unwrap();
    assert!(places.iter().all(|&place| place == 0.0));
}

#[test]
fn the_kernel_matches_scikit_learn_and_its_features_approach_it() {
    let kernel = Rbf::at_median_distance(rows().view());
    assert_close(vec![kernel.sigma()].into(), reference("sigma"), 1e-4);
    assert_close(kernel.matrix(rows().view()).row(0).to_owned(), reference("first_kernel_row"), 1e-5);
    let features = kernel.features(rows().view(), 20_000, 0);
    assert_close(features.dot(&features.row(0)), reference("first_kernel_row"), 0.03);
}
