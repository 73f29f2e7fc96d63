//! 95% confidence intervals.

use std::collections::HashSet;

use noteshift_core::{Interval, Side, Unit};

use crate::Design;

const Z: f64 = 1.959_964;

/// Wilson's interval for a share seen in `count` independent notes. It is 0 to 1 if either makes no sense.
pub fn share_interval(share: f64, count: f64) -> Interval {
    if !(count > 0.0 && (0.0..=1.0).contains(&share)) {
        return Interval::new(0.0, 1.0);
    }
    let spread = Z * (share * (1.0 - share) / count + Z * Z / (4.0 * count * count)).sqrt();
    let (centre, scale) = (share + Z * Z / (2.0 * count), 1.0 + Z * Z / count);
    Interval::new(((centre - spread) / scale).clamp(0.0, share), ((centre + spread) / scale).clamp(share, 1.0))
}

/// The mean of some values, each after the number of its independent unit, and an interval for it. `None` if there are
/// no values.
///
/// Shares use Wilson's interval, and means Student's, both with the cluster-robust variance.
pub fn mean_interval(values: &[(usize, f64)], unit: Unit) -> Option<(f64, Interval)> {
    let sample = Sample::of(values.iter().map(|&(unit, value)| Value { unit, stratum: 0, value, weight: 1.0 }))?;
    let variance = Variance::of(sample.influences());
    let interval = if unit == Unit::Share {
        share_interval(sample.mean.clamp(0.0, 1.0), sample.notes() / variance.inflation().max(1.0))
    } else {
        let half = variance.half_width(sample.units());
        Interval::new(sample.mean - half, sample.mean + half)
    };
    Some((sample.mean, interval))
}

/// The means of sides A and B over the rows that have a value, and an interval for A's less B's. `None` if a side has
/// no value.
///
/// Shares use Newcombe's interval (1998, method 10), and means Student's. With groups, the width follows the
/// cluster-robust variance: many notes of one patient widen it, and a patient on both sides narrows it. With
/// strata, the means are [weighted](Design::weights) to one mix of them, and what they explain does not widen it.
///
/// # Panics
/// If there are more values than the design has rows.
pub fn difference_interval(design: &Design, values: &[Option<f64>], unit: Unit) -> Option<([f64; 2], Interval)> {
    let weights = design.weights_among(|row| values.get(row).is_some_and(Option::is_some));
    let [a, b] = [Side::A, Side::B].map(|side| {
        Sample::of((0..values.len()).filter(|&row| design.side(row) == side && weights[row] > 0.0).filter_map(|row| {
            let (unit, stratum) = (design.unit_of()[row], design.stratum_of()[row]);
            Some(Value { unit, stratum, value: values[row]?, weight: weights[row] })
        }))
    });
    let (a, b) = (a?, b?);
    let of_difference = |residual: &dyn Fn(&Value, f64) -> f64| {
        let of_b = b.influences_of(residual).map(|(unit, influence)| (unit, -influence));
        Variance::of(a.influences_of(residual).chain(of_b))
    };
    let mut variance = of_difference(&|_, from_mean| from_mean);
    if design.is_stratified() {
        let strata = stratum_effects([&a, &b], design.strata().len());
        let within = |own: &Value, from_mean: f64| (from_mean - strata[own.stratum].0) * strata[own.stratum].1;
        variance.clustered = of_difference(&within).clustered;
    }
    let (below, above) = if unit == Unit::Share {
        let [in_a, in_b] = [&a, &b].map(|side| share_interval(side.mean, side.notes() / variance.inflation()));
        ((a.mean - in_a.low).hypot(in_b.high - b.mean), (in_a.high - a.mean).hypot(b.mean - in_b.low))
    } else {
        let half = variance.half_width(a.units().min(b.units()));
        (half, half)
    };
    let difference = a.mean - b.mean;
    Some(([a.mean, b.mean], Interval::new(difference - below, difference + above)))
}

/// For each stratum, how far its values lie from their sides' means, and the factor that makes up for fitting that.
fn stratum_effects(sides: [&Sample; 2], strata: usize) -> Vec<(f64, f64)> {
    let mut sums = vec![(0.0, 0.0, HashSet::new()); strata];
    for (own, mean) in sides.iter().flat_map(|side| side.values.iter().map(|own| (own, side.mean))) {
        let (sum, notes, units) = &mut sums[own.stratum];
        (*sum, *notes) = (*sum + own.value - mean, *notes + 1.0);
        units.insert(own.unit);
    }
    let correction = |units: f64| (units / (units - 1.0).max(1.0)).sqrt();
    sums.into_iter().map(|(sum, notes, units)| (sum / notes, correction(units.len() as f64))).collect()
}

struct Value {
    unit: usize,
    stratum: usize,
    value: f64,
    weight: f64,
}

struct Sample {
    values: Vec<Value>,
    weight: f64,
    mean: f64,
}

impl Sample {
    fn of(values: impl Iterator<Item = Value>) -> Option<Self> {
        let values = Vec::from_iter(values);
        let weight: f64 = values.iter().map(|own| own.weight).sum();
        let mean = values.iter().map(|own| own.weight * own.value).sum::<f64>() / weight;
        (!values.is_empty()).then_some(Self { values, weight, mean })
    }

    /// The number of equally weighted notes that are worth as much (Kish).
    fn notes(&self) -> f64 {
        self.weight.powi(2) / self.values.iter().map(|own| own.weight.powi(2)).sum::<f64>()
    }

    fn units(&self) -> usize {
        Variance::of(self.influences()).units
    }

    /// How far each value moves the mean, after the number of its unit.
    fn influences(&self) -> impl Iterator<Item = (usize, f64)> {
        self.influences_of(&|_, from_mean| from_mean)
    }

    /// The same for the part of each value's distance from the mean that `residual` leaves.
    fn influences_of(&self, residual: &dyn Fn(&Value, f64) -> f64) -> impl Iterator<Item = (usize, f64)> {
        self.values.iter().map(|own| (own.unit, own.weight * residual(own, own.value - self.mean) / self.weight))
    }
}

/// The variance of an estimate, were its notes independent and as their units are.
struct Variance {
    independent: f64,
    clustered: f64,
    notes: usize,
    units: usize,
}

impl Variance {
    fn of(influences: impl Iterator<Item = (usize, f64)>) -> Self {
        let mut influences = Vec::from_iter(influences);
        influences.sort_by_key(|&(unit, _)| unit);
        let units = || influences.chunk_by(|x, y| x.0 == y.0);
        let square = |notes: &[(usize, f64)]| notes.iter().map(|(_, influence)| influence).sum::<f64>().powi(2);
        Self {
            independent: influences.chunks(1).map(square).sum(),
            clustered: units().map(square).sum(),
            notes: influences.len(),
            units: units().count(),
        }
    }

    /// How many notes are worth one independent note. With no variance to tell by, a whole unit is.
    fn inflation(&self) -> f64 {
        if self.clustered > 1e-12 { self.clustered / self.independent } else { self.notes as f64 / self.units as f64 }
    }

    fn half_width(&self, units: usize) -> f64 {
        // The Cornish–Fisher series for Student's quantile, within 2% from four degrees of freedom.
        let freedom = (units as f64 - 1.0).max(1.0);
        (Z + 2.372 / freedom + 2.823 / freedom.powi(2)) * (self.clustered * units as f64 / freedom).sqrt()
    }
}
