//! How likely a move is by chance.

use std::f64::consts::FRAC_2_PI;

use crate::summary::Value;

/// The chance that Student's t is further from 0 than `t`, by the finite series for whole degrees of freedom.
pub(super) fn student(t: f64, degrees: usize) -> f64 {
    if degrees == 0 || t.is_nan() {
        return 1.0;
    }
    let angle = (t.abs() / (degrees as f64).sqrt()).atan();
    let (sin, cos) = angle.sin_cos();
    let is_odd = degrees % 2 == 1;
    let (mut term, mut sum) = (if is_odd { cos } else { 1.0 }, 0.0);
    for power in (usize::from(is_odd)..degrees - 1).step_by(2) {
        sum += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    (1.0 - if is_odd { FRAC_2_PI * (angle + sin * sum) } else { sin * sum }).max(0.0)
}

/// The chance that sampling alone puts two shares this far apart, by Chernoff's bound with their pooled share. Unlike a
/// normal tail, it does not flatter small counts.
pub(super) fn sampling(x: Value, y: Value) -> f64 {
    let pooled = (x.value * x.notes + y.value * y.notes) / (x.notes + y.notes);
    let part = |share: f64, expected: f64| if share > 0.0 { share * (share / expected).ln() } else { 0.0 };
    let divergence = |own: Value| own.notes * (part(own.value, pooled) + part(1.0 - own.value, 1.0 - pooled));
    (2.0 * (-divergence(x) - divergence(y)).exp()).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn student_agrees_with_scipy() {
        // 2 * scipy.stats.t.sf(t, degrees)
        for (t, degrees, expected) in [
            (3.0, 1, 2.0483276e-01),
            (14.0, 2, 5.0633237e-03),
            (2.0, 3, 1.3932597e-01),
            (8.0, 9, 2.2134817e-05),
            (6.0, 22, 4.8732735e-06),
        ] {
            assert!((student(t, degrees) / expected - 1.0_f64).abs() < 1e-6, "{t} with {degrees}");
        }
    }

    #[test]
    fn sampling_is_no_bolder_than_fishers_exact_test() {
        // scipy.stats.fisher_exact
        for (x, y, exact) in [(8, 2, 1.383e-07), (0, 110, 2.882e-05), (70, 500, 1.397e-04)] {
            let bound = sampling(Value::share(x, 100, 100), Value::share(y, 1000, 1000));
            assert!(exact <= bound && bound < 30.0 * exact, "{x} and {y} give {bound}");
        }
    }
}
