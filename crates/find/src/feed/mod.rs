//! How notes arrive, whatever they say.

mod cuts;
mod flaw;

use std::collections::BTreeSet;

use noteshift_core::{Candidate, Column, Feed, Note, Texts};
use noteshift_text::Key;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use self::flaw::Flaw;
use crate::rule::{Rule, Test};

/// Fewer rows than this cannot be told from chance.
const FEWEST_ROWS: usize = 5;
/// A flaw is of the feed, and a text is canned, when one row in this many has it.
const ONE_ROW_IN: usize = 200;

/// A text, and the rows that have it.
type Copies<'a> = (&'a str, Vec<usize>);

/// The feed of two sides, with each flaw that several of their rows have: blank, canned, repeated, cut off, garbled, in
/// markup, or with other line ends.
pub fn inspect_feed<'a>(a: &[&'a Note], b: &[&'a Note]) -> Feed<'a> {
    let texts = Texts::of_notes(a.iter().chain(b).copied());
    let mut copies: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    texts.rows().iter().enumerate().for_each(|(row, text)| copies.entry(text.trim()).or_default().push(row));
    let mut copies: Vec<Copies<'_>> = copies.into_iter().collect();
    copies.sort_unstable_by_key(|(_, rows)| rows[0]);

    let fewest = FEWEST_ROWS.max(texts.rows().len() / ONE_ROW_IN);
    let (stand_ins, written): (Vec<&Copies<'_>>, Vec<_>) =
        copies.iter().partition(|(text, rows)| text.is_empty() || rows.len() >= fewest);
    let mut flaws = blank_or_canned(stand_ins.into_iter().filter(|(_, rows)| rows.len() >= fewest).collect());

    let mut rows: Vec<usize> = written.iter().flat_map(|(_, rows)| rows).copied().collect();
    rows.sort_unstable();
    let distinct: Vec<&str> = written.iter().map(|(_, rows)| texts.rows()[rows[0]]).collect();
    let markups: BTreeSet<_> = a.iter().chain(b).filter_map(|note| note.markup()).collect();
    let arrivals = markups.into_iter().map(|markup| Flaw::ArrivedIn { markup });
    for flaw in cuts::cuts(&distinct, FEWEST_ROWS).into_iter().chain(Flaw::OF_TEXT).chain(arrivals) {
        let at_risk: Vec<usize> =
            rows.par_iter().copied().filter(|&row| flaw.could_show_in(texts.rows()[row])).collect();
        let has: Vec<bool> = at_risk.par_iter().map(|&row| flaw.find(&texts, row).is_some()).collect();
        flaws.extend(among(&at_risk, &has, fewest).map(|strengths| candidate(flaw, strengths)));
    }
    flaws.extend(repeated(&copies, a.len(), fewest));
    Feed::new(a, b, flaws)
}

fn candidate(flaw: Flaw, strengths: Column) -> Candidate {
    Rule::new(flaw.label(), Test::Flaw(flaw)).candidate(strengths)
}

/// A stub is one flaw, though a footer follows it in some rows.
fn blank_or_canned(mut stand_ins: Vec<&Copies<'_>>) -> Vec<Candidate> {
    stand_ins.sort_unstable();
    let mut stubs: Vec<Vec<&Copies<'_>>> = Vec::new();
    for copies in stand_ins {
        match stubs.last_mut().filter(|stub| !stub[0].0.is_empty() && copies.0.starts_with(stub[0].0)) {
            Some(stub) => stub.push(copies),
            None => stubs.push(vec![copies]),
        }
    }
    let flaw = |stub: Vec<&Copies<'_>>| {
        let mut rows: Vec<u32> = stub.iter().flat_map(|(_, rows)| rows).map(|&row| row as u32).collect();
        rows.sort_unstable();
        let (text, longer) = (stub[0].0.to_owned(), stub[1..].iter().map(|&&(text, _)| text.to_owned()).collect());
        candidate(if text.is_empty() { Flaw::Blank } else { Flaw::Canned { text, longer } }, Column::ones(rows))
    };
    stubs.into_iter().map(flaw).collect()
}

/// Strengths that compare only `rows`, so that a flaw of both sides does not seem to move when notes turn blank or grow
/// longer.
fn among(rows: &[usize], has: &[bool], fewest: usize) -> Option<Column> {
    let count = has.iter().filter(|&&has| has).count();
    let mut strengths = Column::default();
    rows.iter()
        .zip(has)
        .for_each(|(&row, &has)| strengths.push(row, f32::from(has) - count as f32 / rows.len() as f32));
    (count >= fewest && count < rows.len()).then_some(strengths)
}

/// One row of each text stands for it, since its copies are not independent. That row is picked without the sides.
fn repeated(copies: &[Copies<'_>], count_a: usize, fewest: usize) -> Option<Candidate> {
    let with_text = || copies.iter().filter(|(text, _)| !text.is_empty());
    let on_one_side = |rows: &[usize]| rows.windows(2).any(|pair| (pair[0] < count_a) == (pair[1] < count_a));
    // Two exports that overlap share texts, and neither repeats any.
    let overlapping = with_text().filter(|(_, rows)| rows.len() > 1 && !on_one_side(rows)).count();
    if with_text().filter(|(_, rows)| on_one_side(rows)).count() <= overlapping {
        return None;
    }
    let pick = |(text, rows): &Copies<'_>| {
        let order = |&place: &usize| Key::of(text).then(Key::of(&place.to_string()));
        (0..rows.len()).min_by_key(order).map(|place| (rows[place], rows.len() > 1))
    };
    let mut picked: Vec<(usize, bool)> = with_text().filter_map(pick).collect();
    picked.sort_unstable();
    let (rows, has): (Vec<usize>, Vec<bool>) = picked.into_iter().unzip();
    Some(candidate(Flaw::Repeated, among(&rows, &has, fewest)?))
}
