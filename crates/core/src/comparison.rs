//! The result of comparing two sets of notes.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

use crate::{
    Adjustment, Claim, Corpus, Detection, EncoderInfo, Finding, GroupedBy, Headcount, Interval, Note, Quote, Segment,
    Segmentation, Side, Size, Span, Statistic,
};

/// Whether the notes shifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The sides differ by more than chance would explain.
    Shifted,
    /// The test found no difference. That does not prove that there is none.
    NoShiftFound,
    /// There are too few independent notes for a test to mean anything.
    TooFewNotes,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Shifted => "shifted",
            Self::NoShiftFound => "no shift found",
            Self::TooFewNotes => "too few notes",
        })
    }
}

/// All that a comparison found, as plain data.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Whether the notes shifted.
    pub verdict: Verdict,
    /// The p-value behind the verdict.
    pub p_value: f64,
    /// How large the shift is, or how large a shift could have been missed.
    pub size: Size,
    /// The statistics behind the p-value.
    pub statistics: Vec<Statistic>,
    /// What became of A's notes.
    pub a: Tally,
    /// What became of B's notes.
    pub b: Tally,
    /// Confirmed findings, the feed first and then the most important; then leads.
    pub findings: Vec<Finding>,
    /// If like was compared with like: in what, and what that accounts for. The verdict, size and findings are adjusted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Adjustment>,
    /// The comparison within each value of a column, if one was named. The largest come first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<Segment>,
    /// What the segments say together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segmentation: Option<Segmentation>,
    /// The notes that best show the difference.
    pub representatives: Representatives,
    /// The difference in words.
    pub explanation: Quote,
    /// The explainer that wrote the explanation. `None` means that it was written from the findings.
    pub explained_by: Option<String>,
    /// The explainer's claims, each tested on notes that it did not see.
    pub claims: Vec<CheckedClaim>,
    /// A score for each note of a third set, if one was scored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<Score>>,
    /// What went wrong or fell short without stopping the work.
    pub warnings: Vec<String>,
    /// How the result was made.
    pub settings: ComparisonSettings,
    /// Notes of both sides on the first two principal components of their embeddings. A large pool is thinned.
    #[serde(skip)]
    pub map: Vec<MapPoint>,
}

impl Comparison {
    /// A verdict with nothing else filled in yet.
    pub fn new(verdict: Verdict, detection: Detection, settings: ComparisonSettings) -> Self {
        Self {
            verdict,
            p_value: detection.p_value,
            size: Size::UNKNOWN,
            statistics: detection.statistics,
            a: Tally::default(),
            b: Tally::default(),
            findings: Vec::new(),
            adjustment: None,
            segments: Vec::new(),
            segmentation: None,
            representatives: Representatives::default(),
            explanation: Quote::default(),
            explained_by: None,
            claims: Vec::new(),
            scores: None,
            warnings: Vec::new(),
            settings,
            map: Vec::new(),
        }
    }
}

/// What became of a set's notes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Where they came from.
    pub name: Option<String>,
    /// Notes with text, copies included.
    pub notes: usize,
    /// Blank notes, which count only for the feed.
    pub skipped: usize,
    /// Notes that repeat an earlier one exactly. Each text counts once for what notes say, and in full for the feed.
    pub duplicates: usize,
    /// Notes that the encoder did not read to the end.
    pub truncated: usize,
    /// The number of groups, if any note has one.
    pub groups: Option<usize>,
    /// What made the groups.
    pub grouped_by: GroupedBy,
    /// Whom the notes with text are about.
    #[serde(skip)]
    pub headcount: Headcount,
}

impl Tally {
    /// Counts a corpus that has not been encoded yet, so none of it is truncated.
    pub fn of(corpus: &Corpus) -> Self {
        let name = corpus.name().map(str::to_owned);
        Self { name, grouped_by: corpus.grouped_by().clone(), ..Self::of_notes(corpus.notes().iter()) }
    }

    /// The same for notes of no known source.
    pub fn of_notes<'a>(rows: impl Iterator<Item = &'a Note> + Clone) -> Self {
        let with_text = || rows.clone().filter(|note| !note.is_blank());
        let notes = with_text().count();
        let groups: HashSet<&str> = with_text().filter_map(Note::group).collect();
        Self {
            name: None,
            notes,
            skipped: rows.clone().count() - notes,
            duplicates: notes - with_text().map(Note::body).collect::<HashSet<_>>().len(),
            truncated: 0,
            groups: (!groups.is_empty()).then_some(groups.len()),
            grouped_by: GroupedBy::default(),
            headcount: Headcount::of(with_text()),
        }
    }

    /// Whether the groups came from a column or from the caller, and so are taken for patients. Groups that were inferred
    /// from the notes may split a patient many times.
    pub fn knows_patients(&self) -> bool {
        self.groups.is_some() && (self.grouped_by.column.is_some() || self.grouped_by == GroupedBy::default())
    }
}

/// The notes that represent each side, most telling first.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Representatives {
    /// Those that represent A.
    pub a: Vec<Representative>,
    /// Those that represent B.
    pub b: Vec<Representative>,
}

/// A note that a selector picked.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Representative {
    /// The note's id.
    pub id: String,
    /// The selector's score. Higher is more like A.
    pub score: f64,
    /// The side that the note came from, which need not be the side that it represents.
    pub side: Side,
    /// The parts that the selector picked. Empty means the whole note.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
    /// The text of the note, or of those parts.
    #[serde(skip)]
    pub text: Quote,
}

impl Representative {
    /// A whole note.
    pub fn new(id: impl Into<String>, score: f64, side: Side, text: impl Into<Quote>) -> Self {
        Self { id: id.into(), score, side, spans: Vec::new(), text: text.into() }
    }
}

/// An explainer's claim, and how it fared on notes that the explainer did not see.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheckedClaim {
    /// The claim.
    #[serde(flatten)]
    pub claim: Claim,
    /// Whether the claimed side has significantly more notes with its phrases.
    pub held: bool,
    /// A one-sided p-value that allows for the other claims.
    pub p_value: f64,
    /// The share of A's held-out notes with any of the phrases.
    pub value_a: f64,
    /// The share of B's.
    pub value_b: f64,
    /// An interval for `value_a − value_b`.
    pub interval: Interval,
    /// How many notes it was tested on.
    pub notes: usize,
}

impl CheckedClaim {
    /// A claim that has not been tested yet.
    pub fn new(claim: Claim) -> Self {
        Self { claim, held: false, p_value: 1.0, value_a: 0.0, value_b: 0.0, interval: Interval::default(), notes: 0 }
    }
}

/// How much one note is like A.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The note's id.
    pub id: String,
    /// Higher is more like A.
    pub score: f64,
}

impl Score {
    /// The score of a note.
    pub fn new(id: impl Into<String>, score: f64) -> Self {
        Self { id: id.into(), score }
    }
}

/// One note on a two-dimensional map.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapPoint {
    /// The note's side.
    pub side: Side,
    /// Its first and second coordinates.
    pub position: [f32; 2],
}

impl MapPoint {
    /// A note's place.
    pub fn new(side: Side, position: [f32; 2]) -> Self {
        Self { side, position }
    }
}

/// What is needed to repeat a result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ComparisonSettings {
    /// The version of noteshift.
    pub version: String,
    /// The seed of all randomness.
    pub seed: u64,
    /// The significance level.
    pub alpha: f64,
    /// The encoder.
    pub encoder: EncoderInfo,
    /// The detector's name.
    pub detector: String,
    /// The finders' names.
    pub finders: Vec<String>,
    /// The number of permutations behind the findings' p-values.
    pub permutations: usize,
    /// The selector's name.
    pub selector: String,
    /// How many representatives were asked for on each side.
    pub k: usize,
}

impl ComparisonSettings {
    /// Settings with no stage named but the encoder.
    pub fn new(seed: u64, alpha: f64, encoder: EncoderInfo) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            seed,
            alpha,
            encoder,
            detector: String::new(),
            finders: Vec::new(),
            permutations: 0,
            selector: String::new(),
            k: 0,
        }
    }
}
