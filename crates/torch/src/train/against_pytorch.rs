//! Losses, gradients and AdamW's steps against PyTorch's, from scripts/reference/training.py. No public call shows them.

use std::fs;
use std::path::{Path, PathBuf};

use noteshift_core::{Labelled, Note, Silent, Task, TaskKind};
use noteshift_math::Rng;
use tch::Tensor;

use super::*;
use crate::classifier::head::{Head, Outcome};
use crate::error::Result;
use crate::rationale::head::Sides;
use crate::{Bert, Precision};

fn tests() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

fn reference(file: &str) -> Vec<u8> {
    fs::read(tests().join("fixtures/training/pytorch").join(file)).unwrap()
}

fn notes(kind: TaskKind, names: &[&str], labels: [&[usize]; 5]) -> Labelled {
    let texts: Vec<String> = serde_json::from_slice(&reference("texts.json")).unwrap();
    let corpus = texts.into_iter().map(|text| Note::new("", text)).collect();
    let task = Task::new("task", kind, names.iter().copied()).unwrap();
    Labelled::new(task, corpus, labels.map(<[usize]>::to_vec).into()).unwrap()
}

/// A loss with no randomness. Validation always ties, so the last weights are kept.
struct Plain<F>(F);

impl<F: Fn(&Tensors, usize, &Tensor, &mut Rng) -> Result<Tensor> + Sync> Objective for Plain<F> {
    fn loss(&self, weights: &Tensors, row: usize, states: &Tensor, rng: &mut Rng) -> Result<Tensor> {
        self.0(weights, row, states, rng)
    }

    fn validate(&self, _: &Network, _: &Inputs) -> noteshift_core::Result<f64> {
        Ok(0.0)
    }
}

fn norm(tensor: &Tensor) -> f64 {
    tensor.norm().double_value(&[])
}

fn check(case: &str, encoder: &str, layers: usize, notes: &Labelled, objective: &dyn Objective) {
    let expected = Tensors::from_bytes(&reference(&format!("{case}.safetensors"))).unwrap();
    let part = |prefix: &str| -> Tensors {
        expected.iter().filter_map(|(name, tensor)| Some((name.strip_prefix(prefix)?, tensor))).collect()
    };
    let recipe =
        Recipe::new().with_layers(layers).with_dropout(0.0).with_epochs(4).with_warm_up(2).with_weight_decay(0.1);
    let recipe = &recipe.with_learning_rate(0.003).with_head_learning_rate(0.01);
    let names = |tensors: &Tensors| tensors.iter().map(|(name, _)| name.to_owned()).collect::<Vec<_>>();
    let largest = part("gradient/").iter().map(|(_, gradient)| norm(&gradient)).fold(0.0, f64::max);

    for (precision, tolerance, keep_frozen) in
        [(Precision::F32, 1e-4, true), (Precision::F32, 1e-4, false), (Precision::Bf16, 0.1, true)]
    {
        let bert = Bert::builder(tests().join("fixtures").join(encoder)).precision(precision).build().unwrap();
        let network = &Network::load(&bert, &Silent).unwrap().with(&part("start/")).unwrap();
        let inputs = Inputs::read(network, &notes.corpus().texts(), |_| Vec::new()).unwrap();
        let inputs = &if keep_frozen { inputs.frozen(network, layers, &Silent).unwrap() } else { inputs };
        let run = Run { network, inputs, rows: &inputs.rows(), objective, recipe, seed: 0 };

        let start = network.trained_part(layers).unwrap();
        let gradients = start.snapshot().unwrap();
        let loss = run.gradient(&start, &gradients, run.rows, 1, &run.masks().unwrap()).unwrap();
        let their_loss = expected.get("loss").unwrap().double_value(&[0]);
        assert!((loss / their_loss - 1.0).abs() < tolerance / 10.0, "{precision}: loss {loss}, not {their_loss}");
        assert_eq!(names(&gradients), names(&part("gradient/")));

        let trained = run.train("", None, &Silent).unwrap().weights;
        for (name, theirs) in part("gradient/").iter() {
            let gap = norm(&(gradients.get(name).unwrap() - &theirs)) / (norm(&theirs) + largest / 100.0);
            assert!(gap < tolerance, "{precision}: the gradient of {name} is off by {gap}");
            // Softmax ignores the keys' bias, so its gradient is rounding error, which Adam magnifies.
            if precision == Precision::F32 && !name.ends_with("key.bias") && !name.ends_with(".k.bias") {
                let theirs = part("trained/").get(name).unwrap();
                let gap = norm(&(trained.get(name).unwrap() - &theirs)) / norm(&(start.get(name).unwrap() - &theirs));
                assert!(gap < 2e-3, "the steps of {name} are off by {gap}");
            }
        }
    }
}

fn check_classifier(head: Head, case: &str, encoder: &str, layers: usize, notes: &Labelled, class_weights: bool) {
    let outcome =
        Outcome { head, targets: Targets::new(notes, class_weights), validation: notes, validation_rows: &[] };
    let loss = |weights: &Tensors, row, states: &Tensor, rng: &mut Rng| outcome.loss(weights, row, states, rng);
    check(case, encoder, layers, notes, &Plain(loss));
}

#[test]
fn the_rationale_heads_on_both_layers_of_a_megatron_bert() {
    let notes = notes(TaskKind::Binary, &["task"], [&[0], &[], &[0], &[], &[]]);
    let sides = Sides { targets: Targets::new(&notes, true), validation: &[] };
    let loss = |weights: &Tensors, row, states: &Tensor, _: &mut Rng| {
        let noise: Vec<f32> = (0..states.size()[0] as usize).map(|token| 2.0 * ((token + row) as f32).sin()).collect();
        sides.loss_with(weights, row, states, &noise)
    };
    check("rationale", "megatron", 2, &notes, &Plain(loss));
}

#[test]
fn fine_tuning_a_whole_model_on_weighted_classes() {
    let notes = notes(TaskKind::MultiClass, &["a", "b", "c"], [&[0], &[1], &[2], &[0], &[0]]);
    check_classifier(Head::Finetune, "finetune", "sentence", usize::MAX, &notes, true);
    for family in ["mpnet", "modernbert"] {
        check_classifier(Head::Finetune, family, family, usize::MAX, &notes, true);
    }
}

#[test]
fn prototypes_on_the_last_layer_of_a_bert() {
    let notes = notes(TaskKind::MultiLabel, &["a", "b"], [&[0], &[1], &[0, 1], &[], &[0]]);
    check_classifier(Head::Proto, "proto", "sentence", 1, &notes, false);
}

#[test]
fn dropout_drops_its_share_and_keeps_the_mean() {
    use crate::model::{Dropout, numbers};
    let mut rng = noteshift_math::rng(0, "test");
    let masks = Dropout::masks(0.25, 24, &mut rng).unwrap();
    let mut dropout = Dropout::On { masks, rng: Box::new(rng) };
    let mut draw = || numbers(&dropout.apply(Tensor::ones([1000, 24], tch::kind::FLOAT_CPU)).unwrap()).unwrap();
    let (first, second) = (draw(), draw());
    let dropped = first.iter().filter(|&&value| value == 0.0).count() as f32 / 24_000.0;
    assert!((dropped - 0.25).abs() < 0.015, "{dropped}");
    assert!((first.iter().sum::<f32>() / 24_000.0 - 1.0).abs() < 0.02);
    assert_ne!(first, second);
}
