//! What a method hands to a judge.

use std::fmt;

use crate::{Brief, Embeddings, Error, Quote, Result, Side};

type Scorer = dyn Fn(&[&str], &Embeddings) -> Result<Vec<f64>> + Send + Sync;

/// All that a method says about a shift, and so all that a judge learns of it: any of passages, words and a scorer.
///
/// A language model judges the words, which an explainer writes from the passages if there are none. The offline judge
/// uses the scorer, or else the passages.
#[derive(Default)]
#[must_use]
pub struct Account {
    passages: Brief,
    explanation: Option<Quote>,
    scorer: Option<Box<Scorer>>,
}

impl Account {
    /// An account that says nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the passages that represent each side, most telling first.
    pub fn with_passages(mut self, a: Vec<Quote>, b: Vec<Quote>) -> Self {
        self.passages = Brief::new(a, b);
        self
    }

    /// Adds the difference in words.
    pub fn with_explanation(mut self, explanation: impl Into<Quote>) -> Self {
        self.explanation = Some(explanation.into());
        self
    }

    /// Adds a function that scores new notes from their texts and embeddings. Higher is more like A.
    pub fn with_scorer(
        mut self,
        scorer: impl Fn(&[&str], &Embeddings) -> Result<Vec<f64>> + Send + Sync + 'static,
    ) -> Self {
        self.scorer = Some(Box::new(scorer));
        self
    }

    /// The passages that represent `side`.
    pub fn passages(&self, side: Side) -> &[Quote] {
        self.passages.passages(side)
    }

    /// The difference in words, if given.
    pub fn explanation(&self) -> Option<&str> {
        self.explanation.as_deref()
    }

    /// A finite score for each text, or `None` if there is no scorer.
    pub fn score(&self, texts: &[&str], embeddings: &Embeddings) -> Result<Option<Vec<f64>>> {
        let Some(scorer) = &self.scorer else { return Ok(None) };
        let scores = scorer(texts, embeddings)?;
        Error::check_shape("scores", texts.len(), scores.len())?;
        match scores.iter().position(|score| !score.is_finite()) {
            Some(row) => {
                Err(Error::contract("method", None, format!("gave note {} a score that is not finite", row + 1)))
            }
            None => Ok(Some(scores)),
        }
    }
}

impl fmt::Debug for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Account")
            .field("passages", &self.passages)
            .field("explanation", &self.explanation)
            .field("has_scorer", &self.scorer.is_some())
            .finish()
    }
}
