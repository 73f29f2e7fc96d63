//! How notes arrive, whatever they say.

mod cuts;
mod flaw;

use noteshift_core::{Candidate, Column, Feed, Note, Texts};
use noteshift_text::Key;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::flaw::Flaw;
use crate::rule::{Rule, Test};

/// Fewer rows than this cannot be told from chance.
const FEWEST_ROWS: usize = 5;
/// A text is canned when it is one row in this many.
const CANNED_ONE_IN: usize = 200;

/// The feed of two sides, with each flaw that several of their rows have: blank, canned, repeated, cut off, garbled, in
/// markup, or with other line ends.
pub fn inspect_feed<'a>(a: &[&'a Note], b: &[&'a Note]) -> Feed<'a> {
    let texts = Texts::new(a.iter().chain(b).map(|note| note.text()).collect());
    let mut copies: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    texts.rows().iter().enumerate().for_each(|(row, text)| copies.entry(text.trim()).or_default().push(row));
    let mut copies: Vec<(&str, Vec<usize>)> = copies.into_iter().collect();
    copies.sort_unstable_by_key(|(_, rows)| rows[0]);

    let fewest = FEWEST_ROWS.max(texts.rows().len() / CANNED_ONE_IN);
    let (stand_ins, written): (Vec<_>, Vec<_>) =
        copies.into_iter().partition(|(text, rows)| text.is_empty() || rows.len() >= fewest);
    let stand_in = |(text, rows): (&str, Vec<usize>)| {
        let flaw = if text.is_empty() { Flaw::Blank } else { Flaw::Canned { text: text.to_owned() } };
        candidate(flaw, Column::ones(rows.into_iter().map(|row| row as u32).collect()))
    };
    let mut flaws: Vec<Candidate> =
        stand_ins.into_iter().filter(|(_, rows)| rows.len() >= FEWEST_ROWS).map(stand_in).collect();

    let mut rows: Vec<usize> = written.iter().flat_map(|(_, rows)| rows).copied().collect();
    rows.sort_unstable();
    let distinct: Vec<&str> = written.iter().map(|(_, rows)| texts.rows()[rows[0]]).collect();
    for flaw in cuts::cuts(&distinct, FEWEST_ROWS).into_iter().chain(Flaw::OF_TEXT) {
        let at_risk: Vec<usize> =
            rows.par_iter().copied().filter(|&row| flaw.could_show_in(texts.rows()[row])).collect();
        let has: Vec<bool> = at_risk.par_iter().map(|&row| flaw.find(&texts, row).is_some()).collect();
        flaws.extend(among(&at_risk, &has).map(|strengths| candidate(flaw, strengths)));
    }
    flaws.extend(repeated(&written, &rows, a.len()));
    Feed::new(a, b, flaws)
}

fn candidate(flaw: Flaw, strengths: Column) -> Candidate {
    Rule::new(flaw.label(), Test::Flaw(flaw)).candidate(strengths)
}

/// Strengths that compare only `rows`, so that a flaw of both sides does not seem to move when notes turn blank or grow
/// longer.
fn among(rows: &[usize], has: &[bool]) -> Option<Column> {
    let count = has.iter().filter(|&&has| has).count();
    let mut strengths = Column::default();
    rows.iter()
        .zip(has)
        .for_each(|(&row, &has)| strengths.push(row, f32::from(has) - count as f32 / rows.len() as f32));
    (count >= FEWEST_ROWS && count < rows.len()).then_some(strengths)
}

/// One row of each repeated text stands for it, since its copies are not independent. That row is picked without the sides.
fn repeated(written: &[(&str, Vec<usize>)], rows: &[usize], count_a: usize) -> Option<Candidate> {
    let on_one_side = |copies: &[usize]| copies.windows(2).any(|pair| (pair[0] < count_a) == (pair[1] < count_a));
    // Two exports that overlap share texts, and neither repeats any.
    let is_overlap = |copies: &&Vec<usize>| copies.len() > 1 && !on_one_side(copies);
    let copies = || written.iter().map(|(_, copies)| copies);
    if copies().filter(|copies| on_one_side(copies)).count() <= copies().filter(is_overlap).count() {
        return None;
    }
    let pick = |(text, copies): &(&str, Vec<usize>)| {
        let order = |&place: &usize| Key::of(text).then(Key::of(&place.to_string()));
        (0..copies.len()).min_by_key(order).map(|place| copies[place])
    };
    let picked: FxHashSet<usize> = written.iter().filter(|(_, copies)| copies.len() > 1).filter_map(pick).collect();
    let has: Vec<bool> = rows.iter().map(|row| picked.contains(row)).collect();
    Some(candidate(Flaw::Repeated, among(rows, &has)?))
}
