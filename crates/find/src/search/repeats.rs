//! When a candidate on the same side repeats a listed finding, going by the notes that both pick out.

use noteshift_core::FindingKind;

use super::overlap::Overlap;
use super::tested::Tested;

/// Two candidates this correlated within the sides are one finding.
const SAME_FINDING: f32 = 0.7;
/// A sentence or heading this correlated with a finding within the sides is part of the same change.
const PART_OF_ONE: f32 = 0.3;
/// Two headings or templates this correlated over all notes are in nearly the same ones.
const SAME_NOTES: f32 = 0.9;

/// Whether two templates or two headings are parts of one change of form.
pub(super) fn came_together(listed: &Tested, other: &Tested, overlap: Overlap) -> bool {
    listed.kind.is_structural()
        && listed.kind != FindingKind::Format
        && other.kind == listed.kind
        && (overlap.overall >= SAME_NOTES || (overlap.overall >= 0.6 && overlap.within_sides >= PART_OF_ONE))
}

/// Whether a candidate is a near-synonym of a listed finding.
///
/// Synonyms stand in for each other, so "expired" is hardly correlated with "died". It does keep the company of a theme
/// about death on at least one side, and that theme accounts for most of its difference.
pub(super) fn says_the_same(listed: &Tested, other: &Tested, overlap: Overlap) -> bool {
    let belongs_to_theme = (listed.kind, other.kind) == (FindingKind::Theme, FindingKind::Term)
        && overlap.strongest_side_z >= 3.0
        && overlap.overall * listed.z.abs() >= 0.5 * other.z.abs();
    let is_one_of_its_sentences =
        (listed.kind, other.kind) == (FindingKind::Theme, FindingKind::Template) && overlap.within_sides >= PART_OF_ONE;
    belongs_to_theme || is_one_of_its_sentences || overlap.within_sides >= SAME_FINDING
}
