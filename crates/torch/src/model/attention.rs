//! Scaled dot-product attention between libtorch's tensors, by the quickest route for the device.

use tch::{Kind, TchError, Tensor};

use super::distances::Distances;
use super::parts::{numbers, to_tensor};
use crate::kernels::{Attention, Kernels, States};

/// The queries that share a matrix of biases. With one for all, memory would grow with the square of the length.
const QUERIES: i64 = 512;

/// `run` is `[sequences, length, 3 × width]`: the queries, keys and values side by side. Gives `[tokens, width]`.
pub(super) fn attend(run: &Tensor, heads: usize, distances: Option<&Distances>) -> Result<Tensor, TchError> {
    if run.device() != tch::Device::Cpu {
        return by_libtorch(run, heads, distances);
    }
    // Our kernel has no gradient, and is very slow unoptimised.
    if run.requires_grad() || cfg!(debug_assertions) {
        // libtorch's bf16 attention spends more on setting up its many small products than it saves on them.
        return by_libtorch(&run.f_to_kind(Kind::Float)?, heads, distances)?.f_to_kind(run.f_kind()?);
    }
    by_kernel(run, heads, distances)
}

pub(super) fn by_libtorch(run: &Tensor, heads: usize, distances: Option<&Distances>) -> Result<Tensor, TchError> {
    let (sequences, length, _) = run.size3()?;
    let parts = run.f_reshape([sequences, length, 3, heads as i64, -1])?.f_unbind(2)?;
    // Each is [sequences, heads, length, head width].
    let part = |index: usize| parts[index].f_transpose(1, 2);
    let (query, key, value) = (part(0)?, part(1)?, part(2)?);
    let product = |query: &Tensor, key: &Tensor, value: &Tensor, biases: Option<Tensor>| {
        Tensor::f_scaled_dot_product_attention(query, key, value, biases, 0.0, false, None, false)
    };
    let context = match distances {
        None => product(&query, &key, &value, None)?,
        Some(distances) => {
            let horizon = distances.horizon().unwrap_or(length);
            let blocks = query.f_split(QUERIES, 2)?.into_iter().zip((0..).step_by(QUERIES as usize));
            let blocks = blocks.map(|(query, first): (Tensor, i64)| {
                let end = length.min(first + QUERIES);
                let [from, to] = [(first - horizon).max(0), length.min(end + horizon)];
                let biases = distances.between([first, end], [from, to], &query)?;
                product(&query, &key.f_narrow(2, from, to - from)?, &value.f_narrow(2, from, to - from)?, Some(biases))
            });
            Tensor::f_cat(&blocks.collect::<Result<Vec<_>, _>>()?, 2)?
        }
    };
    context.f_transpose(1, 2)?.f_reshape([sequences * length, -1])
}

fn by_kernel(run: &Tensor, heads: usize, distances: Option<&Distances>) -> Result<Tensor, TchError> {
    let (_, length, three_widths) = run.size3()?;
    let [mut projections, mut context] = [Kernels::f32(); 2].map(States::new);
    let biases = distances.map(|distances| distances.for_kernel(heads)).transpose()?;
    let of_sequence = |sequence: Tensor| {
        projections.set_rows(&numbers(&sequence)?, three_widths as usize);
        let lengths = &[length as usize];
        Attention { projections: &projections, lengths, heads, biases: biases.as_ref() }.fill(&mut context);
        to_tensor(&context)?.f_to_kind(run.f_kind()?)
    };
    Tensor::f_cat(&run.f_unbind(0)?.into_iter().map(of_sequence).collect::<Result<Vec<_>, _>>()?, 0)
}
