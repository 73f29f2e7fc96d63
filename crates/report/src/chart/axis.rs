//! Axes with round ticks.

/// A place across a chart, from a share of its width.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// An axis from `first × step` to `last × step`.
pub(super) struct Axis {
    first: i64,
    last: i64,
    step: f64,
    in_percent: bool,
}

impl Axis {
    /// The axis of about `steps` round steps that covers the finite values.
    pub(super) fn covering(values: impl Iterator<Item = f64>, steps: f64, in_percent: bool) -> Self {
        const SLACK: f64 = 1e-6;
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (mut low, mut high) = values.filter(|value| value.is_finite()).fold((f64::MAX, f64::MIN), widen);
        if high - low <= 1e-9 * high.abs() {
            (low, high) = (low.min(0.0), high.max(0.0));
        }
        if !((high - low) / steps).is_normal() {
            (low, high) = (0.0, 1.0);
        }
        let least = (high - low) / steps * (1.0 - SLACK);
        let power = 10f64.powf(least.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|size| size * power >= least).unwrap_or(10.0);
        Self { first: (low / step + SLACK).floor() as i64, last: (high / step - SLACK).ceil() as i64, step, in_percent }
    }

    /// How far along a value lies, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        ((value / self.step - self.first as f64) / (self.last - self.first) as f64).clamp(0.0, 1.0)
    }

    /// Each tick's share of the way along, and its label.
    pub(super) fn ticks(&self) -> Vec<(f64, String)> {
        let label = |value: f64| self.rounded(value, self.step);
        (self.first..=self.last).map(|tick| tick as f64 * self.step).map(|at| (self.share(at), label(at))).collect()
    }

    /// A value with as many decimals as give the axis's far end this many digits.
    pub(super) fn label(&self, value: f64, digits: i32) -> String {
        let far_end = self.first.abs().max(self.last.abs()) as f64 * self.step;
        let is_count = !self.in_percent && far_end > 2.0 && value.fract() == 0.0;
        self.rounded(value, if is_count { 1.0 } else { self.step.min(0.99 * far_end / 10f64.powi(digits - 1)) })
    }

    /// A value with enough decimals to show a difference of `unit`.
    fn rounded(&self, value: f64, unit: f64) -> String {
        let (scale, suffix) = if self.in_percent { (100.0, "%") } else { (1.0, "") };
        let decimals = (-(scale * unit * 1.001).log10().floor()).max(0.0) as usize;
        format!("{:.decimals$}{suffix}", scale * value).replace('-', "−")
    }
}
