//! Weighs the past periods, which raise no alerts, against each other.

use super::baseline::Baseline;
use super::{WINDOW, largest};
use crate::Monitor;
use crate::episode::Move;
use crate::period::Period;
use crate::series::{Kind, Series};

/// As a share of the rows.
const FAR_MORE_FLAWS: f64 = 0.05;

impl Monitor {
    /// Keeps broken periods out of the baseline, and tells of each.
    pub(crate) fn set_aside_broken(&mut self) -> Vec<String> {
        // Two broken periods would vouch for each other, so none is held against one with far more flaws than most.
        let flaws_of = |period: &Period| -> f64 {
            let measures = period.summary.iter().flat_map(|summary| &summary.measures);
            measures.filter(|(series, _)| series.kind == Kind::Flaw).map(|(_, share)| share.value).sum()
        };
        let mut sorted: Vec<f64> = self.periods.iter().map(flaws_of).collect();
        sorted.sort_by(f64::total_cmp);
        let sound = sorted[(sorted.len() - 1) / 2] + FAR_MORE_FLAWS;

        let mut warnings = Vec::new();
        for place in 0..self.periods.len() {
            let period = &self.periods[place];
            let Some(summary) = &period.summary else { continue };
            let others =
                Baseline::new(self, period.number, |own| own.number != period.number && flaws_of(own) <= sound);
            let of_feed = |series: &Series| summary.value(series).filter(|_| !series.kind.is_wording());
            if let Some(moved) = others.unusual(summary, of_feed).into_iter().find(Move::breaks_the_feed) {
                let label = crate::show::label(&moved, &[]);
                warnings.push(format!("{} is broken, and was left out of the baseline: {label}", period.name));
                self.periods[place].came_broken = true;
            }
        }
        warnings
    }

    /// Learns how far the notes as a whole, and the most restless word, move in a period.
    pub(crate) fn learn_churn(&mut self) {
        let overall = Series::only(Kind::Overall);
        for place in 0..self.periods.len() {
            let period = &self.periods[place];
            let Some(summary) = &period.summary else { continue };
            let distance =
                Baseline::new(self, period.number, |own| own.number < period.number).distance(&overall, summary);
            let others = Baseline::new(self, period.number, |own| own.number != period.number);
            let is_recent = place + WINDOW >= self.periods.len();
            let moves = if is_recent { others.unusual(summary, |series| summary.value(series)) } else { Vec::new() };

            let period = &mut self.periods[place];
            period.largest = largest(&moves);
            if let (Some(summary), Some(distance)) = (&mut period.summary, distance) {
                summary.measures.insert(overall.clone(), distance);
            }
        }
    }
}
