//! Where ProtoPatient's prototypes and attention vectors start.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use noteshift_core::{Labelled, Progress, task};
use noteshift_math::{Rng, rng};
use rand::RngExt;
use tch::{Kind, Tensor};

use super::proto::{WIDTH, has_meaning, reduce};
use crate::error::Result;
use crate::train::{Inputs, Network, Targets, Tensors};

/// Notes with no label only help to find the centre of all notes, so about this many will do.
const UNLABELLED_NOTES: usize = 300;
/// A key token has more than this TF-IDF in its note, and is in at most this share of the notes.
const KEY_TF_IDF: f64 = 0.05;
const KEY_NOTE_SHARE: f64 = 0.7;

/// The informed start, with a random neck. The targets' notes are the first rows of `inputs`.
///
/// A label's attention vector is the mean of its notes with all but key tokens set to zero, as in the original. There its
/// prototype is the plain mean of its notes. But attending to a telling word moves a note away from that point, so
/// learning to attend is punished. Here the prototype lies in the same direction from the centre, as far out as a token.
pub(super) fn start(
    network: &Network,
    inputs: &Inputs,
    targets: &Targets<'_>,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Tensors> {
    let (notes, mut rng) = (targets.notes, rng(seed, "proto neck"));
    let width = network.config.width;
    let mut head = Tensors::from_iter([
        ("neck.weight", uniform(WIDTH * width, width, &mut rng)?.f_view([WIDTH as i64, -1])?),
        ("neck.bias", uniform(WIDTH, width, &mut rng)?),
    ]);
    let (mut rows, unlabelled): (Vec<_>, Vec<_>) = (0..notes.len()).partition(|&row| !notes.labels()[row].is_empty());
    rows.extend(unlabelled.iter().step_by(unlabelled.len() / UNLABELLED_NOTES + 1));
    let means = note_means(&network.with(&head)?, inputs, notes.len(), &rows, progress)?;
    let of_labels = label_means(&means, &rows, notes)?;

    let (plain, squares) = (means.f_select(1, 0)?, means.f_select(1, 2)?);
    let centre = plain.f_mean_dim(0, false, Kind::Float)?;
    let token_variance = squares.f_mean_dim(0, false, Kind::Float)?.f_sub(&centre.f_square()?)?.f_sum(Kind::Float)?;
    let directions = of_labels.f_select(1, 0)?.f_sub(&centre)?;
    let lengths = directions.f_norm_scalaropt_dim(2, 1, true)?.f_clamp_min(1e-6)?;
    let prototypes = directions.f_div(&lengths)?.f_mul(&token_variance.f_clamp_min(0.0)?.f_sqrt()?)?.f_add(&centre)?;
    // So that a note at the usual distance gets the label's share.
    let usual_distances = Tensor::f_cdist(&plain, &prototypes, 2.0, None)?.f_mean_dim(0, false, Kind::Float)?;
    head.insert("head.bias", usual_distances.f_add(&Tensor::f_from_slice(&targets.base_logits())?)?);
    head.insert("head.prototypes", prototypes);
    head.insert("head.attention", of_labels.f_select(1, 1)?.f_contiguous()?);
    Ok(head)
}

/// As PyTorch starts a linear layer with so many `inputs`.
fn uniform(count: usize, inputs: usize, rng: &mut Rng) -> Result<Tensor> {
    let bound = (inputs as f32).sqrt().recip();
    Ok(Tensor::f_from_slice(&(0..count).map(|_| rng.random_range(-bound..bound)).collect::<Vec<_>>())?)
}

/// `[rows, 3, WIDTH]`: the mean of each note's reduced tokens, the same of its key tokens, and that of their squares.
fn note_means(
    network: &Network,
    inputs: &Inputs,
    notes: usize,
    rows: &[usize],
    progress: &dyn Progress,
) -> Result<Tensor> {
    let rarity = inverse_document_frequencies(network, inputs, notes);
    let of_note = |row: usize, states: &Tensor| {
        let reduced = reduce(&network.working, states)?.f_to_device(tch::Device::Cpu)?;
        let keys = Tensor::f_from_slice(&key_tokens(&inputs.notes[row].shown_ids().collect::<Vec<_>>(), &rarity))?;
        let parts = [&reduced, &reduced.f_mul(&keys.f_unsqueeze(1)?)?, &reduced.f_square()?];
        Ok(Tensor::f_stack(&parts, 0)?.f_mean_dim(1, false, Kind::Float)?)
    };
    let means = task(progress, "Placing the prototypes", rows.len(), || network.map(inputs, rows, progress, of_note))?;
    Ok(Tensor::f_stack(&means, 0)?)
}

/// `[labels, 3, WIDTH]`: the mean over each label's notes, or zeros if it has none.
fn label_means(means: &Tensor, rows: &[usize], notes: &Labelled) -> Result<Tensor> {
    let positives = notes.positives();
    let sums = means.f_new_zeros([positives.len() as i64, 3, WIDTH as i64], (Kind::Float, tch::Device::Cpu))?;
    for (&row, mean) in rows.iter().zip(means.f_unbind(0)?) {
        for &label in &notes.labels()[row] {
            sums.f_get(label as i64)?.f_add_(&mean.f_div_scalar(positives[label] as f64)?).map(drop)?;
        }
    }
    Ok(sums)
}

/// scikit-learn's smoothed IDF over the first `notes` rows, for each token that could be a key.
fn inverse_document_frequencies(network: &Network, inputs: &Inputs, notes: usize) -> HashMap<u32, f64> {
    let mut counts: HashMap<u32, f64> = HashMap::new();
    for id in inputs.notes[..notes].iter().flat_map(|note| note.shown_ids().collect::<BTreeSet<_>>()) {
        *counts.entry(id).or_default() += 1.0;
    }
    let notes = notes as f64;
    counts.retain(|&id, count| *count <= KEY_NOTE_SHARE * notes && has_meaning(&network.tokenizer.entry(id)));
    counts.into_iter().map(|(id, count)| (id, 1.0 + ((1.0 + notes) / (1.0 + count)).ln())).collect()
}

/// 1 for each key token of a note, and 0 for the others.
fn key_tokens(ids: &[u32], rarity: &HashMap<u32, f64>) -> Vec<f32> {
    let mut tf_idf: BTreeMap<u32, f64> = BTreeMap::new();
    for id in ids {
        *tf_idf.entry(*id).or_default() += rarity.get(id).unwrap_or(&0.0);
    }
    let least = KEY_TF_IDF * tf_idf.values().map(|value| value * value).sum::<f64>().sqrt();
    ids.iter().map(|id| f32::from(tf_idf[id] > least)).collect()
}
