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

/// The means of sides A and B over the rows that have a value, and an interval for A's less B's. `None` if a side has
/// no value.
///
/// Shares use Newcombe's interval (1998, method 10), and means the normal one. With groups, the width follows the
/// cluster-robust variance: many notes of one patient widen it, and a patient on both sides narrows it.
///
/// # Panics
/// If there are more values than the design has rows.
pub fn difference_interval(design: &Design, values: &[Option<f64>], unit: Unit) -> Option<([f64; 2], Interval)> {
    let present = || values.iter().enumerate().filter_map(|(row, value)| Some((row, (*value)?)));
    let side = |row: usize| usize::from(design.side(row) == Side::B);
    let (mut counts, mut sums) = ([0.0f64; 2], [0.0; 2]);
    for (row, value) in present() {
        counts[side(row)] += 1.0;
        sums[side(row)] += value;
    }
    if counts.contains(&0.0) {
        return None;
    }
    let means = [sums[0] / counts[0], sums[1] / counts[1]];

    let mut independent = 0.0;
    let mut by_unit = vec![0.0; design.unit_count()];
    for (row, value) in present() {
        let influence = (value - means[side(row)]) / counts[side(row)] * [1.0, -1.0][side(row)];
        independent += influence * influence;
        by_unit[design.unit_of()[row]] += influence;
    }
    let clustered: f64 = by_unit.iter().map(|influence| influence * influence).sum();

    let difference = means[0] - means[1];
    let (below, above) = if unit == Unit::Share {
        let notes_per_unit = (values.len() as f64 / design.unit_count() as f64).max(1.0);
        let inflation = if clustered > 1e-12 { clustered / independent } else { notes_per_unit };
        let [a, b] = [0, 1].map(|side| share_interval(means[side], counts[side] / inflation));
        ((means[0] - a.low).hypot(b.high - means[1]), (a.high - means[0]).hypot(means[1] - b.low))
    } else {
        let fewest = counts[0].min(counts[1]);
        let half = Z * (clustered * fewest / (fewest - 1.0).max(1.0)).sqrt();
        (half, half)
    };
    Some((means, Interval::new(difference - below, difference + above)))
}
