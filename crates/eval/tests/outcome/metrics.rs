use ndarray::Array2;
use noteshift_core::{Labelled, Note, Predictions, TaskKind};
use noteshift_eval::outcome::{Bootstrap, Estimate, Evaluation, Measure, Scored, Threshold};
use rand::RngExt;
use serde_json::Value;

use crate::{evaluate, labelled, matrix, reference, task};

#[track_caller]
fn assert_same(ours: Option<Estimate>, theirs: &Value) {
    match (ours, theirs.as_f64()) {
        (Some(ours), Some(theirs)) => {
            assert!((ours.value - theirs).abs() < 1e-9, "{ours:?} is not {theirs}");
            assert!(ours.interval.low <= ours.value && ours.value <= ours.interval.high);
        }
        (ours, theirs) => assert_eq!((ours, theirs), (None, None)),
    }
}

#[test]
fn figures_are_scikit_learns() {
    for index in 0..3 {
        let at = |name: &str| format!("/cases/{index}{name}");
        let (case, scores): (Value, _) = (reference(&at("")), matrix(&reference::<Vec<_>>(&at("/scores"))));
        let notes = (0..).map(|row: usize| row.to_string()).zip(reference::<Vec<_>>(&at("/labels")));
        let truth = labelled(task(reference(&at("/kind")), scores.ncols()), notes);
        let predictions = Predictions::new(scores).unwrap();
        let evaluation = evaluate(&predictions, &truth);
        let ours = evaluation.metrics();

        assert_eq!(ours.labels_scored, case["labels_scored"]);
        for (ours, name) in [(ours.auroc, "auroc"), (ours.auprc, "auprc"), (ours.f1, "f1"), (ours.brier, "brier")] {
            assert_same(ours, &case[name]);
        }
        let for_early_stopping = noteshift_math::macro_auroc(&predictions, &truth).unwrap().unwrap();
        assert!((for_early_stopping - case["auroc"].as_f64().unwrap()).abs() < 1e-9);

        assert_eq!(ours.classes.len(), case["classes"].as_array().unwrap().len());
        for (class, theirs) in ours.classes.iter().zip(case["classes"].as_array().unwrap()) {
            let figures = [class.precision, class.recall, class.f1, class.auroc, class.auprc];
            for (ours, name) in figures.into_iter().zip(["precision", "recall", "f1", "auroc", "auprc"]) {
                assert_same(ours, &theirs[name]);
            }
        }
        let bins: Vec<[f64; 2]> = reference(&at("/calibration"));
        assert_eq!(ours.calibration.len(), bins.len());
        for (bin, [predicted, observed]) in ours.calibration.iter().zip(bins) {
            assert!((bin.predicted - predicted).abs() + (bin.observed - observed).abs() < 1e-9);
        }
    }
}

/// Negatives score evenly from 0 to 0.6 and positives from 0.3 to 0.9, so the true AUROC is 7/8. Each patient has
/// `copies` notes with one score.
fn patients(count: usize, prevalence: f64, copies: usize, seed: u64) -> Evaluation {
    let mut rng = noteshift_math::rng(seed, "patients");
    let (mut notes, mut outcomes, mut scores) = (Vec::new(), Vec::new(), Vec::new());
    for patient in 0..count {
        let has = rng.random_bool(prevalence);
        let score = rng.random_range(0.0..0.6) + if has { 0.3 } else { 0.0 };
        for copy in 0..copies {
            notes.push(Note::new("", format!("{patient} {copy}")).with_group(format!("{seed} {patient}")));
            outcomes.push(has);
            scores.push(vec![score]);
        }
    }
    let truth = Labelled::binary("died", notes.into_iter().collect(), outcomes).unwrap();
    evaluate(&Predictions::new(matrix(&scores)).unwrap(), &truth)
}

#[test]
fn intervals_cover_the_truth_when_patients_have_many_notes() {
    let covers = |&seed: &u64| {
        let interval = patients(150, 0.4, 5, seed).metrics().auroc.unwrap().interval;
        (interval.low..=interval.high).contains(&0.875)
    };
    let covered = (0..200).filter(covers).count();
    assert!((180..=198).contains(&covered), "{covered} of 200");
}

#[test]
fn the_same_patients_are_paired() {
    let change = patients(100, 0.4, 1, 0).change_from(&patients(100, 0.4, 3, 0)).unwrap().auroc.unwrap();
    assert!(change.interval.low.abs() + change.interval.high.abs() < 1e-12, "{change:?}");
}

#[test]
fn a_rarer_outcome_collapses_precision_while_auroc_holds() {
    let before = patients(1500, 0.3, 1, 0);
    let change = patients(3000, 0.02, 1, 1).change_from(&before).unwrap();
    assert!(change.auroc.unwrap().value.abs() < 0.05);
    assert_eq!((change.collapses[0].label.as_str(), change.collapses[0].measure), ("died", Measure::Precision));
    assert!((2..22).all(|seed| patients(300, 0.3, 1, seed).change_from(&before).unwrap().collapses.is_empty()));
}

#[test]
fn one_class_or_no_notes_give_no_auroc_and_no_nan() {
    for (count, prevalence) in [(30, 0.0), (30, 1.0), (0, 0.5)] {
        let evaluation = patients(count, prevalence, 1, 0);
        assert_eq!((evaluation.metrics().auroc, evaluation.metrics().labels_scored), (None, 0));
        let change = evaluation.change_from(&patients(50, 0.5, 1, 1)).unwrap();
        assert_eq!(change.auroc, None);
        assert!(!format!("{evaluation:?} {change:?}").contains("NaN"));
    }
}

#[test]
fn the_shared_mean_leaves_out_a_label_that_one_side_lacks() {
    let on = |labels: [&[usize]; 4]| {
        let truth = labelled(task(TaskKind::MultiLabel, 2), (0..4).map(|row| (row.to_string(), labels[row].to_vec())));
        let scores = Array2::from_shape_fn((4, 2), |(row, _)| row as f32 / 4.0);
        evaluate(&Predictions::new(scores).unwrap(), &truth)
    };
    let change = on([&[1], &[], &[0], &[0]]).change_from(&on([&[], &[], &[0], &[0]])).unwrap();
    assert_eq!((change.auroc.unwrap().value, change.shared_labels, change.shared_auroc.unwrap().value), (-0.5, 1, 0.0));
}

#[test]
fn nan_is_not_a_prediction() {
    let error = Predictions::new(matrix(&[vec![0.5], vec![f32::NAN]])).unwrap_err();
    assert_eq!(error.to_string(), "the prediction for row 2 is not a probability");
}

#[test]
fn the_best_threshold_finds_a_rare_outcome_that_never_reaches_a_half() {
    let scores = [0.4, 0.3, 0.25, 0.125, 0.1, 0.1, 0.05];
    let truth = labelled(
        task(TaskKind::Binary, 1),
        (0..).zip([1, 0, 1, 0, 0, 0, 0]).map(|(row, has)| (format!("{row}"), vec![0; has])),
    );
    let predictions = Predictions::new(matrix(&scores.map(|score| vec![score]))).unwrap();
    assert_eq!(evaluate(&predictions, &truth).metrics().classes[0].precision, None);

    let threshold = Threshold::best_f1(&predictions, &truth).unwrap();
    assert_eq!(threshold.probability(), 0.1875);
    let scored = Scored::new(&predictions, &truth).unwrap().with_threshold(threshold);
    assert_eq!(Evaluation::new(scored, Bootstrap::default()).metrics().classes[0].f1.unwrap().value, 0.8);
    assert!(Threshold::new(f32::NAN).is_err() && Threshold::new(1.5).is_err());
}
