//! The part of a finding that may be shared.

use noteshift_core::{Figures, Finding, FindingKind, Unadjusted, Unit};

use super::Screen;

/// What stands in a theme for the words that are left out.
const OTHER_WORDS: &str = "…";

impl Screen {
    /// `None` if too few patients stand behind its label.
    pub(super) fn finding(self, finding: &Finding) -> Option<Finding> {
        let all = |all: &[Figures]| -> Vec<Figures> { all.iter().filter_map(|own| self.figures(own)).collect() };
        let (parts, Figures { kind, mut label, unit, value_a, value_b, .. }) =
            (all(&finding.parts), self.figures(&finding.figures())?);
        let mut definition = if finding.quotes_notes { rule(kind, unit) } else { &finding.definition }.to_owned();
        // That many patients say one word or another vouches for none of them.
        if kind == FindingKind::Theme {
            let words = parts.iter().map(|part| part.label.as_str()).collect::<Vec<_>>().join(", ");
            if words.is_empty() {
                return None;
            } else if words != *label {
                label = format!("{words}, {OTHER_WORDS}").into();
                definition += &format!(" “{OTHER_WORDS}” stands for words that too few patients have.");
            }
        }

        let mut shown = Finding::new(kind, label, unit, value_a, value_b);
        (shown.about, shown.more_in) = (finding.about, finding.more_in);
        (shown.confirmed, shown.p_value) = (finding.confirmed, finding.p_value);
        (shown.definition, shown.parts, shown.related) = (definition.into(), parts, all(&finding.related));
        // The plain values count notes that the support does not.
        shown.unadjusted = finding.unadjusted.map(|plain| Unadjusted::new([f64::NAN; 2], plain.reversed));
        // Either would tell of a masked value.
        (shown.interval, shown.novelty) = match value_a.is_finite() && value_b.is_finite() {
            true => (finding.interval, finding.novelty),
            false => Default::default(),
        };
        Some(shown)
    }

    fn figures(self, figures: &Figures) -> Option<Figures> {
        let Figures { kind, unit, value_a, value_b, support: [a, b], .. } = *figures;
        // A patient may be on both sides, so the sides are not added up.
        let is_common = self.is_enough(a.with) || self.is_enough(b.with);
        let values = [self.value(unit, value_a, a), self.value(unit, value_b, b)];
        (is_common && (self.knows_patients || !figures.quotes_notes))
            .then(|| Figures::new(kind, figures.label.clone(), unit, values))
    }
}

/// A finding's own definition may hold more than its label, such as one patient's number.
fn rule(kind: FindingKind, unit: Unit) -> &'static str {
    match (kind, unit) {
        (_, Unit::Mean) => "The mean over the notes that have a value.",
        (FindingKind::Term, _) => "The note says this, in any letter case.",
        (FindingKind::Theme, _) => "The note says at least one of these, in any letter case.",
        (FindingKind::Section, _) => "The note has this heading, in any letter case.",
        (FindingKind::Template, _) => "The note has these words in a row, whatever its numbers and punctuation.",
        (FindingKind::Flaw, _) => "The share is of all rows, blanks and copies included.",
        _ => "The share of notes that have this.",
    }
}
