//! The stage that picks representative notes.

use std::collections::HashSet;

use crate::{Error, Pool, Progress, Quote, Result, Side, Span};

/// Picks the notes that best show how two sides differ.
///
/// ```
/// use noteshift_core::{Pool, Progress, Result, Selection, Selector};
///
/// /// Has the longest notes stand for A, and the shortest for B.
/// struct ByLength;
///
/// impl Selector for ByLength {
///     fn name(&self) -> &str {
///         "by length"
///     }
///
///     fn select(&self, pool: &Pool<'_>, k: usize, _seed: u64, _progress: &dyn Progress) -> Result<Selection> {
///         let lengths: Vec<f64> = pool.notes().iter().map(|note| note.body().bytes() as f64).collect();
///         Selection::from_scores(pool, &lengths, k)
///     }
/// }
/// ```
pub trait Selector: Send + Sync {
    /// The name that results record.
    fn name(&self) -> &str;

    /// Up to `k` notes to represent each side. All randomness comes from `seed`.
    fn select(&self, pool: &Pool<'_>, k: usize, seed: u64, progress: &dyn Progress) -> Result<Selection>;
}

/// One chosen note.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    row: usize,
    score: f64,
    spans: Vec<Span>,
}

impl Pick {
    /// The whole note in a row of the pool. A higher score is more like A.
    pub fn new(row: usize, score: f64) -> Self {
        Self { row, score, spans: Vec::new() }
    }

    /// Narrows the pick to these parts of the note.
    pub fn with_spans(mut self, spans: Vec<Span>) -> Self {
        self.spans = spans;
        self
    }

    /// The row of the pool.
    pub fn row(&self) -> usize {
        self.row
    }

    /// The selector's score.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The parts that matter. Empty means the whole note.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// The note's text, or its picked parts joined by ellipses. It is an error if the pool lacks the row or a span.
    pub fn text(&self, pool: &Pool<'_>) -> Result<Quote> {
        let outside = || Error::contract("selector", None, "picked a row or span that is not in the pool");
        let text = &*pool.notes().get(self.row).ok_or_else(outside)?.body().read();
        let parts: Vec<&str> =
            self.spans.iter().map(|span| span.slice(text)).collect::<Option<_>>().ok_or_else(outside)?;
        Ok(if parts.is_empty() { text.into() } else { parts.join(" … ").into() })
    }
}

/// The notes that represent each side, most telling first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    a: Vec<Pick>,
    b: Vec<Pick>,
}

impl Selection {
    /// A selection of the given picks.
    pub fn new(a: Vec<Pick>, b: Vec<Pick>) -> Self {
        Self { a, b }
    }

    /// SIReNs's rule: the `k` highest scores represent A and the `k` lowest B, whichever side they came from.
    ///
    /// No text is picked twice, so a pool with fewer than `2k` distinct texts gives fewer picks, shared evenly.
    pub fn from_scores(pool: &Pool<'_>, scores: &[f64], k: usize) -> Result<Self> {
        Error::check_shape("scores", pool.notes().len(), scores.len())?;
        if let Some(row) = scores.iter().position(|score| !score.is_finite()) {
            return Err(Error::contract("selector", None, format!("gave row {} a score that is not finite", row + 1)));
        }
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by(|&x, &y| scores[y].total_cmp(&scores[x]));

        let mut rows = order.into_iter();
        let mut seen = HashSet::new();
        let mut is_new = |&row: &usize| seen.insert(pool.notes()[row].body());
        let mut selection = Self::default();
        while selection.a.len() < k {
            let Some(top) = rows.find(&mut is_new) else { break };
            selection.a.push(Pick::new(top, scores[top]));
            let Some(bottom) = rows.rfind(&mut is_new) else { break };
            selection.b.push(Pick::new(bottom, scores[bottom]));
        }
        Ok(selection)
    }

    /// The picks that represent `side`.
    pub fn picks(&self, side: Side) -> &[Pick] {
        match side {
            Side::A => &self.a,
            Side::B => &self.b,
        }
    }
}
