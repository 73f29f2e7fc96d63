//! From the listed causes to findings, in the order that a reader needs.

use std::collections::HashSet;
use std::sync::Arc;

use noteshift_core::{About, Finding, FindingKind, Property};

use super::group::{Cause, Grouper};
use super::present::Presenter;
use super::settings::{MOST_RELATED, MOST_WORDS, knob};
use crate::score::Shown;

impl Grouper<'_> {
    /// The findings with their properties, and all that they show. `related` has what stands under each cause.
    pub(super) fn write_up(
        &self,
        related: Vec<Vec<usize>>,
        presenter: &Presenter<'_>,
        alpha: f64,
    ) -> (Vec<(Finding, Arc<dyn Property>)>, Vec<Shown>) {
        let mut causes: Vec<(&Cause, Vec<usize>)> = self.listed.iter().zip(related).collect();
        // Leads keep the order in which they were picked.
        let rank = |cause: &Cause| match cause.p_value <= alpha {
            true => (usize::from(cause.candidate.property().kind() == FindingKind::Format), -cause.importance),
            false => (2, 0.0),
        };
        causes.sort_by(|x, y| rank(x.0).partial_cmp(&rank(y.0)).unwrap_or(std::cmp::Ordering::Equal));

        let (all, mut findings, mut shown) = (&self.tests.all, Vec::new(), Vec::new());
        for (cause, mut related) in causes {
            let words = if cause.named.len() > 1 { &cause.named[..] } else { &[] };
            let parts: Vec<_> = words.iter().map(|&word| &all[word].candidate).collect();
            let Some(mut finding) = presenter.finding(cause.candidate.property(), &parts, cause.p_value) else {
                continue;
            };
            if !cause.long_forms.is_empty() {
                finding.about = About::Writing;
                finding.definition =
                    format!("{} This is shorthand for words that moved the other way.", finding.definition).into();
                let mut seen = HashSet::new();
                let long_forms = cause.long_forms.iter().copied().take(MOST_WORDS);
                related = long_forms.chain(related).filter(|&place| seen.insert(place)).take(MOST_RELATED).collect();
            }

            let trust = self.trust(cause);
            shown.push(Shown { candidate: cause.candidate.clone(), z: trust * cause.z });
            let mut show = |&place: &usize| {
                let figures = presenter.figures(&all[place].candidate, all[place].z)?;
                let z = (all[place].z.abs() - knob("ZSUB", 0.0)).max(0.0).copysign(all[place].z);
                shown.push(Shown { candidate: all[place].candidate.clone(), z: trust * z });
                Some(figures)
            };
            finding.parts = words.iter().filter_map(&mut show).collect();
            finding.related = related.iter().filter_map(&mut show).collect();
            finding.merged = finding.related.iter().map(|related| related.label.clone()).collect();
            findings.push((finding, Arc::clone(cause.candidate.property())));
        }
        (findings, shown)
    }

    /// From 0 to 1, how much of a cause's difference is likely to be real.
    fn trust(&self, cause: &Cause) -> f32 {
        let best = self.listed.iter().map(|cause| cause.merit).fold(f32::MIN, f32::max);
        let bar = knob("TBAR", 8.0).min(best);
        (((cause.merit - bar) / knob("TSCALE", 8.0)).exp()).min(1.0)
    }
}
