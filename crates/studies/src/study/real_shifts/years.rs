//! The length and the sections of notes, by year.

use std::collections::{BTreeMap, HashMap, HashSet};

use noteshift_core::Quote;
use noteshift_text::{Document, Key};
use serde::Serialize;

const MOST_HEADINGS: usize = 4;
/// A rarer heading, or one that changed less, says little, and could be one patient's.
const LEAST_CHANGE: f64 = 0.05;
const FEWEST_USES: usize = 10;

/// The hospital courses of one year.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct YearOfNotes {
    /// The earliest possible year of admission. The real one is up to two years later.
    pub year: i32,
    /// The number of notes.
    pub notes: usize,
    /// Their mean number of words.
    pub words: f64,
    /// The share that has an "Issues" heading of any kind.
    pub issues: f64,
}

/// How common one heading was in each year.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeadingTrend {
    /// Its words, in lower case.
    pub heading: Quote,
    /// The share of notes that have it, for each of the [`years`](super::RealShifts::years).
    pub shares: Vec<f64>,
}

#[derive(Default)]
struct Tally {
    notes: usize,
    words: usize,
    with_issues: usize,
    headings: HashMap<Key, usize>,
}

#[derive(Default)]
pub(super) struct Years {
    tallies: BTreeMap<i32, Tally>,
    labels: HashMap<Key, String>,
}

impl Years {
    pub(super) fn add(&mut self, year: i32, text: &str) {
        let tally = self.tallies.entry(year).or_default();
        tally.notes += 1;
        tally.words += text.split_whitespace().count();
        tally.with_issues += usize::from(text.lines().any(is_issues_heading));
        let (document, mut seen) = (Document::new(text), HashSet::new());
        for heading in document.headings().filter(|heading| seen.insert(heading.key)) {
            *tally.headings.entry(heading.key).or_default() += 1;
            self.labels.entry(heading.key).or_insert_with(|| document.slice(heading.tokens).to_lowercase());
        }
    }

    pub(super) fn rows(&self) -> Vec<YearOfNotes> {
        let row = |(&year, tally): (&i32, &Tally)| {
            let mean = |total: usize| total as f64 / tally.notes as f64;
            YearOfNotes { year, notes: tally.notes, words: mean(tally.words), issues: mean(tally.with_issues) }
        };
        self.tallies.iter().map(row).collect()
    }

    /// By the difference between the earlier and the later half of the years.
    pub(super) fn most_changed_headings(&self) -> Vec<HeadingTrend> {
        let tallies: Vec<&Tally> = self.tallies.values().collect();
        let (earlier, later) = tallies.split_at(tallies.len() / 2);
        let uses = |years: &[&Tally], key: &Key| years.iter().filter_map(|year| year.headings.get(key)).sum::<usize>();
        let share = |years: &[&Tally], key: &Key| {
            uses(years, key) as f64 / years.iter().map(|year| year.notes).sum::<usize>() as f64
        };
        let common = self.labels.iter().filter(|(key, _)| !earlier.is_empty() && uses(&tallies, key) >= FEWEST_USES);
        let mut changes: Vec<_> =
            common.map(|(key, label)| ((share(later, key) - share(earlier, key)).abs(), label, key)).collect();
        changes.retain(|&(change, ..)| change >= LEAST_CHANGE);
        changes.sort_by(|x, y| y.0.total_cmp(&x.0).then(x.1.cmp(y.1)));
        let trend = |(_, label, key): (f64, &String, &Key)| HeadingTrend {
            heading: label.as_str().into(),
            shares: tallies.chunks(1).map(|year| share(year, key)).collect(),
        };
        changes.into_iter().take(MOST_HEADINGS).map(trend).collect()
    }
}

/// Whether a line is, or opens with, a heading such as `TRANSITIONAL ISSUES` or `Acute/active issues:`.
fn is_issues_heading(line: &str) -> bool {
    const MOST_WORDS: usize = 5;
    let (title, has_colon) = line.split_once(':').map_or((line, false), |(title, _)| (title, true));
    let words = || title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    // Without a colon, only its capital tells a heading from the end of a wrapped sentence.
    let is_issues = |word: &str| word.eq_ignore_ascii_case("issues") && (has_colon || word.starts_with('I'));
    words().nth(MOST_WORDS).is_none() && words().any(is_issues) && !words().any(|word| word.eq_ignore_ascii_case("no"))
}

#[cfg(test)]
mod tests {
    use super::is_issues_heading;

    #[test]
    fn an_issues_heading_is_told_from_prose() {
        for line in ["TRANSITIONAL ISSUES", "Acute/active issues: anemia", "** Chronic Issues **", "ISSUES:"] {
            assert!(is_issues_heading(line), "{line}");
        }
        for line in
            ["# Neuro: no issues", "other issues.", "No Issues", "She had several other issues during the stay:"]
        {
            assert!(!is_issues_heading(line), "{line}");
        }
    }
}
