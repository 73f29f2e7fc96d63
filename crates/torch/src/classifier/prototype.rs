//! What a prototype model has learned about each label, in terms that a person can check.

use std::collections::{BTreeMap, HashMap, HashSet};

use noteshift_core::{Labelled, Progress, Quote, Span, task};
use serde::{Deserialize, Deserializer, Serialize};
use tch::Tensor;

use super::proto;
use crate::error::Result;
use crate::model::numbers;
use crate::train::{Inputs, Network};

const WORDS_OF_A_LABEL: usize = 20;
const NOTES_OF_A_LABEL: usize = 5;
const WORDS_OF_A_NOTE: usize = 10;
/// A word must be attended to for this many patients, or ungrouped notes, so that no one person's name is listed.
const FEWEST_UNITS: usize = 3;

/// One label's attended words and prototypical notes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prototype {
    /// The label's name.
    pub label: String,
    /// The words that get most attention in the label's training notes and that other notes have less, best first.
    pub words: Vec<AttendedWord>,
    /// The label's training notes that lie nearest to its prototype, nearest first.
    pub notes: Vec<PrototypicalNote>,
}

/// A word that a label attends to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AttendedWord {
    /// The word, in lower case.
    #[serde(deserialize_with = "quote")]
    pub word: Quote,
    /// Its mean share of the attention in the label's notes, times how much larger a share of them has it than of other
    /// notes. It is counted where it is among a note's top ten words.
    pub attention: f32,
}

/// A training note near a prototype. Its text is not kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PrototypicalNote {
    /// The note's id.
    pub id: String,
    /// Its distance from the prototype.
    pub distance: f32,
    /// Its top words by the same measure, best first.
    #[serde(deserialize_with = "spans")]
    pub spans: Vec<Span>,
}

fn quote<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Quote, D::Error> {
    String::deserialize(deserializer).map(Quote::from)
}

fn spans<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Span>, D::Error> {
    let ranges = Vec::<std::ops::Range<usize>>::deserialize(deserializer)?;
    Ok(ranges.into_iter().map(|range| Span::new(range.start, range.end)).collect())
}

/// One note as one of its labels sees it.
struct View {
    label: usize,
    row: usize,
    distance: f32,
    words: Vec<(Span, f32)>,
}

/// A prototype for each label. `notes` are the first rows of `inputs`.
pub(super) fn describe(
    network: &Network,
    inputs: &Inputs,
    notes: &Labelled,
    progress: &dyn Progress,
) -> Result<Vec<Prototype>> {
    let gaps = share_gaps(network, inputs, notes)?;
    let views_of = |row: usize, states: &Tensor| {
        let text = notes.corpus().notes()[row].text();
        let (comparison, words) = (proto::compare(&network.working, states)?, inputs.notes[row].words(network, text)?);
        let distances = numbers(&comparison.distances)?;
        let view = |&label: &usize| {
            let words = top_words(text, &words, &numbers(&comparison.attention.f_get(label as i64)?)?, &gaps[label]);
            Ok(View { label, row, distance: distances[label], words })
        };
        notes.labels()[row].iter().map(view).collect::<Result<Vec<_>>>()
    };
    let rows: Vec<usize> = (0..notes.len()).filter(|&row| !notes.labels()[row].is_empty()).collect();
    let views =
        task(progress, "Describing the prototypes", rows.len(), || network.map(inputs, &rows, progress, views_of))?;

    let mut by_label: Vec<Vec<View>> = notes.task().labels().iter().map(|_| Vec::new()).collect();
    views.into_iter().flatten().for_each(|view| by_label[view.label].push(view));
    let mut units = vec![0; notes.len()];
    for (unit, rows) in notes.units().into_iter().enumerate() {
        rows.into_iter().for_each(|row| units[row] = unit);
    }
    let prototype = |(label, views): (&String, Vec<View>)| Prototype {
        label: label.clone(),
        words: attended_words(&views, notes, &units),
        notes: nearest_notes(views, notes),
    };
    Ok(notes.task().labels().iter().zip(by_label).map(prototype).collect())
}

/// For each label, the words of meaning that more of its notes have than of the others, and the gap between the shares.
///
/// A trained encoder spreads the answer over a note's tokens, so attention alone is nearly flat, and favours long words.
fn share_gaps(network: &Network, inputs: &Inputs, notes: &Labelled) -> Result<Vec<HashMap<String, f32>>> {
    let positives = notes.positives();
    let (mut in_all, mut in_label) = (HashMap::new(), vec![HashMap::new(); positives.len()]);
    for ((note, labels), tokens) in notes.corpus().notes().iter().zip(notes.labels()).zip(&inputs.notes) {
        let spans = tokens.words(network, note.text())?;
        for word in spans.into_iter().map(|span| lower_case(note.text(), span)).collect::<HashSet<_>>() {
            labels.iter().for_each(|&label| *in_label[label].entry(word.clone()).or_insert(0.0) += 1.0);
            *in_all.entry(word).or_insert(0.0) += 1.0;
        }
    }
    for (words, with) in in_label.iter_mut().zip(positives) {
        let without = (notes.len() - with).max(1) as f32;
        words.retain(|word, count| {
            *count = *count / with as f32 - (in_all[word] - *count) / without;
            *count > 0.0 && proto::has_meaning(word)
        });
    }
    Ok(in_label)
}

fn lower_case(text: &str, word: Span) -> String {
    word.slice(text).unwrap_or_default().to_lowercase()
}

/// The words of a note with the most `attention`, which is given for each token, once weighted by their `gaps`.
fn top_words(text: &str, words: &[Span], attention: &[f32], gaps: &HashMap<String, f32>) -> Vec<(Span, f32)> {
    let mut sums: BTreeMap<Span, f32> = BTreeMap::new();
    words.iter().zip(attention).for_each(|(word, share)| *sums.entry(*word).or_default() += share);
    let weighted = |(word, share): (Span, f32)| Some((word, share * gaps.get(&lower_case(text, word))?));
    let mut top: Vec<_> = sums.into_iter().filter_map(weighted).collect();
    top.sort_by(|x, y| y.1.total_cmp(&x.1));
    top.truncate(WORDS_OF_A_NOTE);
    top
}

fn attended_words(views: &[View], notes: &Labelled, units: &[usize]) -> Vec<AttendedWord> {
    let mut tallies: BTreeMap<String, (f32, Vec<usize>)> = BTreeMap::new();
    for view in views {
        for (span, share) in &view.words {
            let word = lower_case(notes.corpus().notes()[view.row].text(), *span);
            let (attention, seen) = tallies.entry(word).or_default();
            *attention += share / views.len() as f32;
            if seen.len() < FEWEST_UNITS && !seen.contains(&units[view.row]) {
                seen.push(units[view.row]);
            }
        }
    }
    let common = tallies.into_iter().filter(|(_, (_, seen))| seen.len() == FEWEST_UNITS);
    let mut words: Vec<_> =
        common.map(|(word, (attention, _))| AttendedWord { word: word.into(), attention }).collect();
    words.sort_by(|x, y| y.attention.total_cmp(&x.attention));
    words.truncate(WORDS_OF_A_LABEL);
    words
}

fn nearest_notes(mut views: Vec<View>, notes: &Labelled) -> Vec<PrototypicalNote> {
    views.sort_by(|x, y| x.distance.total_cmp(&y.distance));
    let note = |view: View| PrototypicalNote {
        id: notes.corpus().notes()[view.row].id().to_owned(),
        distance: view.distance,
        spans: view.words.into_iter().map(|(span, _)| span).collect(),
    };
    views.into_iter().take(NOTES_OF_A_LABEL).map(note).collect()
}
