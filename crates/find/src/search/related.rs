//! What stands under each listed cause.

use noteshift_core::FindingKind;
use rayon::prelude::*;

use super::companion::Companion;
use super::cover::Cover;
use super::group::{Cause, Grouper};
use super::settings::{ECHO, MOST_RELATED, RELATED, WEAKEST_Z};
use super::test::Tested;

/// Two candidates this correlated over all notes are in nearly the same ones.
const SAME_NOTES: f32 = 0.9;

/// What stands under a finding has this |z|, or the finding's divided by this.
const LOUD_Z: f32 = 4.0;

/// Wording that two findings could both be made of.
fn sort_of_wording(kind: FindingKind) -> Option<FindingKind> {
    match kind {
        FindingKind::Term | FindingKind::Theme => Some(FindingKind::Term),
        FindingKind::Section | FindingKind::Template => Some(FindingKind::Template),
        _ => None,
    }
}

impl<'a> Grouper<'a> {
    /// Other wording in nearly the same notes as a cause, such as the footer that came with a header.
    pub(super) fn twins(&self, cause: usize) -> Vec<usize> {
        let cause = &self.listed[cause];
        let sort = sort_of_wording(cause.candidate.property().kind());
        let companion = Companion::new(&cause.candidate.strengths(), self.notes);
        let is_twin = |tested: &Tested| {
            sort.is_some()
                && sort == sort_of_wording(tested.kind)
                && tested.parts.is_empty()
                && tested.z / cause.z >= SAME_NOTES
                && companion.correlations(&tested.strengths())[0] >= SAME_NOTES
        };
        (0..self.tests.all.len())
            .into_par_iter()
            .filter(|place| !cause.named.contains(place) && is_twin(&self.tests.all[*place]))
            .collect()
    }

    /// For each cause, the candidates whose difference it explains best, and the other words of its topic. None repeats the
    /// text of another, or of a label.
    pub(super) fn related(&self, mut cover: Cover<'a>) -> Vec<Vec<usize>> {
        let all = &self.tests.all;
        let named: Vec<usize> = self.listed.iter().flat_map(|cause| cause.named.clone()).collect();
        named.iter().for_each(|&word| cover.claim(&all[word]));
        let may_be_shown =
            |place: &usize| all[*place].z.abs() >= WEAKEST_Z && all[*place].parts.is_empty() && !named.contains(place);
        let worth = |place: usize| all[place].importance(1.0) * self.likely_z[place] / all[place].z.abs();

        let echo = |place: usize| {
            let (cause, share) = self.explained.chief_cause(&all[place])?;
            let is_alike = all[place].kind != FindingKind::Format
                || self.listed[cause].candidate.property().kind().is_structural();
            (share >= RELATED && is_alike).then(|| (share * worth(place), cause, place))
        };
        let mut echoes: Vec<_> = (0..all.len()).into_par_iter().filter(may_be_shown).filter_map(echo).collect();
        for (place, cause) in self.listed.iter().enumerate() {
            echoes.extend(self.twins(place).into_iter().map(|twin| (worth(twin), place, twin)));
            let kin = cause.topic.iter().flat_map(|&topic| &all[topic].parts).copied();
            let kin = kin.filter(|word| may_be_shown(word) && all[*word].z * cause.z > 0.0);
            echoes.extend(kin.map(|word| (ECHO * worth(word), place, word)));
        }
        // Many words go with a loud change and did not change themselves.
        let is_clear = |cause: &Cause, z: f32| z.abs() >= (cause.z.abs() / LOUD_Z).min(LOUD_Z);
        echoes.retain(|&(_, cause, place)| is_clear(&self.listed[cause], all[place].z));
        echoes.sort_by(|x, y| y.0.total_cmp(&x.0).then_with(|| self.by_label(y.2, x.2)));

        let mut related = vec![Vec::new(); self.listed.len()];
        for (_, cause, place) in echoes {
            let is_new = || {
                !related.iter().flatten().any(|&other| other == place)
                    && cover.outside(&all[place], all, self.explained.contrast()) >= ECHO
            };
            if related[cause].len() < MOST_RELATED && is_new() {
                cover.claim(&all[place]);
                related[cause].push(place);
            }
        }
        related
    }
}
