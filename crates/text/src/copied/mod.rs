//! Notes that were copied forward, where no column tells whose they are.

mod dealt;
mod families;
mod passages;
mod stays;
mod units;

use std::borrow::Cow;

use noteshift_core::{Corpus, Note, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use self::stays::{NEVER_A_TEMPLATE, most_notes, usual_notes};

/// The corpora, with the notes that were copied from each other in one group, across all of them.
///
/// A patient's notes repeat each other, and a test that takes them as independent finds a shift every time. They are
/// told from the notes of a template by numbers: many patients each have a few notes, and a few templates each have
/// many. `docs/input.md` has the rules and their limits.
///
/// A corpus comes back as it is if it has groups, other than for repeated ids, or if they are turned off. All do if too
/// little was copied to matter.
///
/// ```
/// use noteshift_core::{Corpus, Note};
///
/// let note = |row: usize| {
///     let history: Vec<String> = (0..20).map(|word| format!("history{}x{word}", row / 3)).collect();
///     Note::new(row.to_string(), format!("{}. Day {}.", history.join(" "), row % 3))
/// };
/// let notes: Corpus = (0..60).map(note).collect();
/// let tied = noteshift_text::tie_copies(&[&notes]);
/// assert_eq!(Note::units(tied[0].notes())[..7], [0, 0, 0, 1, 1, 1, 2]);
/// ```
pub fn tie_copies<'a>(corpora: &[&'a Corpus]) -> Vec<Cow<'a, Corpus>> {
    tie(corpora, |_, units| units)
}

/// The same for two sides that are to be compared, and for nothing else. Copies that fall on the sides just as chance would
/// deal them are left untied.
pub fn tie_sides<'a>(a: &'a Corpus, b: &'a Corpus) -> Vec<Cow<'a, Corpus>> {
    tie(&[a, b], |texts, units| {
        let of_a = FxHashSet::from_iter(a.notes().iter().map(Note::body));
        dealt::bearing(units, &Vec::from_iter(texts.iter().map(|text| of_a.contains(text))))
    })
}

/// `settle` has the last word on the unit of each text.
fn tie<'a>(corpora: &[&'a Corpus], settle: impl Fn(&[&Text], Vec<usize>) -> Vec<usize>) -> Vec<Cow<'a, Corpus>> {
    let tied = units_of_texts(&Vec::from_iter(corpora.iter().copied().filter(|corpus| lacks_patients(corpus))), settle);
    let unit_of = |note: &Note| tied.get(note.body()).copied();
    let tie = |&corpus: &&'a Corpus| {
        if lacks_patients(corpus) && corpus.notes().iter().any(|note| unit_of(note).is_some()) {
            Cow::Owned(with_units(corpus, unit_of))
        } else {
            Cow::Borrowed(corpus)
        }
    };
    corpora.iter().map(tie).collect()
}

fn lacks_patients(corpus: &Corpus) -> bool {
    let by = corpus.grouped_by();
    let has_own_groups = || !by.repeated_id && corpus.notes().iter().any(|note| note.group().is_some());
    !(by.is_off || by.column.is_some() || by.copied_text || has_own_groups())
}

/// The unit of each text that needs a group.
fn units_of_texts<'a>(
    corpora: &[&'a Corpus],
    settle: impl Fn(&[&Text], Vec<usize>) -> Vec<usize>,
) -> FxHashMap<&'a Text, usize> {
    // A canned text stays out, or its rows would count as one for the feed. So do rows that one corpus alone repeats.
    let usual_rows = |corpus: &&Corpus| {
        let rows = rows_of(&[corpus]);
        usual_notes(rows.iter().map(|&(_, rows)| rows), rows.len())
    };
    let most_rows = most_notes(corpora.iter().map(usual_rows).min().unwrap_or(0));
    let (texts, rows): (Vec<&Text>, Vec<usize>) =
        rows_of(corpora).into_iter().filter(|&(_, rows)| rows <= most_rows).unzip();

    let units = units::of(&texts).map_or_else(|| (0..texts.len()).collect(), |units| settle(&texts, units));
    let sizes = units::sizes(&units);
    let is_tied = |&text: &usize| sizes[units[text]] > 1 || rows[text] > NEVER_A_TEMPLATE;
    (0..texts.len()).filter(is_tied).map(|text| (texts[text], units[text])).collect()
}

/// Each text that is not blank, in order, with its number of rows.
fn rows_of<'a>(corpora: &[&'a Corpus]) -> Vec<(&'a Text, usize)> {
    let texts = || corpora.iter().flat_map(|corpus| corpus.notes()).filter(|note| !note.is_blank()).map(Note::body);
    let mut rows: FxHashMap<&Text, usize> = FxHashMap::default();
    texts().for_each(|text| *rows.entry(text).or_default() += 1);
    texts().filter_map(|text| rows.remove_entry(text)).collect()
}

/// Rows that have one id stay together, in the unit of the first that is a copy.
fn with_units(corpus: &Corpus, unit_of: impl Fn(&Note) -> Option<usize>) -> Corpus {
    let of_ids: FxHashMap<&str, usize> =
        corpus.notes().iter().rev().filter_map(|x| x.group().zip(unit_of(x))).collect();
    let tie = |note: &Note| match note.group().map_or_else(|| unit_of(note), |id| of_ids.get(id).copied()) {
        Some(unit) => note.clone().with_group(format!("copies {unit}")),
        None => note.clone(),
    };
    let mut grouped_by = corpus.grouped_by().clone();
    grouped_by.copied_text = true;
    corpus.with_notes(corpus.notes().iter().map(tie)).with_grouped_by(grouped_by)
}
