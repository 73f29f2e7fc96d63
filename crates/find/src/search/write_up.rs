//! From the listed causes to findings, in the order that a reader needs.

use std::collections::HashSet;
use std::sync::Arc;

use noteshift_core::{About, Candidate, Figures, FindingKind};
use rayon::prelude::*;

use super::Found;
use super::group::{Cause, Grouper};
use super::importance::Counts;
use super::present::Presenter;
use super::settings::{MOST_RELATED, MOST_WORDS, NOVELTY};
use crate::score::Shown;

/// Ends the definition of a change of shorthand.
pub(crate) const SHORTHAND: &str = "This is shorthand for words that moved the other way.";

impl Grouper<'_> {
    /// The findings with their properties, and all that they show. `related` has what stands under each cause.
    pub(super) fn write_up(&self, related: Vec<Vec<usize>>, presenter: &Presenter<'_>) -> (Vec<Found>, Vec<Shown>) {
        let mut causes: Vec<(&Cause, Vec<usize>)> = self.listed.iter().zip(related).collect();
        let weight = |cause: &Cause| {
            let is_novel =
                Counts::of(&cause.candidate.strengths(), self.notes, self.design).is_some_and(Counts::is_novel);
            cause.importance * if is_novel { NOVELTY } else { 1.0 }
        };
        let rank = |cause: &Cause| match cause.p_value <= self.alpha {
            true => (usize::from(cause.candidate.property().kind() == FindingKind::Format), -weight(cause)),
            false => (2, cause.p_value as f32),
        };
        causes.sort_by(|x, y| rank(x.0).partial_cmp(&rank(y.0)).unwrap_or(std::cmp::Ordering::Equal));

        let written: Vec<_> =
            causes.into_par_iter().filter_map(|(cause, related)| self.write(cause, related, presenter)).collect();
        let (findings, shown): (_, Vec<Vec<Shown>>) = written.into_iter().unzip();
        (findings, shown.into_iter().flatten().collect())
    }

    fn write(&self, cause: &Cause, mut related: Vec<usize>, presenter: &Presenter<'_>) -> Option<(Found, Vec<Shown>)> {
        let (all, words) = (&self.tests.all, if cause.named.len() > 1 { &cause.named[..] } else { &[] });
        let parts: Vec<_> = words.iter().map(|&word| &all[word].candidate).collect();
        let mut finding = presenter.finding(&cause.candidate, &parts, cause.p_value)?;
        if !cause.long_forms.is_empty() {
            finding.about = About::Writing;
            finding.definition = format!("{} {SHORTHAND}", finding.definition).into();
            let mut seen = HashSet::new();
            let long_forms = cause.long_forms.iter().copied().take(MOST_WORDS);
            related = long_forms.chain(related).filter(|&place| seen.insert(place)).take(MOST_RELATED).collect();
        }

        let weighed = |candidate: &Candidate, z: f32| {
            let (strengths, candidate) = (candidate.strengths(), candidate.clone());
            Shown { z: self.likely.z(&strengths, strengths.dot(&self.tests.contrast), z), candidate }
        };
        let mut shown = vec![weighed(&cause.candidate, cause.z)];
        let mut show = |&place: &usize| -> Option<Figures> {
            let (candidate, z) = (&all[place].candidate, all[place].z);
            presenter.figures(candidate, z).inspect(|_| shown.push(weighed(candidate, z)))
        };
        finding.parts = words.iter().filter_map(&mut show).collect();
        finding.related = related.iter().filter_map(&mut show).collect();
        finding.merged = finding.related.iter().map(|related| related.label.clone()).collect();
        Some(((finding, Arc::clone(cause.candidate.property())), shown))
    }
}
