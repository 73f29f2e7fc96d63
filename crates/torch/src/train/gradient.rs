//! The gradient of one step, shared among threads.

use std::cmp::Reverse;

use noteshift_math::rng;
use rayon::prelude::*;
use tch::{Kind, Tensor};

use super::network::{Shard, shown};
use super::{Network, Run, Tensors};
use crate::error::Result;
use crate::model::Dropout;
use crate::workers::Shared;

impl Run<'_> {
    /// Sets `gradients` to those of the summed loss of `rows` at `weights`, and returns that loss.
    pub(super) fn gradient(
        &self,
        weights: &Tensors,
        gradients: &Tensors,
        rows: &[usize],
        step: usize,
        masks: &Shared,
    ) -> Result<f64> {
        let leaves = weights
            .map(|name, weight| self.network.working_copy(name, &weight)?.f_detach()?.f_set_requires_grad(true))?;
        let network = Network { working: self.network.working.with(&leaves), ..self.network.clone() };
        gradients.iter().try_for_each(|(_, mut gradient)| gradient.f_zero_().map(drop))?;

        let shards: Vec<_> = self.shards(rows).into_iter().enumerate().collect();
        let mut loss = 0.0;
        // Each shard's gradients are as large as the weights, so only a few are held. They are added in a fixed order.
        for wave in shards.chunks(2 * rayon::current_num_threads()) {
            let of_shard = |(shard, rows): &(usize, Vec<usize>)| {
                self.shard_gradient(&network, &leaves, rows, (step, *shard), masks)
            };
            let parts: Vec<(f64, Tensors)> = wave.par_iter().with_max_len(1).map(of_shard).collect::<Result<_>>()?;
            loss += parts.iter().map(|part| part.0).sum::<f64>();
            gradients.iter().collect::<Vec<_>>().into_par_iter().try_for_each(|(name, mut sum)| -> Result<()> {
                parts.iter().try_for_each(|part| Ok(sum.f_add_(&part.1.get(name)?).map(drop)?))
            })?;
        }
        Ok(loss)
    }

    /// Deals notes into an even number of shards of about equal length, whatever the number of threads.
    fn shards(&self, rows: &[usize]) -> Vec<Vec<usize>> {
        let count = self.inputs.tokens(rows).div_ceil(self.network.shard_tokens());
        let mut shards = vec![(0, Vec::new()); count.next_multiple_of(2).min(rows.len())];
        let mut rows = rows.to_vec();
        rows.sort_by_key(|&row| Reverse(self.inputs.tokens(&[row])));
        for row in rows {
            if let Some((tokens, lightest)) = shards.iter_mut().min_by_key(|shard| shard.0) {
                *tokens += self.inputs.tokens(&[row]);
                lightest.push(row);
            }
        }
        shards.into_iter().map(|shard| shard.1).collect()
    }

    fn shard_gradient(
        &self,
        network: &Network,
        leaves: &Tensors,
        rows: &[usize],
        (step, shard): (usize, usize),
        masks: &Shared,
    ) -> Result<(f64, Tensors)> {
        let draws = |purpose: &str| rng(self.seed, &format!("{purpose} {step} {shard}"));
        let mut dropout = if self.recipe.dropout > 0.0 {
            Dropout::On { masks: masks.get(), rng: Box::new(draws("drop")) }
        } else {
            Dropout::Off
        };
        let first = network.first_trained(self.recipe.layers);
        let mut shard = Shard::new(network, self.inputs, rows)?
            .through(self.inputs.level..first, &mut Dropout::Off)?
            .through(first..network.config.levels(), &mut dropout)?;
        shard.states = dropout.apply(shard.states)?;

        let mut noise = draws("noise");
        let losses = rows.iter().zip(shard.notes()?).map(|(&row, states)| {
            self.objective.loss(&network.working, row, &shown(self.inputs, row, &states)?, &mut noise)
        });
        let loss = Tensor::f_stack(&losses.collect::<Result<Vec<_>>>()?, 0)?.f_sum(Kind::Float)?;
        Ok((loss.f_double_value(&[])?, leaves.gradients(&loss)?))
    }
}
