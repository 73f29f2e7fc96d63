//! How notes arrive, whatever they say.

mod cuts;
mod flaw;

use std::collections::BTreeSet;

use noteshift_core::{Candidate, Column, Feed, Note, Texts};
use noteshift_text::Key;
use rayon::prelude::*;

use self::cuts::End;
pub(crate) use self::flaw::Flaw;
use crate::rule::{Rule, Test};

/// Fewer rows than this cannot be told from chance.
const FEWEST_ROWS: usize = 5;
/// A flaw is of the feed, and a text is canned, when one row in this many has it.
const ONE_ROW_IN: usize = 200;

/// The key of a text without its outer white space, and the rows that have it.
type Copies<'a> = (Key, &'a [usize]);
const BLANK: Key = Key::of("");

/// The feed of two sides, with each flaw that several of their rows have: blank, canned, repeated, cut off, garbled, in
/// markup, or with other line ends.
pub fn inspect_feed<'a>(a: &[&'a Note], b: &[&'a Note]) -> Feed<'a> {
    let texts = Texts::of_notes(a.iter().chain(b).copied());
    let glance = |row: usize| {
        let text = texts.read(row);
        (Key::of(text.trim()), End::of(&text))
    };
    let (keys, ends): (Vec<Key>, Vec<End>) = (0..texts.len()).into_par_iter().map(glance).unzip();
    let mut by_key = Vec::from_iter(0..texts.len());
    by_key.par_sort_unstable_by_key(|&row| (keys[row], row));
    let copies = Vec::from_iter(by_key.chunk_by(|&x, &y| keys[x] == keys[y]).map(|rows| (keys[rows[0]], rows)));

    let fewest = FEWEST_ROWS.max(texts.len() / ONE_ROW_IN);
    let stand_ins = copies.iter().filter(|(_, rows)| rows.len() >= fewest);
    let mut flaws =
        blank_or_canned(stand_ins.map(|&(_, rows)| (texts.read(rows[0]).trim().to_owned(), rows)).collect());

    let written = || copies.iter().filter(|&&(key, rows)| key != BLANK && rows.len() < fewest).map(|&(_, rows)| rows);
    let mut rows = Vec::from_iter(written().flatten().copied());
    rows.par_sort_unstable();
    let distinct = Vec::from_iter(written().map(|rows| ends[rows[0]]));
    let markups: BTreeSet<_> = a.iter().chain(b).filter_map(|note| note.markup()).collect();
    let arrivals = markups.into_iter().map(|markup| Flaw::ArrivedIn { markup });
    let possible = Vec::from_iter(cuts::cuts(&distinct, FEWEST_ROWS).into_iter().chain(Flaw::OF_TEXT).chain(arrivals));
    let mut shown = vec![None; rows.len() * possible.len()];
    shown.par_chunks_mut(possible.len()).zip(&rows).for_each(|(shown, &row)| {
        let text = texts.read(row);
        shown.iter_mut().zip(&possible).for_each(|(shown, flaw)| *shown = flaw.shows_in(&text, &texts, row));
    });
    for (place, flaw) in possible.iter().cloned().enumerate() {
        let own = rows.iter().zip(shown.chunks(possible.len()));
        let (at_risk, has): (Vec<usize>, Vec<bool>) =
            own.filter_map(|(&row, shown)| Some((row, shown[place]?))).unzip();
        flaws.extend(among(&at_risk, &has, fewest).map(|strengths| candidate(flaw, strengths)));
    }
    flaws.extend(repeated(&copies, a.len(), fewest));
    Feed::new(a, b, flaws)
}

fn candidate(flaw: Flaw, strengths: Column) -> Candidate {
    Rule::new(flaw.label(), Test::Flaw(flaw)).candidate(strengths)
}

/// A stub is one flaw, though a footer follows it in some rows.
fn blank_or_canned(mut stand_ins: Vec<(String, &[usize])>) -> Vec<Candidate> {
    stand_ins.sort_unstable();
    let mut stubs: Vec<Vec<(String, &[usize])>> = Vec::new();
    for copies in stand_ins {
        match stubs.last_mut().filter(|stub| !stub[0].0.is_empty() && copies.0.starts_with(&stub[0].0)) {
            Some(stub) => stub.push(copies),
            None => stubs.push(vec![copies]),
        }
    }
    let flaw = |stub: Vec<(String, &[usize])>| {
        let mut rows: Vec<u32> = stub.iter().flat_map(|&(_, rows)| rows).map(|&row| row as u32).collect();
        rows.sort_unstable();
        let (text, longer) = (stub[0].0.clone(), stub[1..].iter().map(|(text, _)| text.clone()).collect());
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
    let with_text = || copies.iter().filter(|(key, _)| *key != BLANK);
    let on_one_side = |rows: &[usize]| rows.windows(2).any(|pair| (pair[0] < count_a) == (pair[1] < count_a));
    // Two exports that overlap share texts, and neither repeats any.
    let overlapping = with_text().filter(|(_, rows)| rows.len() > 1 && !on_one_side(rows)).count();
    if with_text().filter(|(_, rows)| on_one_side(rows)).count() <= overlapping {
        return None;
    }
    let pick = |(key, rows): &Copies<'_>| {
        let order = |&place: &usize| key.then(Key::of(&place.to_string()));
        (0..rows.len()).min_by_key(order).map(|place| (rows[place], rows.len() > 1))
    };
    let mut picked: Vec<(usize, bool)> = with_text().filter_map(pick).collect();
    picked.sort_unstable();
    let (rows, has): (Vec<usize>, Vec<bool>) = picked.into_iter().unzip();
    Some(candidate(Flaw::Repeated, among(&rows, &has, fewest)?))
}
