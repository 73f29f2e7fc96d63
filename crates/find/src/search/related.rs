//! What stands under each listed cause.

use noteshift_core::FindingKind;
use rayon::prelude::*;

use super::explained::correlations;
use super::group::Grouper;
use super::settings::{MOST_RELATED, WEAKEST_Z, knob};
use super::test::Tested;

/// Two candidates this correlated over all notes are in nearly the same ones.
const SAME_NOTES: f32 = 0.9;

/// Wording that two findings could both be made of.
fn sort_of_wording(kind: FindingKind) -> Option<FindingKind> {
    match kind {
        FindingKind::Term | FindingKind::Theme => Some(FindingKind::Term),
        FindingKind::Section | FindingKind::Template => Some(FindingKind::Template),
        _ => None,
    }
}

impl Grouper<'_> {
    /// Other wording in nearly the same notes as a cause, such as the footer that came with a header.
    pub(super) fn twins(&self, cause: usize) -> Vec<usize> {
        let cause = &self.listed[cause];
        let (sort, strengths) = (sort_of_wording(cause.candidate.property().kind()), cause.candidate.strengths());
        let is_twin = |tested: &Tested| {
            sort.is_some()
                && sort == sort_of_wording(tested.kind)
                && tested.parts.is_empty()
                && tested.z / cause.z >= SAME_NOTES
                && correlations(tested.strengths(), strengths, self.notes)[0] >= SAME_NOTES
        };
        (0..self.tests.all.len())
            .into_par_iter()
            .filter(|place| !cause.named.contains(place) && is_twin(&self.tests.all[*place]))
            .collect()
    }

    /// For each cause, the candidates whose difference it explains best. None repeats the text of another, or of a label.
    pub(super) fn related(&self, mut cover: super::cover::Cover<'_>) -> Vec<Vec<usize>> {
        let all = &self.tests.all;
        let named: Vec<usize> = self.listed.iter().flat_map(|cause| cause.named.clone()).collect();
        named.iter().for_each(|&word| cover.claim(&all[word]));

        let echo = |(place, tested): (usize, &Tested)| {
            let is_shown =
                tested.z.abs() >= knob("RZ", WEAKEST_Z) && tested.parts.is_empty() && !named.contains(&place);
            let (cause, share) = is_shown.then(|| self.explained.chief_cause(tested.strengths(), tested.z))??;
            let is_alike =
                tested.kind != FindingKind::Format || self.listed[cause].candidate.property().kind().is_structural();
            let agrees = tested.z * self.listed[cause].z > 0.0 || knob("OPP", 1.0) > 0.0;
            (share >= knob("RSHARE", 0.25) && is_alike && agrees)
                .then(|| (share.min(1.0).powf(knob("RPOW", 1.0)) * tested.importance, cause, place))
        };
        let mut echoes: Vec<(f32, usize, usize)> = all.par_iter().enumerate().filter_map(echo).collect();
        for cause in 0..self.listed.len() {
            echoes.extend(self.twins(cause).into_iter().map(|twin| (all[twin].importance, cause, twin)));
        }
        let length = |place: usize| all[place].candidate.property().label().len();
        echoes.sort_by(|x, y| y.0.total_cmp(&x.0).then_with(|| length(y.2).cmp(&length(x.2))));

        let mut related = vec![Vec::new(); self.listed.len()];
        for (_, cause, place) in echoes {
            let is_new = || {
                !related.iter().flatten().any(|&other| other == place)
                    && !cover.accounts_for(&all[place], self.explained.contrast())
            };
            if related[cause].len() < knob("REL", MOST_RELATED as f32) as usize && is_new() {
                cover.claim(&all[place]);
                related[cause].push(place);
            }
        }
        related
    }
}
