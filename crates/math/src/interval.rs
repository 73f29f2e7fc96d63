//! 95% confidence intervals.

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
    let sample = Sample::of(values)?;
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
/// cluster-robust variance: many notes of one patient widen it, and a patient on both sides narrows it.
///
/// # Panics
/// If there are more values than the design has rows.
pub fn difference_interval(design: &Design, values: &[Option<f64>], unit: Unit) -> Option<([f64; 2], Interval)> {
    let [of_a, of_b] = [Side::A, Side::B].map(|side| {
        let rows = values.iter().enumerate().filter(|&(row, _)| design.side(row) == side);
        Vec::from_iter(rows.filter_map(|(row, value)| Some((design.unit_of()[row], (*value)?))))
    });
    let (a, b) = (Sample::of(&of_a)?, Sample::of(&of_b)?);
    let variance = Variance::of(a.influences().chain(b.influences().map(|(unit, influence)| (unit, -influence))));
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

/// Values, each after the number of its unit.
struct Sample<'a> {
    values: &'a [(usize, f64)],
    mean: f64,
}

impl<'a> Sample<'a> {
    fn of(values: &'a [(usize, f64)]) -> Option<Self> {
        let sum: f64 = values.iter().map(|(_, value)| value).sum();
        (!values.is_empty()).then(|| Self { values, mean: sum / values.len() as f64 })
    }

    fn notes(&self) -> f64 {
        self.values.len() as f64
    }

    fn units(&self) -> usize {
        Variance::of(self.influences()).units
    }

    /// How far each value moves the mean.
    fn influences(&self) -> impl Iterator<Item = (usize, f64)> {
        self.values.iter().map(|&(unit, value)| (unit, (value - self.mean) / self.notes()))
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
