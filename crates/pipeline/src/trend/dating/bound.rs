//! A p-value that is small enough to allow for every term at every time, which relabelling could not give.

use std::collections::BTreeMap;

use super::record::Visit;

/// An upper bound on the chance that the visits `inside` would hold so much or so little of a property, had the visits of
/// each stratum been dealt to the periods at random.
///
/// It is Chernoff's bound. Dealing without replacement is negatively associated (Joag-Dev and Proschan, 1983), so for
/// values of one sign, the moment generating function is at most that of independent draws.
pub(super) fn tail(visits: &[Visit], inside: impl Fn(usize) -> bool) -> f64 {
    let visits = || visits.iter().filter(|visit| visit.is_home);
    let values = || visits().map(|visit| visit.value);
    let (low, high) = (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    if low >= high {
        return 1.0;
    }
    // The bound is tight when most values are 0.
    let zero = if values().sum::<f64>() / visits().count() as f64 > (low + high) / 2.0 { high } else { low };

    let (mut strata, mut alike, mut sum) = (BTreeMap::<usize, [f64; 2]>::new(), BTreeMap::new(), 0.0);
    for visit in visits() {
        let (value, is_inside) = ((visit.value - zero).abs() / (high - low), f64::from(inside(visit.period)));
        let [within, all] = strata.entry(visit.stratum).or_default();
        (*within, *all, sum) = (*within + is_inside, *all + 1.0, sum + is_inside * value);
        if value > 0.0 {
            *alike.entry((visit.stratum, value.to_bits())).or_insert(0.0) += 1.0;
        }
    }
    let terms: Vec<[f64; 3]> = alike
        .into_iter()
        .map(|((stratum, value), count)| [count, strata[&stratum][0] / strata[&stratum][1], f64::from_bits(value)])
        .collect();
    let log_bound = |tilt: f64| {
        let each = terms.iter().map(|[count, share, value]| count * (1.0 - share + share * (tilt * value).exp()).ln());
        each.sum::<f64>() - tilt * sum
    };

    // It is convex in the tilt.
    let (mut from, mut to) = (-40.0, 40.0);
    for _ in 0..30 {
        let third = (to - from) / 3.0;
        if log_bound(from + third) < log_bound(to - third) { to -= third } else { from += third }
    }
    (2.0 * log_bound(from).exp()).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 200 units, the first 20 of them inside. `inside` of those have the property, and `outside` of the rest.
    fn bound(inside: usize, outside: usize) -> f64 {
        let visit = |unit: usize| {
            let has = unit < inside || (20..20 + outside).contains(&unit);
            Visit { period: usize::from(unit < 20), stratum: 0, value: f64::from(has), is_home: true }
        };
        tail(&Vec::from_iter((0..200).map(visit)), |period| period == 1)
    }

    #[test]
    fn it_is_above_the_hypergeometric_tail_and_of_its_order() {
        let choose = |n: usize, k: usize| (1..=k).map(|i| (n + 1 - i) as f64 / i as f64).product::<f64>();
        for (inside, outside) in [(5, 0), (8, 2), (10, 20), (3, 27)] {
            let has = inside + outside;
            let tail: f64 =
                (inside..=has.min(20)).map(|k| choose(has, k) * choose(200 - has, 20 - k) / choose(200, 20)).sum();
            let bound = bound(inside, outside);
            assert!(tail <= bound && bound.ln() <= 0.5 * tail.ln() + 0.7, "{tail} and {bound}");
        }
    }
}
