//! Notes that lost text: cut off, blank or canned.

use noteshift_core::{Figures, FindingKind, Note, Quote, Texts, Unit};

use super::{Damage, Remedy, is_common};

/// A flaw is new if it is this many times as common as in the reference.
const RISE: f64 = 4.0;
/// A cut is replayed on the reference notes that are long enough for it, or on this many of the longest.
const FEWEST_TO_REPLAY: usize = 100;

/// How much of a note is left.
#[derive(Clone, Copy, Debug)]
pub(in crate::harm) enum Cut {
    All,
    Bytes(usize),
    Characters(usize),
    Words(usize),
}

impl Cut {
    pub(in crate::harm) fn apply(self, text: &str) -> &str {
        let end = match self {
            Self::All => Some(0),
            Self::Bytes(bytes) => Some(text.floor_char_boundary(bytes)),
            Self::Characters(characters) => text.char_indices().nth(characters).map(|(end, _)| end),
            Self::Words(words) => {
                text.split_whitespace().nth(words).map(|word| word.as_ptr().addr() - text.as_ptr().addr())
            }
        };
        &text[..end.unwrap_or(text.len())]
    }

    /// The reference notes that are like those which were cut.
    pub(in crate::harm) fn rows_like(self, texts: &[&str]) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..texts.len()).collect();
        rows.sort_by_cached_key(|&row| {
            (self.apply(texts[row]).len() == texts[row].len(), std::cmp::Reverse(texts[row].len()))
        });
        let long_enough = rows.partition_point(|&row| self.apply(texts[row]).len() < texts[row].len());
        rows.truncate(long_enough.max(FEWEST_TO_REPLAY));
        rows
    }
}

/// Each note is in at most one.
pub(super) fn find(reference: &[&str], current: &[&str]) -> Vec<Damage> {
    let sides = [reference, current].map(|texts| Vec::from_iter(texts.iter().map(|&text| Note::new("", text))));
    let [a, b] = sides.each_ref().map(Vec::from_iter);
    let texts = Texts::new([reference, current].concat());
    let (mut damages, mut is_taken) = (Vec::new(), vec![false; current.len()]);
    let mut add = |label: Quote, cut: Cut, has: &dyn Fn(usize) -> bool| {
        let rows: Vec<usize> = (0..current.len()).filter(|&row| !is_taken[row] && has(reference.len() + row)).collect();
        let before = (0..reference.len()).filter(|&row| has(row)).count() as f64 / reference.len() as f64;
        let after = rows.len() as f64 / current.len() as f64;
        if is_common(rows.len(), current.len()) && after >= RISE * before {
            rows.iter().for_each(|&row| is_taken[row] = true);
            let figures = Figures::new(FindingKind::Flaw, label, Unit::Share, [before, after]);
            damages.push(Damage { figures, rows, remedy: Remedy::Replay(cut) });
        }
    };
    for flaw in noteshift_find::inspect_feed(&a, &b).flaws() {
        let property = flaw.property();
        if let Some(cut) = property.rule().and_then(|rule| cut_of(rule.json())) {
            add(property.label(), cut, &|row| property.read(&texts, row).value == Some(1.0));
        }
    }
    let words: Vec<usize> = texts.rows().iter().map(|text| text.split_whitespace().count()).collect();
    if let Some(at) = pile(&words[reference.len()..], current) {
        add(format!("notes cut off at {at} words").into(), Cut::Words(at), &|row| words[row] == at);
    }
    damages
}

/// From a flaw's saved rule.
fn cut_of(rule: &serde_json::Value) -> Option<Cut> {
    let at = || usize::try_from(rule["at"].as_u64()?).ok();
    match rule["flaw"].as_str()? {
        "blank" | "canned" => Some(Cut::All),
        "cut" if rule["unit"] == "bytes" => at().map(Cut::Bytes),
        "cut" if rule["unit"] == "characters" => at().map(Cut::Characters),
        _ => None,
    }
}

/// The commonest number of words, if far more notes have it than a word more or less, and they stop anywhere.
fn pile(words: &[usize], texts: &[&str]) -> Option<usize> {
    let mut sorted = words.to_vec();
    sorted.sort_unstable();
    let (notes, at) = sorted.chunk_by(|x, y| x == y).map(|same| (same.len(), same[0])).max()?;
    let beside = words.iter().filter(|&&count| count.abs_diff(at) == 1).count();
    let is_open = |&(&count, text): &(&usize, &&str)| count == at && text.trim_end().ends_with(char::is_alphanumeric);
    (notes as f64 >= RISE * beside as f64 && 2 * words.iter().zip(texts).filter(is_open).count() > notes).then_some(at)
}
