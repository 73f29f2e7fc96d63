use noteshift_core::{Labelled, OutcomeModel, Predictor, Silent, TaskKind, Training};
use noteshift_eval::outcome::ProbeModel;
use rand::RngExt;

use crate::{Literal, labelled, matrix, reference, task, vectors};

pub(crate) fn fit(notes: &Labelled, encoder: Literal) -> Box<dyn Predictor> {
    let training = Training::new(notes.clone(), notes.clone()).unwrap();
    ProbeModel::new(encoder).with_penalties([0.3]).unwrap().train(&training, 0, &Silent).unwrap()
}

#[test]
fn probabilities_are_scikit_learns() {
    for (kind, name) in [(TaskKind::MultiClass, "multi_class"), (TaskKind::MultiLabel, "multi_label")] {
        let notes = vectors(kind, 3);
        let ours = fit(&notes, Literal::new()).predict(&notes.corpus().texts(), &Silent).unwrap();
        let theirs = matrix(&reference::<Vec<_>>(&format!("/regression/{name}")));
        let gap = (theirs - ours.view()).fold(0.0f32, |most, gap| most.max(gap.abs()));
        assert!(gap < 3e-3, "{name}: {gap}");
    }
}

#[test]
fn a_label_missing_from_training_gets_one_small_probability() {
    for kind in [TaskKind::MultiClass, TaskKind::MultiLabel] {
        let notes = vectors(kind, 4);
        let model = fit(&notes, Literal::new());
        let predictions = model.predict(&notes.corpus().texts(), &Silent).unwrap();
        assert_eq!(model.card().unlearned(), [3]);
        assert!(predictions.view().column(3).iter().all(|&probability| probability == 0.5 / 81.0));
        let sums_to_one = predictions.view().outer_iter().all(|row| (row.sum() - 1.0).abs() < 1e-5);
        assert_eq!(sums_to_one, kind == TaskKind::MultiClass);
    }
}

/// Label i follows the sign of dimension i % 20, or is a coin toss.
fn random_task(labels: usize, is_learnable: bool) -> Training {
    let mut rng = noteshift_math::rng(0, "vectors");
    let note = |_| {
        let vector: Vec<f32> = (0..20).map(|_| rng.random_range(-1.0..1.0)).collect();
        let has = |label: &usize| if is_learnable { vector[label % 20] > 0.0 } else { rng.random() };
        (format!("{vector:?}"), (0..labels).filter(has).collect())
    };
    Training::split(&labelled(task(TaskKind::MultiLabel, labels), (0..200).map(note)), 0.3, 0).unwrap()
}

#[test]
fn the_penalty_is_strong_for_noise_and_weak_for_signal_in_every_batch_of_labels() {
    let train =
        |is_learnable| ProbeModel::new(Literal::new()).train(&random_task(300, is_learnable), 0, &Silent).unwrap();
    let (signal, noise) = (train(true), train(false));
    assert!(signal.card().setting::<f64>("penalty").unwrap() <= 0.1);
    assert!(signal.card().validation_auroc().unwrap() > 0.98);
    assert!(noise.card().setting::<f64>("penalty").unwrap() >= 30.0);
}

#[test]
fn identical_notes_get_the_prevalence() {
    let notes = labelled(task(TaskKind::Binary, 1), (0..40).map(|row| ("[0.3, 7.1]".into(), vec![0; (row % 4) / 3])));
    let predictions = fit(&notes, Literal::new()).predict(&["[0.3, 7.1]"], &Silent).unwrap();
    assert!((predictions.view()[[0, 0]] - 0.25).abs() < 0.01, "{}", predictions.view());
}

#[test]
fn penalties_are_checked() {
    for penalties in [vec![], vec![0.0], vec![1.0, f32::NAN], vec![f32::INFINITY]] {
        assert!(ProbeModel::new(Literal::new()).with_penalties(penalties).is_err());
    }
}
