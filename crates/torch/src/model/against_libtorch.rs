//! Our kernels against libtorch's, in every set of instructions that this CPU has. No public call chooses among them.

use std::path::Path;

use noteshift_core::Silent;
use rand::RngExt;
use tch::{Kind, Tensor};

use super::attention::by_libtorch;
use super::distances::Distances;
use super::parts::{Weights, numbers, to_tensor};
use super::{Engine, Packed};
use crate::kernels::{Activation, Attention, Finish, Form, Kernels, Linear, States};
use crate::{Bert, Precision};

fn fixture(name: &str) -> Bert {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    Bert::builder(folder).precision(Precision::F32).build().unwrap()
}

fn random(rows: usize, columns: usize, size: f32) -> Tensor {
    let mut rng = noteshift_math::rng(rows as u64, &columns.to_string());
    let numbers: Vec<f32> = (0..rows * columns).map(|_| rng.random_range(-size..size)).collect();
    Tensor::from_slice(&numbers).view([rows as i64, -1])
}

fn states(kernels: Kernels, rows: &Tensor) -> States {
    let mut states = States::new(kernels);
    states.set_rows(&numbers(rows).unwrap(), rows.size()[1] as usize);
    states.pack();
    states
}

/// The words as a linear layer reads them.
fn words(kernels: Kernels, states: &States, width: usize) -> Tensor {
    let identity = numbers(&Tensor::eye(width as i64, (Kind::Float, tch::Device::Cpu))).unwrap();
    let mut read = States::new(kernels);
    Linear::new(kernels, &identity, vec![0.0; width]).apply(states, &mut read, Finish::Set, Form::Numbers);
    to_tensor(&read).unwrap()
}

/// `scale` is about the size of the numbers that are summed.
#[track_caller]
fn assert_close(kernels: Kernels, found: &Tensor, expected: &Tensor, scale: f32, case: &str) {
    let gap = (found - expected).abs().max().double_value(&[]);
    let tolerance = if matches!(kernels, Kernels::F32(_)) { 1e-5 } else { 3e-2 };
    assert!(gap < tolerance * f64::from(scale), "{case} with {kernels:?}: {gap}");
}

#[test]
fn a_linear_layer_matches_at_any_shape_and_with_any_finish() {
    // The last is cut up both by its tokens and by its inputs.
    for (tokens, inputs, outputs) in [(1, 1, 1), (33, 7, 13), (64, 24, 12), (300, 801, 29)] {
        let (x, weights) = (random(tokens, inputs, 2.0), random(outputs, inputs, 2.0 / (inputs as f32).sqrt()));
        let (bias, before) = (random(1, outputs, 1.0), random(tokens, outputs, 1.0));
        let plain = x.linear(&weights, Some(&bias));
        for (finish, expected) in [
            (Finish::Set, plain.copy()),
            (Finish::Add, &plain + &before),
            (Finish::Activate(Activation::Gelu), plain.gelu("none")),
        ] {
            for kernels in Kernels::all() {
                let [mut found, mut packed] = [(); 2].map(|()| states(kernels, &before));
                let layer = Linear::new(kernels, &numbers(&weights).unwrap(), numbers(&bias).unwrap());
                layer.apply(&states(kernels, &x), &mut found, finish, Form::Numbers);
                layer.apply(&states(kernels, &x), &mut packed, finish, Form::Words);
                for found in [to_tensor(&found).unwrap(), words(kernels, &packed, outputs)] {
                    assert_close(kernels, &found, &expected, 1.0, &format!("{inputs} to {outputs}"));
                }
            }
        }
    }
}

#[test]
fn activations_match_far_into_their_tails() {
    let all = Tensor::linspace(-30.0, 30.0, 6001, (Kind::Float, tch::Device::Cpu)).view([-1, 1]);
    for kernels in Kernels::all() {
        // These are the numbers after rounding, so only the activation's own error is left.
        let x = words(kernels, &states(kernels, &all), 1);
        let (layer, mut found) = (Linear::new(kernels, &[1.0], vec![0.0]), States::new(kernels));
        let scale = if matches!(kernels, Kernels::F32(_)) { 0.2 } else { 0.003 };
        for (activation, expected) in
            [(Activation::Gelu, x.gelu("none")), (Activation::GeluTanh, x.gelu("tanh")), (Activation::Relu, x.relu())]
        {
            layer.apply(&states(kernels, &x), &mut found, Finish::Activate(activation), Form::Numbers);
            assert_close(kernels, &to_tensor(&found).unwrap(), &expected, scale, &format!("{activation:?}"));
        }
    }
}

#[test]
fn attention_matches_at_any_length_and_head_width_and_with_any_biases() {
    let lookup = |_: &str, shape: &[usize]| Ok(random(shape[0], shape[1], 2.0));
    let of = |model: &str| Distances::load(&Weights::new(&lookup), &fixture(model).plan().config, 1).unwrap().unwrap();
    let (buckets, window) = (of("mpnet"), of("modernbert"));
    // The size 12 gives scores in the hundreds, whose exponentials would overflow.
    for (lengths, head_width, size, distances) in [
        (&[1][..], 1, 1.0, None),
        (&[3, 32, 33, 1, 64], 7, 2.0, None),
        (&[3, 32, 33, 1, 64], 26, 2.0, None),
        (&[141, 50], 64, 2.0, None),
        (&[50], 32, 12.0, None),
        (&[5, 300, 17], 8, 2.0, Some(&buckets)),
        (&[7, 1100, 3, 40], 6, 2.0, Some(&window)),
    ] {
        let (heads, sizes) = (3, lengths.iter().map(|&length| length as i64).collect::<Vec<_>>());
        let all = random(lengths.iter().sum(), 3 * heads * head_width, size);
        let by_sequence = |sequence: &Tensor| by_libtorch(&sequence.unsqueeze(0), heads, distances).unwrap();
        let expected = Tensor::cat(&all.split_with_sizes(sizes, 0).iter().map(by_sequence).collect::<Vec<_>>(), 0);
        let biases = distances.map(|distances| distances.for_kernel(heads).unwrap());
        for kernels in Kernels::all().into_iter().filter(|kernels| kernels.fit_heads_of(head_width)) {
            let (projections, mut found) = (&states(kernels, &all), States::new(kernels));
            Attention { projections, lengths, heads, biases: biases.as_ref() }.fill(&mut found);
            let found = words(kernels, &found, heads * head_width);
            assert_close(kernels, &found, &expected, size * size, &format!("{lengths:?}"));
        }
    }
}

/// The tests of the public API hold one of the two to transformers' numbers.
#[test]
fn whole_models_match() {
    let mut batch = Packed::default();
    [40, 3, 21, 21].into_iter().for_each(|length| batch.push((0..length).map(|place| (7 * place + length) % 60)));
    for model in ["sentence", "megatron", "roberta", "distilbert", "mpnet", "modernbert"] {
        let bert = fixture(model);
        let run = |kernels| {
            let engine = Engine::load_for(kernels, &bert.plan().checkpoint, &bert.plan().config, bert.plan().backend);
            engine.unwrap().forward(&batch, &Silent).unwrap()
        };
        let expected = run(None);
        Kernels::all()
            .into_iter()
            .for_each(|kernels| assert_close(kernels, &run(Some(kernels)), &expected, 5.0, model));
    }
}
