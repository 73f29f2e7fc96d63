//! What the two kinds of classifier learn.

use noteshift_core::{Labelled, Note, OutcomeError, OutcomeModel, Predictor, Silent, Task, TaskKind, Training};
use noteshift_math::macro_auroc;
use noteshift_torch::{Classifier, Error, Recipe};
use rand::RngExt;
use serde_json::Value;

use crate::planted::*;
use crate::support::*;

#[test]
fn both_kinds_learn_every_kind_of_task() {
    for kind in [TaskKind::Binary, TaskKind::MultiClass, TaskKind::MultiLabel] {
        for classifier in KINDS.map(|make| make(tiny()).with_recipe(from_scratch()).unwrap()) {
            let model = classifier.train(&training(kind, 120), 0, &Silent).unwrap();
            let unseen = notes(kind, 100, 3);
            let predictions = predict(&model, &unseen);
            let auroc = macro_auroc(&predictions, &unseen).unwrap().unwrap();
            assert!(auroc > 0.95, "{} on a {kind} task: {auroc}", classifier.name());
            if kind == TaskKind::MultiClass {
                assert!(predictions.view().outer_iter().all(|row| (row.sum() - 1.0).abs() < 1e-5));
            }
        }
    }
}

/// The outcome follows the word 85% of the time, and comes without it 5% of the time.
#[test]
fn probabilities_are_calibrated_even_with_class_weights() {
    let noisy = |count, seed| {
        let (notes, mut rng) = (notes(TaskKind::Binary, count, seed), noteshift_math::rng(seed, "noise"));
        let outcomes = notes.labels().iter().map(|has| rng.random_bool(if has.is_empty() { 0.05 } else { 0.85 }));
        Labelled::binary("fever", notes.corpus().clone(), outcomes).unwrap()
    };
    let (training, unseen) = (Training::new(noisy(200, 1), noisy(400, 2)).unwrap(), notes(TaskKind::Binary, 200, 3));
    for make in KINDS {
        let classifier = make(tiny()).with_recipe(from_scratch().with_epochs(3).with_class_weights(true)).unwrap();
        let predictions = predict(&classifier.train(&training, 0, &Silent).unwrap(), &unseen);
        let (risks, has_word) = (predictions.view(), unseen.targets());
        let with = (&risks * &has_word).sum() / has_word.sum();
        let without = (&risks * (1.0 - &has_word)).sum() / (200.0 - has_word.sum());
        assert!(
            (with - 0.85).abs() < 0.08 && (without - 0.05).abs() < 0.06,
            "{}: {with}, {without}",
            classifier.name()
        );
    }
}

#[test]
fn prototypes_name_each_labels_word_and_notes() {
    let training = training(TaskKind::MultiLabel, 120);
    let model = Classifier::proto(tiny()).with_recipe(from_scratch()).unwrap().fit(&training, 0, &Silent).unwrap();
    assert_eq!(model.prototypes().len(), 2);
    for prototype in model.prototypes() {
        assert_eq!(prototype.words[0].word.as_str(), prototype.label);
        assert!(prototype.notes.len() == 5 && prototype.notes.is_sorted_by_key(|note| note.distance));
        for near in &prototype.notes {
            let note = training.train().corpus().notes().iter().find(|note| note.id() == near.id).unwrap();
            assert_eq!(near.spans[0].slice(note.text()), Some(prototype.label.as_str()));
        }
        assert!(!format!("{:?}", prototype.words).contains(&prototype.label));
    }
}

#[test]
fn attended_words_leave_out_section_labels_and_what_few_patients_or_all_notes_have() {
    let note = |row: usize| {
        let (name, patient) = if row < 10 { ("zed", 0) } else { ("", row) };
        let text = if row.is_multiple_of(2) { format!("day ALLERGIES: {name} fever") } else { "day".to_owned() };
        Note::new(row.to_string(), text).with_group(patient.to_string())
    };
    let notes = Labelled::binary("fever", (0..20).map(note).collect(), (0..20).map(|row| row % 2 == 0)).unwrap();
    let model = Classifier::proto(tiny()).fit(&Training::new(notes.clone(), notes).unwrap(), 0, &Silent).unwrap();
    let words: Vec<_> = model.prototypes()[0].words.iter().map(|word| word.word.as_str()).collect();
    assert_eq!(words, ["fever"]);
}

#[test]
fn blank_notes_and_a_label_that_training_lacks_get_probabilities() {
    let widen = |notes: &Labelled| {
        let task = Task::new("fever", TaskKind::MultiLabel, ["fever", "cough", "rash"]).unwrap();
        let corpus = notes.corpus().notes().iter().cloned().chain([Note::new("blank", " \u{200b}")]).collect();
        Labelled::new(task, corpus, [notes.labels(), &[vec![0]]].concat()).unwrap()
    };
    let narrow = training(TaskKind::MultiLabel, 18);
    let training = Training::new(widen(narrow.train()), widen(narrow.validation())).unwrap();
    for make in KINDS {
        let model = make(tiny()).train(&training, 0, &Silent).unwrap();
        let predictions = model.predict(&["", "ALLERGIES:", "fever"], &Silent).unwrap();
        assert_eq!(predictions.view().column(2).to_vec(), [0.5 / 20.0; 3]);
        let alone = model.predict(&["fever"], &Silent).unwrap();
        assert_close(alone.view().row(0), predictions.view().row(2), "alone");
        assert!(model.predict(&[], &Silent).unwrap().is_empty());
    }
}

#[test]
fn the_seed_decides_the_model_and_the_number_of_threads_does_not() {
    // Large batches, so that there are more shards than threads.
    let training = training(TaskKind::Binary, 400);
    let classifier = Classifier::proto(tiny()).with_recipe(from_scratch().with_batch(200).with_epochs(1)).unwrap();
    let usual = tch::get_num_threads();
    let with = |threads, seed| {
        tch::set_num_threads(threads);
        let predictions = predict(&classifier.train(&training, seed, &Silent).unwrap(), training.validation());
        assert_eq!(tch::get_num_threads(), threads);
        predictions
    };
    let first = with(1, 0);
    assert_eq!(first, with(3, 0));
    assert_ne!(first, with(usual, 1));
}

#[test]
fn accumulation_is_a_larger_batch() {
    let training = training(TaskKind::Binary, 40);
    let with = |batch, accumulation| {
        let classifier =
            Classifier::finetune(tiny()).with_recipe(Recipe::new().with_batch(batch).with_accumulation(accumulation));
        predict(&classifier.unwrap().train(&training, 0, &Silent).unwrap(), training.validation())
    };
    assert_eq!(with(4, 3), with(12, 1));
    assert_ne!(with(4, 3), with(4, 1));
}

#[test]
fn training_stops_early_and_keeps_its_best() {
    // What it learns from these notes is wrong for the validation notes, so it only gets worse.
    let (train, right) = (notes(TaskKind::Binary, 80, 1), notes(TaskKind::Binary, 60, 2));
    let wrong = Labelled::binary("fever", right.corpus().clone(), right.labels().iter().map(Vec::is_empty)).unwrap();
    let classifier = Classifier::finetune(tiny()).with_recipe(from_scratch().with_epochs(40).with_patience(2)).unwrap();
    let heard = Heard::default();
    let model = classifier.fit(&Training::new(train, wrong.clone()).unwrap(), 0, &heard).unwrap();

    let trials: Value = model.card().setting("trials").unwrap();
    let reports = heard.0.lock().unwrap();
    assert_eq!((reports.tasks[0].as_str(), reports.totals[0], reports.finished), ("Training", 400, 2));
    let steps = reports.steps.iter().sum::<u64>() - wrong.len() as u64;
    assert_eq!(Some(steps - 20), trials[0]["best_step"].as_u64());
    let auroc = macro_auroc(&predict(&model, &wrong), &wrong).unwrap().unwrap();
    assert!((auroc - model.card().validation_auroc().unwrap()).abs() < 0.005);
}

#[test]
fn the_search_keeps_to_the_papers_ranges_and_takes_the_best() {
    let classifier = Classifier::finetune(tiny()).with_recipe(Recipe::new().with_epochs(1)).unwrap().with_search(6);
    let model = classifier.fit(&training(TaskKind::Binary, 60), 0, &Silent).unwrap();
    let trials: Vec<Value> = model.card().setting("trials").unwrap();
    assert_eq!(trials.len(), 7);
    let ranges =
        [("learning_rate", 5e-6, 1e-4), ("warm_up", 30.0, 5e3), ("accumulation", 1.0, 20.0), ("dropout", 0.1, 0.3)];
    for (name, least, most) in ranges {
        let values: Vec<f64> = trials[1..].iter().map(|trial| trial["recipe"][name].as_f64().unwrap()).collect();
        assert!(
            values.iter().all(|value| (least..=most).contains(value)) && values.iter().any(|&value| value != values[0])
        );
    }
    let auroc = |trial: &&Value| trial["validation_auroc"].as_f64().unwrap();
    let best = trials.iter().rev().max_by(|x, y| auroc(x).total_cmp(&auroc(y))).unwrap();
    assert_eq!(model.card().validation_auroc(), Some(auroc(&best)));
    assert_eq!(model.card().setting::<Value>("recipe").as_ref(), Some(&best["recipe"]));
}

#[test]
fn notes_that_are_cut_short_are_counted() {
    let training = training(TaskKind::Binary, 20);
    let is_long = |text: &&str| text.split(' ').count() > 10;
    let long =
        [training.train(), training.validation()].map(|part| part.corpus().texts().into_iter().filter(is_long).count());
    let heard = Heard::default();
    let classifier = Classifier::finetune(in_f32(fixture("training/untrained")).max_tokens(12).build().unwrap());
    let model = classifier.train(&training, 0, &heard).unwrap();
    assert_mentions(
        &heard.0.lock().unwrap().warnings[0],
        &["first 12 tokens", &format!("{} of the 30", long[0] + long[1])],
    );
    assert_eq!(predict(&model, training.validation()).truncated(), long[1]);
}

#[test]
fn divergence_is_an_error() {
    for make in KINDS {
        let classifier = make(tiny()).with_recipe(from_scratch().with_learning_rate(1e30)).unwrap();
        let error = classifier.fit(&training(TaskKind::Binary, 40), 0, &Silent).unwrap_err();
        assert!(matches!(error.downcast_ref(), Some(OutcomeError::NonFiniteLoss { .. })), "{error}");
    }
}

#[test]
fn a_bad_recipe_is_refused_by_name() {
    let recipes = [
        ("epochs", Recipe::new().with_epochs(0)),
        ("batch", Recipe::new().with_batch(0)),
        ("accumulation", Recipe::new().with_accumulation(0)),
        ("patience", Recipe::new().with_patience(0)),
        ("learning_rate", Recipe::new().with_learning_rate(f64::NAN)),
        ("head_learning_rate", Recipe::new().with_head_learning_rate(0.0)),
        ("weight_decay", Recipe::new().with_weight_decay(-0.1)),
        ("dropout", Recipe::new().with_dropout(1.0)),
        ("dropout", Recipe::new().with_dropout(f64::NAN)),
    ];
    for (setting, recipe) in recipes {
        let error = Classifier::finetune(tiny()).with_recipe(recipe).unwrap_err();
        assert!(matches!(error, Error::Setting { name, .. } if name == setting), "{error}");
    }
}
