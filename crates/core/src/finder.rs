//! The stage that proposes ways in which notes may differ.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::{About, Column, Embeddings, Error, FindingKind, Quote, Result, SavedRule, SharedColumn, Span, Texts, Unit};

/// Proposes properties of notes that may be worth testing.
///
/// A finder is not told the sides, and must not guess them from the order of the rows. That is what lets one
/// permutation test give every candidate a p-value that holds however many were proposed.
///
/// ```
/// use noteshift_core::{Candidate, Embeddings, Finder, FindingKind, Property, Quote, Reading, Result, Span, Texts};
///
/// /// Proposes each drug of a formulary.
/// struct Formulary(Vec<&'static str>);
///
/// impl Finder for Formulary {
///     fn name(&self) -> &str {
///         "formulary"
///     }
///
///     fn propose(&self, texts: &Texts<'_>, _embeddings: &Embeddings) -> Result<Vec<Candidate>> {
///         Ok(self.0.iter().map(|drug| Candidate::new(Mentions(drug), texts)).collect())
///     }
/// }
///
/// // `Mentions` is the example of a `Property`.
/// # struct Mentions(&'static str);
/// # impl Property for Mentions {
/// #     fn kind(&self) -> FindingKind { FindingKind::Other }
/// #     fn label(&self) -> Quote { self.0.into() }
/// #     fn definition(&self) -> Quote { self.0.into() }
/// #     fn read(&self, _: &Texts<'_>, _: usize) -> Reading { Reading::present_at(vec![Span::new(0, 0)]) }
/// # }
/// ```
pub trait Finder: Send + Sync {
    /// The name that results record.
    fn name(&self) -> &str;

    /// The candidates for these notes. `embeddings` has a row for each text.
    fn propose(&self, texts: &Texts<'_>, embeddings: &Embeddings) -> Result<Vec<Candidate>>;
}

/// Something that can be read off any note.
///
/// ```
/// use noteshift_core::{FindingKind, Property, Quote, Reading, Span, Texts};
///
/// struct Mentions(&'static str);
///
/// impl Property for Mentions {
///     fn kind(&self) -> FindingKind {
///         FindingKind::Other
///     }
///
///     fn label(&self) -> Quote {
///         self.0.into()
///     }
///
///     fn definition(&self) -> Quote {
///         format!("The note has the letters “{}”.", self.0).into()
///     }
///
///     fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
///         let text = texts.read(row);
///         let places = text.match_indices(self.0);
///         Reading::present_at(places.map(|(start, found)| Span::new(start, start + found.len())).collect())
///     }
/// }
///
/// assert_eq!(Mentions("heparin").read(&Texts::new(vec!["On heparin."]), 0).spans, [Span::new(3, 10)]);
/// ```
pub trait Property: Send + Sync {
    /// The sort of property.
    fn kind(&self) -> FindingKind;

    /// What a change in it is about. The default follows from its kind.
    fn about(&self) -> About {
        self.kind().about()
    }

    /// Its name, in the notes' own words where it has any.
    fn label(&self) -> Quote;

    /// The rule that decides a note's value, in a sentence.
    fn definition(&self) -> Quote;

    /// What [`Reading::value`] measures. The default is a share, which is shown as a mean if a value is outside 0 to 1.
    fn unit(&self) -> Unit {
        Unit::Share
    }

    /// Its rule as data, if it can be saved.
    fn rule(&self) -> Option<SavedRule> {
        None
    }

    /// The simpler properties that this one pools, if any. It is then listed as "any of" the few parts that differ most,
    /// with their figures.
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
    column: SharedColumn,
}

impl Candidate {
    /// Reads `property` in every text.
    pub fn new(property: impl Property + 'static, texts: &Texts<'_>) -> Self {
        let strengths = Column::from_dense((0..texts.len()).map(|row| property.read(texts, row).strength));
        Self::from_strengths(property, SharedColumn::new(strengths, texts.scratch()))
    }

    /// For a finder that already has the strengths that [`Property::read`] would give.
    pub fn from_strengths(property: impl Property + 'static, strengths: impl Into<SharedColumn>) -> Self {
        Self { property: Arc::new(property), column: strengths.into() }
    }

    /// The property.
    pub fn property(&self) -> &Arc<dyn Property> {
        &self.property
    }

    /// Its strength in each note.
    pub fn strengths(&self) -> Cow<'_, Column> {
        self.column.read()
    }

    /// The same, not yet read.
    pub fn column(&self) -> &SharedColumn {
        &self.column
    }

    /// Asks `finder` for candidates, and refuses any whose strengths are not finite or do not fit the texts.
    pub fn proposed_by(finder: &dyn Finder, texts: &Texts<'_>, embeddings: &Embeddings) -> Result<Vec<Self>> {
        let candidates = finder.propose(texts, embeddings)?;
        let with_parts = candidates.iter().flat_map(|own| own.property.parts().iter().chain([own]));
        if with_parts.map(Self::column).all(|column| column.fits(texts.len())) {
            return Ok(candidates);
        }
        let problem = "gave a strength that is not finite, is out of order or belongs to no note";
        Err(Error::contract("finder", Some(finder.name()), problem))
    }
}

impl fmt::Debug for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Candidate({})", self.property.kind())
    }
}
