//! The built-in properties, as data that can be saved and read off any note.

mod any_of;
mod quantity;

use std::sync::{Arc, OnceLock};

use noteshift_core::{
    Candidate, Error, FindingKind, Property, Quote, Reading, Result, SavedRule, SharedColumn, Span, Texts, Unit,
};
use noteshift_text::{Key, Token};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::any_of::AnyOf;
pub(crate) use self::quantity::{Measure, Measurement, Quantity, median};
use crate::feed::Flaw;
use crate::finders::{formats, passages, terms};
use crate::index::{Index, Source, spans};

const VERSION: u64 = 1;

/// The property that a finding's saved [`rule`](noteshift_core::Finding::rule) describes.
///
/// ```
/// use noteshift_core::{Texts, serde_json::json};
///
/// let rule = json!({"version": 1, "type": "term", "label": "chest pain", "words": ["chest", "pain"]});
/// let property = noteshift_find::load_rule(&rule)?;
/// assert_eq!(property.read(&Texts::new(vec!["Chest pain at rest."]), 0).value, Some(1.0));
/// # Ok::<(), noteshift_core::Error>(())
/// ```
pub fn load_rule(json: &Value) -> Result<Arc<dyn Property>> {
    match json["version"].as_u64() {
        Some(VERSION) => {}
        Some(other) => {
            return Err(Error::setting("rule", format!("has version {other}, and this release reads {VERSION}")));
        }
        None => return Err(Error::setting("rule", "has no `version`")),
    }
    if let (Some(AnyOf::TYPE), Some(rules)) = (json["type"].as_str(), json["rules"].as_array()) {
        return Ok(Arc::new(AnyOf(rules.iter().map(load_rule).collect::<Result<_>>()?)));
    }
    // Serde's own message could quote the rule, and so a note.
    let rule = Rule::deserialize(json).ok().filter(Rule::is_complete);
    Ok(Arc::new(rule.ok_or_else(|| Error::setting("rule", "has an unknown `type`, or lacks what its type needs"))?))
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Rule {
    version: u64,
    label: String,
    #[serde(flatten)]
    test: Test,
}

/// What a rule looks for.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Test {
    Term { words: Words },
    NegatedTerm { words: Words },
    AffirmedTerm { words: Words },
    Field { words: Words },
    Heading { words: Words },
    Passage { words: Words },
    Habit { habit: formats::Habit },
    Symbol { symbol: String },
    Redaction { example: String },
    Quantity(Quantity),
    Flaw(Flaw),
}

/// Words in a row, as a note wrote them. `#` stands for any number, and `___` for any redaction mark.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Words {
    written: Vec<String>,
    #[serde(skip)]
    forms: OnceLock<Vec<Key>>,
}

impl Words {
    pub(crate) fn of(text: &str, tokens: &[Token]) -> Self {
        let written = |token: &Token| blank(token).or(token.span().slice(text)).unwrap_or_default().to_owned();
        Self { written: tokens.iter().map(written).collect(), forms: OnceLock::new() }
    }

    pub(crate) fn forms(&self) -> &[Key] {
        self.forms.get_or_init(|| self.written.iter().map(|word| Token::form_of(word)).collect())
    }

    /// Equal to the [`key_of`] any tokens that have these words.
    pub(crate) fn key(&self) -> Key {
        joined(self.forms().iter().copied())
    }
}

/// What stands for a token that differs from note to note.
pub(crate) fn blank(token: &Token) -> Option<&'static str> {
    const BLANKS: [(&str, Key); 2] = [("#", Key::of("#")), ("___", Key::of("___"))];
    BLANKS.into_iter().find(|blank| blank.1 == token.form()).map(|blank| blank.0)
}

pub(crate) fn key_of(tokens: &[Token]) -> Key {
    joined(tokens.iter().map(Token::form))
}

fn joined(forms: impl Iterator<Item = Key>) -> Key {
    forms.reduce(Key::then).unwrap_or(const { Key::of("") })
}

impl Rule {
    pub(crate) fn new(label: impl Into<String>, test: Test) -> Self {
        Self { version: VERSION, label: label.into(), test }
    }

    pub(crate) fn candidate(self, strengths: impl Into<SharedColumn>) -> Candidate {
        Candidate::from_strengths(self, strengths)
    }

    /// The built-in flaw that a property looks for, if it does.
    pub(crate) fn flaw_of(property: &dyn Property) -> Option<Flaw> {
        Flaw::deserialize(property.rule()?.json()).ok()
    }

    /// The value of a built-in candidate in each of the texts that it was proposed for, where that takes no reading.
    pub(crate) fn known_values(candidate: &Candidate, texts: &Texts<'_>) -> Option<Vec<Option<f64>>> {
        let saved = candidate.property().rule()?;
        if saved.json()["type"] != AnyOf::TYPE {
            match Self::deserialize(saved.json()).ok()?.test {
                Test::Quantity(quantity) => return quantity.known_values(texts),
                Test::Flaw(_) => return None,
                _ => {}
            }
        }
        let mut values = vec![Some(0.0); texts.len()];
        candidate.strengths().iter().for_each(|(row, strength)| values[row] = Some(strength.into()));
        Some(values)
    }

    fn is_complete(&self) -> bool {
        match &self.test {
            Test::Passage { words } => !words.written.is_empty(),
            Test::Quantity(quantity) => quantity.is_complete(),
            _ => true,
        }
    }

    fn spans(&self, texts: &Texts<'_>, row: usize) -> Vec<Span> {
        match &self.test {
            Test::Term { words } => spans(texts, row, Source::Terms, words.key()),
            Test::NegatedTerm { words } => spans(texts, row, Source::NegatedTerms, words.key()),
            Test::AffirmedTerm { words } => terms::affirmed_uses(&Index::of(texts).read(texts, row), words.key()),
            Test::Field { words } => spans(texts, row, Source::Answers, words.key()),
            Test::Heading { words } => spans(texts, row, Source::Headings, words.key()),
            Test::Passage { words } => passages::uses(&Index::of(texts).read(texts, row).document, words.forms()),
            Test::Habit { habit } => formats::habit_uses(texts, row, *habit),
            Test::Symbol { symbol } => formats::symbol_uses(texts, row, symbol),
            Test::Redaction { example } => formats::redaction_uses(texts, row, example),
            Test::Quantity(quantity) => quantity.read(texts, row).spans,
            Test::Flaw(flaw) => flaw.find(texts, row).into_iter().collect(),
        }
    }
}

impl Property for Rule {
    fn kind(&self) -> FindingKind {
        match &self.test {
            Test::Term { .. } | Test::NegatedTerm { .. } | Test::AffirmedTerm { .. } | Test::Field { .. } => {
                FindingKind::Term
            }
            Test::Heading { .. } => FindingKind::Section,
            Test::Passage { .. } => FindingKind::Template,
            Test::Habit { .. } | Test::Symbol { .. } => FindingKind::Format,
            Test::Redaction { .. } => FindingKind::Redaction,
            Test::Quantity(quantity) => quantity.kind(),
            Test::Flaw(_) => FindingKind::Flaw,
        }
    }

    fn label(&self) -> Quote {
        self.label.as_str().into()
    }

    fn definition(&self) -> Quote {
        let label = &self.label;
        let term = label.rsplit_once(" (").map_or(label.as_str(), |(term, _)| term);
        let sentence = match &self.test {
            Test::Term { .. } => format!("The note says “{label}”, in any letter case."),
            Test::NegatedTerm { .. } => format!("The note negates “{term}”, as with “no”, “denies” or “: absent”."),
            Test::AffirmedTerm { .. } => format!("The note says “{term}”, and does not negate it there."),
            Test::Field { .. } => format!("The note has the field and answer “{label}”, in any letter case."),
            Test::Heading { .. } => format!("The note has the heading “{label}”, in any letter case."),
            Test::Passage { .. } => {
                "The note has these words in a row, whatever its numbers and punctuation.".to_owned()
            }
            Test::Habit { .. } | Test::Redaction { .. } => format!("The note has {label}."),
            Test::Symbol { .. } => {
                format!("The note uses {label}, other than within a word, number or redaction mark.")
            }
            Test::Quantity(quantity) => quantity.definition(label),
            Test::Flaw(flaw) => flaw.definition(),
        };
        sentence.into()
    }

    fn unit(&self) -> Unit {
        if let Test::Quantity(quantity) = &self.test { quantity.unit() } else { Unit::Share }
    }

    fn rule(&self) -> Option<SavedRule> {
        serde_json::to_value(self).ok().map(SavedRule::from)
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        match &self.test {
            Test::Quantity(quantity) => quantity.read(texts, row),
            _ => Reading::present_at(self.spans(texts, row)),
        }
    }
}
