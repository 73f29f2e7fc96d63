//! How a period's notes are written, and the numbers in them.

use noteshift_core::{Embeddings, Finder, Result, Texts, Unit, ndarray::Array2};
use noteshift_find::{Numbers, Times};
use noteshift_text::{Class, Document};

use super::Observed;
use crate::series::{Kind, Series};

/// The mean of a number that fewer notes have says little of the feed.
const ONE_NOTE_IN: usize = 50;

impl Observed<'_> {
    /// `documents` are those of the sample.
    pub(super) fn add_style(&mut self, documents: &[Document<'_>]) {
        self.measure_length(Kind::Length, "", self.sample.clone().into_iter());
        for (kind, count) in [(Kind::Prose, grammar as fn(&Document<'_>) -> _), (Kind::Capitals, capitals)] {
            let percent = |(&row, document)| {
                let (part, whole): (usize, usize) = count(document);
                (whole > 0).then(|| ((row, self.opening(row)), 100.0 * part as f64 / whole as f64))
            };
            self.measure_mean(Series::only(kind), self.sample.iter().zip(documents).filter_map(percent).collect());
        }
    }

    /// `texts` are those of the sample.
    pub(super) fn add_numbers(&mut self, texts: Vec<&str>) -> Result<()> {
        let unused = Embeddings::new(Array2::zeros((texts.len(), 1)))?;
        let texts = Texts::new(texts);
        for candidate in [Numbers::new().propose(&texts, &unused)?, Times::new().propose(&texts, &unused)?].concat() {
            let property = candidate.property();
            let number = |(place, &row): (usize, &usize)| {
                let reading = property.read(&texts, place);
                Some(((row, *reading.spans.first()?), reading.value?))
            };
            let numbers: Vec<_> = self.sample.iter().enumerate().filter_map(number).collect();
            if property.unit() == Unit::Mean && ONE_NOTE_IN * numbers.len() >= self.sample.len() {
                self.measure_mean(Series::new(Kind::Number, property.label().as_str()), numbers);
            }
        }
        Ok(())
    }
}

fn grammar(document: &Document<'_>) -> (usize, usize) {
    (document.tokens().iter().filter(|token| token.class() == Class::Function).count(), document.tokens().len())
}

fn capitals(document: &Document<'_>) -> (usize, usize) {
    let letters = || document.text().chars().filter(|letter| letter.is_alphabetic());
    (letters().filter(|letter| letter.is_uppercase()).count(), letters().count())
}
