//! The selectors' names on the command line.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use noteshift::SelectorKind;

pub(crate) fn selectors() -> impl TypedValueParser<Value = SelectorKind> {
    PossibleValuesParser::new(selector_names()).try_map(|name| name.parse::<SelectorKind>())
}

pub(crate) fn selector_names() -> impl Iterator<Item = PossibleValue> {
    SelectorKind::ALL.iter().map(|&kind| PossibleValue::new(kind.name()).help(picks(kind)))
}

fn picks(kind: SelectorKind) -> &'static str {
    match kind {
        SelectorKind::MeanDifference => "The notes furthest along the difference of the sides' mean embeddings",
        SelectorKind::Probe => "The notes that logistic regression is surest of",
        SelectorKind::RationaleSnippet => {
            "The notes that a model trained on the two sides is surest of, cut down to the words that it went by"
        }
        SelectorKind::RationaleContext => "The same, with the text around those words",
        SelectorKind::Random => "Any notes of each side",
        _ => "",
    }
}
