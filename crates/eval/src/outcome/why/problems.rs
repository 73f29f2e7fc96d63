//! Sorts scored notes into classes and contests.

use ndarray::{Array2, Axis};
use noteshift_core::TaskKind;

use super::contest::{Contest, Entry};
use super::path::{Problem, Side, Stratum};
use super::{MEASURES, Scored};
use crate::outcome::Measure;
use crate::outcome::metrics::rivals;

/// A class needs this many notes on each side to be reweighted, and as many predictions for its precision to be split.
const FEWEST_NOTES: usize = 5;
/// Each label is balanced on its own in every resample, and rare ones cannot bear it.
const MOST_LABELS: usize = 10;

/// The commonest labels that both sides have, and lack, often enough.
pub(super) fn usable_labels(sides: [Scored<'_>; 2]) -> Vec<usize> {
    let counts = sides.map(|side| side.truth.positives());
    let fewest = |label: usize| {
        let on = |side: usize| counts[side][label].min(sides[side].truth.len() - counts[side][label]);
        on(0).min(on(1))
    };
    let mut labels: Vec<usize> = (0..counts[0].len()).filter(|&label| fewest(label) >= FEWEST_NOTES).collect();
    labels.sort_by_key(|&label| std::cmp::Reverse(fewest(label)));
    labels.truncate(MOST_LABELS);
    labels.sort_unstable();
    if sides[0].truth.task().kind() == TaskKind::MultiClass && labels.len() < 2 { Vec::new() } else { labels }
}

/// `properties` has, for each side, a row for each note.
pub(super) fn problems(sides: [Scored<'_>; 2], properties: &[Array2<f64>; 2], labels: &[usize]) -> Vec<Problem> {
    let notes = [0, 1].map(|side| Notes {
        scored: sides[side],
        predicted: sides[side].threshold.apply(sides[side].predictions, sides[side].truth.task()),
        properties: &properties[side],
    });
    let problem = |labels: &[usize]| {
        let mut sides = notes.each_ref().map(|notes| notes.side(labels));
        let [a, b] = &mut sides;
        for (a, b) in a.contests.iter_mut().zip(&mut b.contests) {
            let pairs = std::mem::take(a).into_iter().zip(std::mem::take(b));
            (*a, *b) = pairs.filter(|(a, b)| a.len().min(b.len()) >= FEWEST_NOTES).unzip();
        }
        Problem { sides }
    };
    let size = if sides[0].truth.task().kind() == TaskKind::MultiClass { MOST_LABELS } else { 1 };
    labels.chunks(size).map(problem).collect()
}

struct Notes<'a> {
    scored: Scored<'a>,
    predicted: Vec<Vec<usize>>,
    properties: &'a Array2<f64>,
}

impl Notes<'_> {
    /// With one label, the classes are having and lacking it. With more, notes of any other class are left out.
    fn side(&self, labels: &[usize]) -> Side {
        let Scored { truth, predictions, .. } = self.scored;
        let has = |row: usize, label: usize| truth.labels()[row].contains(&label);
        let stratum = |label: usize, has_it: bool| {
            let rows: Vec<usize> = (0..truth.len()).filter(|&row| has(row, label) == has_it).collect();
            Stratum { properties: self.properties.select(Axis(0), &rows), rows }
        };
        let mut strata: Vec<Stratum> = labels.iter().map(|&label| stratum(label, true)).collect();
        if let &[label] = labels {
            strata.push(stratum(label, false));
        }
        let contest = |measure: Measure, [label, rival]: [usize; 2]| {
            let rows = strata.iter().flat_map(|stratum| stratum.rows.iter().copied()).enumerate();
            let entry = |(place, row): (usize, usize)| Entry {
                place,
                score: predictions.view()[[row, label]],
                is_positive: has(row, label),
                is_predicted: self.predicted[row].contains(&label),
            };
            let takes_part = |&(_, row): &(usize, usize)| label == rival || has(row, label) || has(row, rival);
            Contest::new(measure, rows.filter(takes_part).map(entry).collect())
        };
        let contests = MEASURES.map(|measure| match measure {
            Measure::Auroc => rivals(truth.task(), labels).into_iter().map(|pair| contest(measure, pair)).collect(),
            _ => labels.iter().map(|&label| contest(measure, [label; 2])).collect(),
        });
        Side { strata, contests }
    }
}
