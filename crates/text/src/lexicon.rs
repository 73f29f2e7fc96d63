//! What English grammar says about a word. Nothing here is particular to a corpus or to medicine.

use std::cell::RefCell;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use crate::{Class, Key};

/// What a token is, apart from its place.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) key: Key,
    pub(crate) form: Key,
    pub(crate) class: Class,
    /// Whether it is surely no part of a date or an identifier.
    pub(crate) is_plain: bool,
}

/// A word in any letter case. Inflections share a key, and each has a form of its own.
pub(crate) fn look_up(word: &str) -> Entry {
    const MOST_REMEMBERED: usize = 1 << 18;
    thread_local! {
        // Stemming is most of the cost of reading a note, and notes repeat their words.
        static SEEN: RefCell<FxHashMap<Key, Entry>> = RefCell::default();
    }
    SEEN.with_borrow_mut(|seen| {
        if seen.len() > MOST_REMEMBERED {
            seen.clear();
        }
        *seen.entry(Key::of(word)).or_insert_with(|| classify(&word.to_lowercase().replace('’', "'")))
    })
}

fn classify(word: &str) -> Entry {
    let class = match word {
        "no" | "not" | "without" | "w/o" | "never" | "neither" | "cannot" | "denies" | "denied" | "deny"
        | "denying" => Class::Negator,
        _ if word.ends_with("n't") => Class::Negator,
        "a" | "an" | "the" | "and" | "or" | "nor" | "but" | "of" | "to" | "in" | "on" | "at" | "by" | "for"
        | "with" | "from" | "as" | "is" | "was" | "were" | "are" | "be" | "been" | "being" | "has" | "have" | "had"
        | "having" | "it" | "its" | "this" | "that" | "these" | "those" | "which" | "who" | "whom" | "will"
        | "would" | "can" | "could" | "might" | "should" | "do" | "does" | "did" | "then" | "than" | "so" | "such"
        | "also" | "there" | "into" | "onto" | "upon" | "about" | "any" | "some" | "if" | "when" | "while"
        | "where" | "however" | "although" | "though" | "because" | "except" | "after" | "before" | "during"
        | "since" | "until" | "through" | "throughout" | "between" | "within" | "over" | "up" | "out" | "off"
        | "via" | "per" | "now" | "very" | "just" | "still" | "again" | "all" | "both" | "each" | "other" | "what"
        | "how" | "whether" | "here" | "too" | "must" | "shall" | "w/" | "they" | "them" | "their" => Class::Function,
        _ if pronoun(word).is_some() => Class::Pronoun,
        _ => Class::Word,
    };
    let key = match class {
        Class::Word => Key::of(&Stemmer::create(Algorithm::English).stem(word)),
        _ => Key::of(pronoun(word).unwrap_or(word)),
    };
    Entry { key, form: Key::of(word.strip_suffix("'s").unwrap_or(word)), class, is_plain: crate::codes::is_plain(word) }
}

/// The subject form of a personal pronoun. "Us" and "I" are left out: in notes they are often ultrasound and a numeral.
fn pronoun(word: &str) -> Option<&'static str> {
    Some(match word {
        "he" | "him" | "his" | "himself" | "he's" => "he",
        "she" | "her" | "hers" | "herself" | "she's" => "she",
        "we" | "our" | "ours" => "we",
        "me" | "my" | "myself" => "me",
        "you" | "your" | "yours" | "yourself" => "you",
        _ => return None,
    })
}
