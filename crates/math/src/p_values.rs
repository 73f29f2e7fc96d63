//! P-values from a statistic's values under the real labelling (first) and under relabellings.

/// Statistics this close count as tied, so that rounding cannot make the real labelling beat its own equal.
fn tolerance(value: f64) -> f64 {
    1e-5 * value.abs() + 1e-7
}

/// The share of `statistics` that are at least `value`.
pub fn share_at_least(statistics: &[f64], value: f64) -> f64 {
    let floor = value - tolerance(value);
    statistics.iter().filter(|&&statistic| statistic >= floor).count() as f64 / statistics.len() as f64
}

/// The permutation p-value of the first statistic: (count + 1) / (permutations + 1), never 0.
pub fn p_value(statistics: &[f64]) -> f64 {
    statistics.first().map_or(1.0, |&observed| share_at_least(statistics, observed))
}

/// One p-value from several statistics that were computed under the same labellings.
///
/// Each labelling is ranked by its smallest p-value, then by the next smallest, and so on. That allows exactly for
/// having looked at several statistics, however much they overlap.
pub fn combine_by_smallest_p(statistics: &[Vec<f64>]) -> f64 {
    let labellings = statistics.iter().map(|values| values.len()).min().unwrap_or(0);
    let mut ranks = vec![Vec::new(); labellings];
    for values in statistics {
        let mut sorted = values.to_vec();
        sorted.sort_by(|x, y| y.total_cmp(x));
        for (rank, &value) in ranks.iter_mut().zip(values) {
            rank.push(sorted.partition_point(|&other| other >= value - tolerance(value)));
        }
    }
    ranks.iter_mut().for_each(|rank| rank.sort_unstable());
    let Some(observed) = ranks.first() else { return 1.0 };
    ranks.iter().filter(|&rank| rank <= observed).count() as f64 / labellings as f64
}

/// Whether a p-value from the relabellings so far is so large that more would not make it small.
///
/// A test that stops there and reports it is still valid. Up to this level a reported value had every relabelling, and it
/// is at most any higher level only if the value after the first batch was.
pub fn is_settled(p_value: f64) -> bool {
    p_value > 0.25
}
