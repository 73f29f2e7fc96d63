//! Checks matches against the text of their notes.

use std::collections::HashSet;

use noteshift_core::MatchedPair;
use noteshift_text::{Class, Document};
use rand::seq::IndexedRandom;
use serde::Serialize;

const PASSAGES: usize = 20;
const WORDS: usize = 8;

/// Looks for 20 random passages of 8 words from each MIMIC-IV note in the MIMIC-III note that it was matched to.
///
/// The two are redacted differently, so no passage spans a redaction mark, and only words and numbers are compared. A
/// pair is confirmed when more than half of its passages are found.
#[derive(Clone, Copy, Debug, Default)]
pub struct PassageCheck {
    seed: u64,
}

/// What a [`PassageCheck`] found. It is a report, and changes no match.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PassageReport {
    /// The pairs that were checked.
    pub checked: usize,
    /// The pairs whose MIMIC-IV note is too short to have a passage.
    pub too_short: usize,
    /// The checked pairs that were not confirmed.
    pub unconfirmed: Vec<MatchedPair>,
    /// The mean share of a note's passages that its partner has.
    pub found: Option<f64>,
    /// The same in the next pair's MIMIC-III note: what templates and stock phrases give by themselves.
    pub found_in_another: Option<f64>,
}

impl PassageCheck {
    /// A check that draws its passages with this seed.
    pub fn new(seed: u64) -> Self {
        Self { seed }
    }

    /// Checks pairs, each given with its note in MIMIC-III and then its note in MIMIC-IV.
    pub fn run(&self, pairs: &[(MatchedPair, &str, &str)]) -> PassageReport {
        let mut rng = noteshift_math::rng(self.seed, "passages");
        let mut report = PassageReport::default();
        let (mut own, mut other) = (Vec::new(), Vec::new());
        for (index, &(pair, iii, iv)) in pairs.iter().enumerate() {
            let words = words_of(iv);
            let passages: Vec<_> = passages_of(&words).collect();
            let drawn: Vec<_> = passages.sample(&mut rng, PASSAGES).copied().collect();
            if drawn.is_empty() {
                report.too_short += 1;
                continue;
            }
            let share = share_found(&drawn, iii);
            report.checked += 1;
            report.unconfirmed.extend((share <= 0.5).then_some(pair));
            own.push(share);
            other.extend((pairs.len() > 1).then(|| share_found(&drawn, pairs[(index + 1) % pairs.len()].1)));
        }
        let mean = |shares: &[f64]| (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64);
        (report.found, report.found_in_another) = (mean(&own), mean(&other));
        report
    }
}

/// A word or number, or `None` for a redaction mark.
type Word<'a> = Option<&'a str>;

fn words_of(text: &str) -> Vec<Word<'_>> {
    let document = Document::new(text);
    document.tokens().iter().map(|token| token.span().slice(text).filter(|_| token.class() != Class::Mark)).collect()
}

fn passages_of<'w, 'a>(words: &'w [Word<'a>]) -> impl Iterator<Item = &'w [Word<'a>]> {
    words.split(Option::is_none).flat_map(|run| run.windows(WORDS))
}

fn share_found(passages: &[&[Word<'_>]], text: &str) -> f64 {
    let words = words_of(text);
    let present: HashSet<_> = passages_of(&words).collect();
    passages.iter().filter(|&passage| present.contains(passage)).count() as f64 / passages.len() as f64
}
