//! New short forms that took the place of the reference's words.
//!
//! A short form is rare in the reference, and rose by about as much as its long form fell. It stands among the same
//! words, and is usually made of some of the long form's letters.

use std::ops::Range;

use noteshift_core::{Figures, FindingKind, Quote, Unit};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Damage, Remedy, is_common, searched};

/// A short form is new if it is this many times as common as in the reference.
const RISE: f64 = 4.0;
/// A form that is not made of the long form's letters is no longer than this.
const LONGEST_CODE: usize = 5;
/// How alike two words' neighbours must be: where one is made of the other's letters, in notes that are known to have short
/// forms and in any notes; and where it is not.
const LIKENESS: [f64; 3] = [0.15, 0.3, 0.5];
/// Only the commonest words that rose or fell are paired.
const MOST_WORDS: usize = 2000;
/// A word that is used less is paired only by its letters, in notes that are known to have short forms.
const FEWEST_USES: f64 = 10.0;
const MOST_NAMED: usize = 4;

/// From each short form to its long form.
type Pairs = FxHashMap<String, String>;

/// The short forms of the current notes.
pub(super) struct ShortForms {
    pairs: Pairs,
    label: String,
    /// The share of the reference's notes that have any.
    share_before: f64,
}

impl ShortForms {
    /// Spells them out in `texts`.
    pub(super) fn mend(self, texts: &mut [Quote]) -> Damage {
        let mend = |(row, text): (usize, &Quote)| Some((row, spelled_out(text, &self.pairs)?));
        let (rows, mended): (Vec<usize>, Vec<Quote>) = texts.par_iter().enumerate().filter_map(mend).unzip();
        rows.iter().zip(&mended).for_each(|(&row, text)| texts[row] = text.clone());
        let shares = [self.share_before, rows.len() as f64 / texts.len() as f64];
        Damage {
            figures: Figures::new(FindingKind::Format, self.label, Unit::Share, shares),
            rows,
            remedy: Remedy::Mend(mended),
        }
    }
}

pub(super) fn find(reference: &[&str], current: &[&str]) -> Option<ShortForms> {
    let read = |texts: &[&str]| -> Vec<Vec<String>> {
        let lower = |text: &str| words(text).map(|word| text[word].to_lowercase()).collect();
        searched(texts).par_iter().map(|&row| lower(texts[row])).collect()
    };
    let (before, after) = (read(reference), read(current));
    let usual = Usage::of(&before, &Pairs::default());
    // Plain cases mark the notes that changed. Among those, a long form has all but gone, however rare it was.
    let plain = pairs(&usual, &Usage::of(&after, &Pairs::default()), false);
    let changed: Vec<Vec<String>> =
        after.iter().filter(|note| note.iter().any(|word| plain.contains_key(word))).cloned().collect();
    if !is_common(changed.len(), after.len()) {
        return None;
    }
    let among_changed = Usage::of(&changed, &plain);
    let mut all = plain;
    all.extend(pairs(&usual, &among_changed, true));

    let had_any = before.iter().filter(|note| note.iter().any(|word| all.contains_key(word))).count();

    let mut named: Vec<(&String, &String)> = all.iter().collect();
    named.sort_by_key(|&(short, long)| {
        (!abbreviates(short, long), std::cmp::Reverse(among_changed.count(short) as usize), short)
    });
    let some: Vec<String> =
        named.iter().take(MOST_NAMED).map(|(short, long)| format!("“{short}” for “{long}”")).collect();
    let more = if named.len() > MOST_NAMED { format!(" and {} more", named.len() - MOST_NAMED) } else { String::new() };
    let label = format!("new short forms: {}{more}", some.join(", "));
    Some(ShortForms { pairs: all, label, share_before: had_any as f64 / before.len() as f64 })
}

/// Runs of letters, which a slash or an ampersand may join if they are single ones, as in "d/c".
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    static WORD: std::sync::LazyLock<regex::Regex> =
        std::sync::LazyLock::new(|| regex::Regex::new(r"\p{L}[/&]\p{L}+|\p{L}+").expect("the pattern is valid"));
    WORD.find_iter(text).map(|word| word.range())
}

fn spelled_out(text: &str, pairs: &Pairs) -> Option<Quote> {
    let (mut mended, mut copied) = (String::new(), 0);
    for word in words(text) {
        if let Some(long) = pairs.get(&text[word.clone()].to_lowercase()) {
            mended.extend([&text[copied..word.start], long]);
            copied = word.end;
        }
    }
    (copied > 0).then(|| (mended + &text[copied..]).into())
}

/// How often a word is used, and how often each word stands before it (false) and after it (true).
#[derive(Default)]
struct Uses {
    count: f64,
    neighbours: FxHashMap<(bool, noteshift_text::Key), f64>,
}

impl Uses {
    /// Bhattacharyya's coefficient of the two words' neighbours, from 0 to 1.
    fn likeness(&self, other: &Self) -> f64 {
        let shared =
            self.neighbours.iter().filter_map(|(key, count)| Some((count * other.neighbours.get(key)?).sqrt()));
        shared.sum::<f64>() / (4.0 * self.count * other.count).sqrt()
    }
}

struct Usage {
    words: FxHashMap<String, Uses>,
    total: f64,
}

impl Usage {
    /// Neighbours are spelled out by the pairs that are already known.
    fn of(notes: &[Vec<String>], known: &Pairs) -> Self {
        let mut usage = Self { words: FxHashMap::default(), total: 0.0 };
        for note in notes {
            let key = |word: Option<&String>| {
                noteshift_text::Key::of(word.map_or("", |word| known.get(word).unwrap_or(word)))
            };
            for (place, word) in note.iter().enumerate() {
                let uses = usage.words.entry(word.clone()).or_default();
                uses.count += 1.0;
                for (is_after, neighbour) in [(false, place.wrapping_sub(1)), (true, place + 1)] {
                    *uses.neighbours.entry((is_after, key(note.get(neighbour)))).or_default() += 1.0;
                }
            }
            usage.total += note.len() as f64;
        }
        usage
    }

    fn count(&self, word: &str) -> f64 {
        self.words.get(word).map_or(0.0, |uses| uses.count)
    }

    /// The words that `moved` accepts, with what it says of them, the commonest first.
    fn those(&self, moved: impl Fn(&str, f64) -> Option<f64>) -> Vec<(&String, &Uses, f64)> {
        let mut words: Vec<_> =
            self.words.iter().filter_map(|(word, uses)| Some((word, uses, moved(word, uses.count)?))).collect();
        words.sort_by(|x, y| y.2.total_cmp(&x.2).then(x.0.cmp(y.0)));
        words.truncate(MOST_WORDS);
        words
    }
}

/// Pairs words that rose with words that fell. If `are_changed`, the current notes are known to have short forms.
fn pairs(before: &Usage, after: &Usage, are_changed: bool) -> Pairs {
    let scale = after.total / before.total.max(1.0);
    let (fewest, most_left, deviations) = if are_changed { (3.0, 0.4, 1.5) } else { (FEWEST_USES, 0.85, 3.0) };
    let risen = after.those(|word, count| {
        let expected = scale * before.count(word);
        (count >= fewest && count >= RISE * expected).then_some(count - expected)
    });
    let fallen = before.those(|word, count| {
        let (expected, left) = (scale * count, after.count(word));
        (left <= most_left * expected && expected - left >= deviations * (scale * expected + left).sqrt())
            .then_some(expected - left)
    });
    let long_form = |&(short, uses, gain): &(&String, &Uses, f64)| {
        let merit = |&(long, others, loss): &(&String, &Uses, f64)| {
            let mismatch = (gain / loss).ln().abs();
            let is_spelled = abbreviates(short, long);
            let is_code = are_changed && short.len() <= LONGEST_CODE && gain >= FEWEST_USES;
            if mismatch > 1.2 || !(is_spelled || is_code) {
                return None;
            }
            let likeness = uses.likeness(others);
            let margin = likeness - LIKENESS[usize::from(!are_changed) + 2 * usize::from(!is_spelled)];
            (margin >= 0.0).then(|| (margin - 0.1 * mismatch, long.clone()))
        };
        let (_, long) = fallen.iter().filter_map(merit).max_by(|x, y| x.0.total_cmp(&y.0))?;
        Some((short.clone(), long))
    };
    risen.par_iter().filter_map(long_form).collect::<Vec<_>>().into_iter().collect()
}

/// Whether `short` is the first letter of `long` and some of the others. An "x" stands for any letters, as in "hx".
fn abbreviates(short: &str, long: &str) -> bool {
    let mut letters = long.chars();
    short.len() < long.len()
        && short.chars().next() == long.chars().next()
        && short.chars().filter(|letter| !"x/&".contains(*letter)).all(|letter| letters.any(|other| other == letter))
}
