//! Telling words that were only spelled another way from those that notes began or ceased to say.

use std::collections::BTreeSet;

use noteshift_core::FindingKind;
use rayon::prelude::*;

use super::importance::Counts;
use super::test::Tested;

/// Shorthand is recognised by the words that move by this share of notes. Rarer ones abbreviate each other by chance.
const PLAIN_CHANGE: f32 = 0.1;
const LONGEST_SHORT_FORM: usize = 5;
/// The typical word is found among those that this share of notes use.
const COMMON: f32 = 0.02;

/// Short forms that rose as their long forms fell, or the reverse.
pub(super) struct Shorthand {
    /// Places among the tested candidates, the most important first.
    pub(super) short: Vec<usize>,
    /// The long form of each.
    pub(super) long: Vec<usize>,
    /// Other terms that came or went with them, and that look like shorthand.
    pub(super) unmatched: Vec<usize>,
    /// The side that writes in full.
    full: usize,
    /// How many times as often that side uses a word, at most, for four words in five.
    rise: f32,
}

struct Word {
    place: usize,
    letters: String,
    counts: Counts,
}

impl Word {
    fn is_plain(&self) -> bool {
        self.letters.bytes().all(|letter| letter.is_ascii_lowercase())
    }
}

impl Shorthand {
    /// The change of shorthand, if most short words that plainly moved one way are part of one.
    pub(super) fn among(all: &[Tested], is_significant: impl Fn(usize) -> bool + Sync) -> Option<Self> {
        let word = |(place, tested): (usize, &Tested)| {
            let counts = tested.counts.filter(|_| tested.kind == FindingKind::Term)?;
            Some(Word { place, letters: tested.candidate.property().label().to_lowercase().replace('/', ""), counts })
        };
        let mut words: Vec<Word> = all.iter().enumerate().filter_map(word).collect();
        // An importance is never negative, so its bits have its order.
        words.sort_by_cached_key(|word| std::cmp::Reverse(all[word.place].importance(1.0).abs().to_bits()));
        let moved: Vec<&Word> = words.par_iter().filter(|word| word.is_plain() && is_significant(word.place)).collect();
        let either = [0, 1].into_iter().filter_map(|full| Self::spelled_out_in(full, &moved, &words));
        either.max_by_key(|(votes, _)| *votes).map(|(_, shorthand)| shorthand)
    }

    fn spelled_out_in(full: usize, moved: &[&Word], words: &[Word]) -> Option<(i32, Self)> {
        let gain = |word: &Word| word.counts.shares()[full] - word.counts.shares()[1 - full];
        let (mut short, mut long, mut votes) = (Vec::new(), Vec::new(), 0);
        for word in moved.iter().filter(|word| gain(word) < 0.0 && word.letters.len() <= LONGEST_SHORT_FORM) {
            let takes_its_place = |other: &Word| (-3.0..=-1.0 / 3.0).contains(&(gain(other) / gain(word)));
            let long_form =
                moved.iter().find(|other| takes_its_place(other) && abbreviates(&word.letters, &other.letters));
            if -gain(word) >= PLAIN_CHANGE {
                votes += if long_form.is_some() { 1 } else { -1 };
            }
            if let Some(long_form) = long_form {
                short.push(word.place);
                long.push(long_form.place);
            }
        }
        if votes <= 0 {
            return None;
        }

        // Every word that the side which writes in full has more of, and so knows.
        let known: BTreeSet<&str> = words.iter().filter(|word| gain(word) > 0.0).map(|word| &*word.letters).collect();
        let is_clipped = |word: &str| {
            let next = known.range(word..).next();
            next != Some(&word) && (word.len() < LONGEST_SHORT_FORM || next.is_some_and(|next| next.starts_with(word)))
        };
        let is_unmatched =
            |word: &&Word| gain(word) < 0.0 && word.counts.is_novel() && word.letters.split(' ').any(is_clipped);
        let unmatched = words.iter().filter(is_unmatched).map(|word| word.place).collect();

        let common = words.iter().filter(|word| word.is_plain()).map(|word| word.counts.shares());
        let mut rises: Vec<f32> =
            common.filter(|shares| shares[full] >= COMMON).map(|shares| shares[full] / shares[1 - full]).collect();
        rises.sort_by(f32::total_cmp);
        let rise = rises.get(rises.len() * 4 / 5)?.clamp(1.0, f32::MAX);
        Some((votes, Self { short, long, unmatched, full, rise }))
    }

    /// The share of a word's difference that is beyond that of a typical word. No list holds all of a side's shorthand, so
    /// most words are rarer there.
    pub(super) fn left(&self, counts: Counts) -> f32 {
        let (full, terse) = (counts.shares()[self.full], counts.shares()[1 - self.full]);
        if full > terse { ((full - terse * self.rise) / (full - terse)).max(0.0) } else { 1.0 }
    }
}

/// Whether `short` is the first letter of `long` and a few of the others, as "pt" is of "patient". An "x" stands for any
/// letters, as in "hx" and "rxn".
fn abbreviates(short: &str, long: &str) -> bool {
    let mut letters = long.bytes();
    3 * short.len() <= 2 * long.len()
        && short.bytes().next() == long.bytes().next()
        && short.bytes().filter(|&letter| letter != b'x').all(|letter| letters.any(|other| other == letter))
}
