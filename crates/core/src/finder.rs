//! The stage that proposes ways in which notes may differ.

use std::fmt;
use std::sync::Arc;

use crate::{Column, Embeddings, FindingKind, Quote, Result, Span, Texts, Unit};

/// Proposes properties of notes that may be worth testing.
///
/// A finder is not told the sides, and must not guess them from the order of the rows. That is what lets one
/// permutation test give every candidate a p-value that holds however many were proposed.
pub trait Finder: Send + Sync {
    /// The name that results record.
    fn name(&self) -> &str;

    /// The candidates for these notes. `embeddings` has a row for each text.
    fn propose(&self, texts: &Texts<'_>, embeddings: &Embeddings) -> Result<Vec<Candidate>>;
}

/// Something that can be read off any note.
pub trait Property: Send + Sync {
    /// The sort of property.
    fn kind(&self) -> FindingKind;

    /// Its name, in the notes' own words where it has any.
    fn label(&self) -> Quote;

    /// The rule that decides a note's value, in a sentence.
    fn definition(&self) -> Quote;

    /// What [`Reading::value`] measures.
    fn unit(&self) -> Unit {
        Unit::Share
    }

    /// The simpler properties that this one pools, if any. A finding is labelled by the parts that differ most.
    fn parts(&self) -> &[Candidate] {
        &[]
    }

    /// Reads the property in one row of `texts`, which need not be the texts that it was proposed for.
    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading;
}

/// A property as it shows in one note.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// What is averaged into a finding's size: 0 or 1 for a share. `None` leaves the note out.
    pub value: Option<f64>,
    /// What is tested, and added into a note's score. It should rise with the value, and may be finer or tamer.
    pub strength: f32,
    /// Where the property shows, most telling first.
    pub spans: Vec<Span>,
}

impl Reading {
    /// A reading whose strength differs from its value.
    pub fn new(value: Option<f64>, strength: f32, spans: Vec<Span>) -> Self {
        Self { value, strength, spans }
    }

    /// A property that a note has if there is any span.
    pub fn present_at(spans: Vec<Span>) -> Self {
        let present = !spans.is_empty();
        Self::new(Some(f64::from(present)), f32::from(present), spans)
    }
}

/// A property with its strength in each of the notes that it was proposed for. Clones share both.
#[derive(Clone)]
pub struct Candidate {
    property: Arc<dyn Property>,
    strengths: Arc<Column>,
}

impl Candidate {
    /// Reads `property` in every text.
    pub fn new(property: impl Property + 'static, texts: &Texts<'_>) -> Self {
        let strengths = Column::from_dense((0..texts.rows().len()).map(|row| property.read(texts, row).strength));
        Self::from_strengths(property, strengths)
    }

    /// For a finder that already has the strengths that [`Property::read`] would give.
    pub fn from_strengths(property: impl Property + 'static, strengths: impl Into<Arc<Column>>) -> Self {
        Self { property: Arc::new(property), strengths: strengths.into() }
    }

    /// The property.
    pub fn property(&self) -> &Arc<dyn Property> {
        &self.property
    }

    /// Its strength in each note.
    pub fn strengths(&self) -> &Column {
        &self.strengths
    }

    /// Asks `finder` for candidates, and refuses any whose strengths are not finite or do not fit the texts.
    pub fn proposed_by(finder: &dyn Finder, texts: &Texts<'_>, embeddings: &Embeddings) -> Result<Vec<Self>> {
        let candidates = finder.propose(texts, embeddings)?;
        let fits = |(row, strength): (usize, f32)| row < texts.rows().len() && strength.is_finite();
        if candidates.iter().all(|candidate| candidate.strengths.iter().all(fits)) {
            return Ok(candidates);
        }
        let name = finder.name();
        Err(crate::Error::stage(format!(
            "the finder `{name}` gave a strength that is not finite or belongs to no note"
        )))
    }
}

impl fmt::Debug for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Candidate({})", self.property.kind())
    }
}
