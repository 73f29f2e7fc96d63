//! Scaled dot-product attention, by the quickest route for the device.

use tch::{Kind, TchError, Tensor};

/// `run` is `[sequences, length, 3 × width]`: the queries, keys and values side by side. Gives `[tokens, width]`.
pub(super) fn attend(run: &Tensor, heads: i64) -> Result<Tensor, TchError> {
    if run.device() != tch::Device::Cpu {
        return by_libtorch(run, heads);
    }
    // Our kernel has no gradient, and is very slow unoptimised.
    if run.requires_grad() || cfg!(debug_assertions) {
        // libtorch's bf16 attention spends more on setting up its many small products than it saves on them.
        return by_libtorch(&run.f_to_kind(Kind::Float)?, heads)?.f_to_kind(run.f_kind()?);
    }
    by_kernel(run, heads)
}

fn by_libtorch(run: &Tensor, heads: i64) -> Result<Tensor, TchError> {
    let (sequences, length, _) = run.size3()?;
    let parts = run.f_reshape([sequences, length, 3, heads, -1])?.f_unbind(2)?;
    // Each is [sequences, heads, length, head width].
    let part = |index: usize| parts[index].f_transpose(1, 2);
    let (query, key, value) = (part(0)?, part(1)?, part(2)?);
    Tensor::f_scaled_dot_product_attention(&query, &key, &value, None::<Tensor>, 0.0, false, None, false)?
        .f_transpose(1, 2)?
        .f_reshape([sequences * length, -1])
}

fn by_kernel(run: &Tensor, heads: i64) -> Result<Tensor, TchError> {
    let (sequences, length, three_widths) = run.size3()?;
    let (width, numbers) = (three_widths as usize / 3, (length * three_widths) as usize);
    let (mut projections, mut context) = (vec![0.0f32; numbers], vec![0.0f32; sequences as usize * numbers / 3]);
    for (sequence, context) in run.f_unbind(0)?.iter().zip(context.chunks_exact_mut(numbers / 3)) {
        sequence.f_to_kind(Kind::Float)?.f_copy_data(&mut projections, numbers)?;
        noteshift_math::attention(&projections, width, heads as usize, context);
    }
    Tensor::f_from_slice(&context)?.f_view([-1, width as i64])?.f_to_kind(run.f_kind()?)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_kernel_matches_libtorch_at_any_length_and_head_width() {
        let mut rng = noteshift_math::rng(0, "attention");
        // The last has scores in the hundreds, whose exponentials would overflow.
        for (length, heads, head_width, size) in
            [(1, 1, 1, 1.0), (3, 4, 6, 2.0), (32, 2, 32, 1.0), (33, 3, 7, 2.0), (141, 2, 64, 2.0), (50, 2, 32, 12.0)]
        {
            let width = heads * head_width;
            let numbers: Vec<f32> = (0..2 * length * 3 * width).map(|_| rng.random_range(-size..size)).collect();
            let run = Tensor::from_slice(&numbers).view([2, length as i64, -1]);
            let [found, expected] = [by_kernel, by_libtorch].map(|attend| attend(&run, heads as i64).unwrap());
            let gap = (found - expected).abs().max().double_value(&[]);
            assert!(gap < 1e-5 * f64::from(size * size), "{length} tokens, heads of {head_width}: {gap}");
        }
    }
}
