//! A property's figures and evidence.

use noteshift_core::{
    Candidate, Figures, Finding, FindingKind, Interval, Note, Patients, Property, Reading, Side, Texts, Unadjusted,
    Unit,
};
use noteshift_math::{Design, difference_interval};
use rayon::prelude::*;

use crate::feed::Flaw;
use crate::load_rule;
use crate::rule::Rule;

/// Reads properties in the notes of two sides.
pub(super) struct Presenter<'a> {
    pub(super) notes: &'a [&'a Note],
    pub(super) design: &'a Design,
    pub(super) patients: &'a Patients,
    /// The texts of all the notes, in one or more runs.
    pub(super) texts: Vec<&'a Texts<'a>>,
}

impl Presenter<'_> {
    /// What `take` gives for a property's reading in each note.
    pub(super) fn read<T: Send>(&self, property: &dyn Property, take: impl Fn(Reading) -> T + Sync) -> Vec<T> {
        let read = |texts: &&Texts<'_>| {
            (0..texts.len()).into_par_iter().map(|row| take(property.read(texts, row))).collect::<Vec<_>>()
        };
        self.texts.iter().flat_map(read).collect()
    }

    pub(super) fn read_row(&self, property: &dyn Property, mut row: usize) -> Option<Reading> {
        let holds_it = |texts: &&&Texts<'_>| row.checked_sub(texts.len()).map(|further| row = further).is_none();
        let texts = self.texts.iter().find(holds_it)?;
        Some(property.read(texts, row))
    }

    pub(super) fn values(&self, candidate: &Candidate) -> Vec<Option<f64>> {
        let known = if let [texts] = self.texts[..] { Rule::known_values(candidate, texts) } else { None };
        known.unwrap_or_else(|| self.read(candidate.property(), |reading| reading.value))
    }

    pub(super) fn measure(
        &self,
        property: &dyn Property,
        values: impl Iterator<Item = Option<f64>>,
    ) -> Option<(Figures, Interval)> {
        let values: Vec<_> = values.map(|value| value.filter(|value| value.is_finite())).collect();
        let could_be_shares = values.iter().flatten().all(|value| (0.0..=1.0).contains(value));
        let unit = if could_be_shares { property.unit() } else { Unit::Mean };
        let (means, interval) = difference_interval(self.design, &values, unit)?;
        let mut figures = Figures::new(property.kind(), property.label(), unit, means);
        figures.quotes_notes = quotes_notes(property);
        figures.support = [Side::A, Side::B].map(|side| {
            let rows = (0..values.len()).filter(|&row| self.design.side(row) == side && self.design.is_matched(row));
            self.patients.support(unit, rows.filter_map(|row| Some((row, values[row]?))))
        });
        Some((figures, interval))
    }

    /// A candidate's figures, unless they would contradict its test: a reader must see the difference that was tested.
    pub(super) fn figures(&self, candidate: &Candidate, z: f32) -> Option<Figures> {
        let (figures, _) = self.measure(candidate.property(), self.values(candidate).into_iter())?;
        ((figures.value_a - figures.value_b) * f64::from(z) > 0.0).then_some(figures)
    }

    pub(super) fn shows_its_direction(&self, candidate: &Candidate, z: f32) -> bool {
        self.figures(candidate, z).is_some()
    }

    /// An unconfirmed finding, with evidence of each of `parts` in turn if it has any.
    pub(super) fn finding(&self, candidate: &Candidate, parts: &[&Candidate], p_value: f64) -> Option<Finding> {
        let (property, values) = (candidate.property(), self.values(candidate));
        let (Figures { kind, label, unit, value_a, value_b, quotes_notes, support, .. }, interval) =
            self.measure(property, values.iter().copied())?;
        let mut finding = Finding::new(kind, label, unit, value_a, value_b);
        (finding.quotes_notes, finding.support) = (quotes_notes, support);
        finding.about = property.about();
        finding.p_value = p_value;
        finding.interval = interval;
        finding.unadjusted = self.design.is_stratified().then(|| self.unadjusted(&values, value_a - value_b));
        finding.definition = property.definition();
        finding.rule = property.rule();
        finding.evidence =
            self.evidence(&finding, if parts.is_empty() { std::slice::from_ref(&candidate) } else { parts });
        Some(finding)
    }

    fn unadjusted(&self, values: &[Option<f64>], adjusted_difference: f64) -> Unadjusted {
        let [a, b] = [Side::A, Side::B].map(|side| {
            let own = values.iter().copied().enumerate().filter(|&(row, _)| self.design.side(row) == side);
            let own = Vec::from_iter(own.filter_map(|(_, value)| value).filter(|value| value.is_finite()));
            own.iter().sum::<f64>() / own.len() as f64
        });
        Unadjusted::new([a, b], (a - b) * adjusted_difference < 0.0)
    }
}

/// Only a built-in rule is known not to: a caller's property may have any label, whatever its kind.
fn quotes_notes(property: &dyn Property) -> bool {
    let has_fixed_name = match property.kind() {
        FindingKind::Flaw => !matches!(Rule::flaw_of(property), Some(Flaw::Canned { .. })),
        kind => matches!(kind, FindingKind::Length | FindingKind::Format | FindingKind::Redaction),
    };
    !(has_fixed_name && property.rule().is_some_and(|rule| load_rule(rule.json()).is_ok()))
}
