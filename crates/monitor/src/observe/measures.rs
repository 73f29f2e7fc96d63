//! How a period's notes are written, and the numbers in them.

use noteshift_core::{Embeddings, Finder, Result, Texts, Unit, ndarray::Array2};
use noteshift_find::{Numbers, Times, runs};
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
        let all = Texts::new(texts);
        let mut candidates = [Numbers::new().propose(&all, &unused)?, Times::new().propose(&all, &unused)?].concat();
        candidates.retain(|candidate| candidate.property().unit() == Unit::Mean);
        let mut numbers = vec![Vec::new(); candidates.len()];
        for run in runs(&all) {
            let texts = Texts::new(all.rows()[run.clone()].to_vec());
            for (numbers, candidate) in numbers.iter_mut().zip(&candidates) {
                numbers.extend(self.sample[run.clone()].iter().enumerate().filter_map(|(place, &row)| {
                    let reading = candidate.property().read(&texts, place);
                    Some(((row, *reading.spans.first()?), reading.value?))
                }));
            }
        }
        for (numbers, candidate) in numbers.into_iter().zip(&candidates) {
            if ONE_NOTE_IN * numbers.len() >= self.sample.len() {
                self.measure_mean(Series::new(Kind::Number, candidate.property().label().as_str()), numbers);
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
