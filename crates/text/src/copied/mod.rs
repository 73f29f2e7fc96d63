//! Notes that were copied forward, where no column tells whose they are.

mod families;
mod passages;
mod units;

use std::borrow::Cow;

use noteshift_core::{Corpus, Note};
use rustc_hash::FxHashMap;

/// A text in more rows than this may be canned. In a group, its rows would count as one for the feed.
const MOST_ROWS: usize = 4;

/// The corpora, with the notes that were copied from each other in one group, across all of them.
///
/// A patient's notes repeat each other, and a test that takes them as independent finds a shift every time. They are
/// told from the notes of a template by numbers: many patients each have a few notes, and a few templates each have
/// many. Which corpus a note is in plays no part. `docs/formats.md` has the rules and their limits.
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
    let all = || corpora.iter().filter(|corpus| lacks_patients(corpus)).flat_map(|corpus| corpus.notes());
    let mut rows: FxHashMap<&str, usize> = FxHashMap::default();
    all().for_each(|note| *rows.entry(note.text()).or_default() += 1);
    let texts: Vec<&str> =
        all().map(Note::text).filter(|&text| rows.remove(text).is_some_and(|rows| rows <= MOST_ROWS)).collect();

    let units = units::of(&texts).unwrap_or_default();
    let mut sizes = vec![0usize; units.len()];
    units.iter().for_each(|&unit| sizes[unit] += 1);
    let tied: FxHashMap<&str, usize> = texts.into_iter().zip(units).filter(|&(_, unit)| sizes[unit] > 1).collect();
    let unit_of = |note: &Note| tied.get(note.text()).copied();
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
