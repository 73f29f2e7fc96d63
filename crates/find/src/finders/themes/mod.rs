//! Sets of related terms.

mod companions;
mod substitutes;
mod theme;

use std::cmp::Reverse;

use noteshift_core::{Candidate, Embeddings, Finder, Result, Texts};
use noteshift_text::Key;
use rayon::prelude::*;

use self::theme::Theme;
use super::templates::boilerplate;
use super::terms::{TermSource, Vocabulary};
use crate::index::{Index, fewest_notes};

const MOST_TERMS: usize = 4000;
const FEWEST_TERMS: usize = 24;
const MOST_SEEDS: usize = 800;
/// Relatedness is learned from at most this many notes.
const MOST_NOTES: usize = 2000;
/// Themes have a strength in most notes, so a large pool gets fewer seeds.
const MOST_STRENGTHS: usize = 40_000_000;

/// A term's key, and the term.
type Term = (Key, Candidate);

/// Proposes, around each common term, the terms most related to it.
///
/// A weak shift moves many words a little, and none enough to stand out. A theme pools them. Terms are related when
/// they turn up in the same kinds of note, or when they stand between the same words, as synonyms do. The embeddings only
/// help to choose a theme's terms: whether a note has the theme is read from its words alone.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Themes;

impl Themes {
    /// The finder, which has no settings.
    pub fn new() -> Self {
        Self
    }
}

impl Finder for Themes {
    fn name(&self) -> &str {
        "themes"
    }

    fn propose(&self, texts: &Texts<'_>, embeddings: &Embeddings) -> Result<Vec<Candidate>> {
        struct Proposed(std::result::Result<Vec<Candidate>, String>);
        let proposed = texts.shared(|| Proposed(propose(texts, embeddings).map_err(|error| error.to_string())));
        proposed.0.clone().map_err(noteshift_core::Error::stage)
    }
}

fn propose(texts: &Texts<'_>, embeddings: &Embeddings) -> Result<Vec<Candidate>> {
    let notes = texts.rows().len();
    let uses = |term: &Candidate| term.strengths().rows().len();
    let vocabulary = Vocabulary::of(texts);
    let mut terms = free_terms(texts, &vocabulary);
    terms.sort_by_key(|(_, term)| Reverse(uses(term)));
    terms.truncate(MOST_TERMS);
    let seeds = terms.iter().take_while(|(_, term)| uses(term) >= 2 * fewest_notes(texts)).count();
    let seeds = seeds.min(MOST_SEEDS).min(MOST_STRENGTHS / companions::SIZES.len() / notes.max(1));
    if seeds == 0 || terms.len() < FEWEST_TERMS {
        return Ok(Vec::new());
    }

    // Ordered by a hash of the text, so that the sample has nothing to do with the sides.
    let mut sample: Vec<usize> = (0..notes).collect();
    if sample.len() > MOST_NOTES {
        sample.sort_by_cached_key(|&row| Key::of(texts.rows()[row]));
        sample.truncate(MOST_NOTES);
    }
    let mut memberships = companions::memberships(embeddings, &sample, &terms, seeds)?;
    memberships.extend(substitutes::memberships(texts, &sample, &terms));
    memberships.sort_unstable();
    memberships.dedup();
    Ok(memberships.par_iter().map(|members| Theme::candidate(members.iter().map(|&term| terms[term]), notes)).collect())
}

/// The terms that vary between notes, less those that owe a third of their use to one piece of boilerplate.
/// That is a finding of its own, and its words would otherwise join the themes of whatever else changed with it.
fn free_terms<'a>(texts: &Texts<'_>, vocabulary: &'a Vocabulary) -> Vec<&'a Term> {
    let (index, boilerplate) = (Index::<TermSource>::of(texts), boilerplate(texts));
    let is_free = |(key, term): &&Term| {
        let sentence_with_it = |&row: &u32| {
            let sentences = &boilerplate[row as usize];
            index.spans(row as usize, *key).find_map(|span| {
                let &(key, sentence) =
                    sentences.get(sentences.partition_point(|(_, one)| one.end() <= span.start()))?;
                sentence.overlaps(span).then_some(key)
            })
        };
        let rows = term.strengths().rows();
        let mut sentences: Vec<Key> = rows.iter().filter_map(sentence_with_it).collect();
        sentences.sort_unstable();
        rows.len() < texts.rows().len() && sentences.chunk_by(Key::eq).all(|uses| 3 * uses.len() < rows.len())
    };
    vocabulary.terms.par_iter().filter(is_free).collect()
}
