//! Sets of related terms.

mod companions;
mod substitutes;
mod theme;

use std::cmp::Reverse;
use std::hash::Hasher;
use std::sync::{Mutex, PoisonError};

use noteshift_core::{Candidate, Embeddings, Finder, Result, Texts};
use noteshift_text::Key;
use rayon::prelude::*;
use rustc_hash::FxHasher;

use self::theme::Theme;
use super::templates::repeated;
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
        /// The latest themes, with a digest of the embeddings that they came from.
        #[derive(Default)]
        struct Latest(Mutex<Option<(u64, Vec<Candidate>)>>);
        let shared = texts.shared(Latest::default);
        let latest = || shared.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut hasher = FxHasher::default();
        embeddings.view().iter().for_each(|number| hasher.write_u32(number.to_bits()));
        if let Some((_, themes)) = latest().as_ref().filter(|(digest, _)| *digest == hasher.finish()) {
            return Ok(themes.clone());
        }
        let themes = propose(texts, embeddings)?;
        *latest() = Some((hasher.finish(), themes.clone()));
        Ok(themes)
    }
}

fn propose(texts: &Texts<'_>, embeddings: &Embeddings) -> Result<Vec<Candidate>> {
    let notes = texts.rows().len();
    let uses = |term: &Term| term.1.strengths().rows().len();
    let vocabulary = Vocabulary::of(texts);
    let mut terms: Vec<&Term> = vocabulary.terms.iter().filter(|term| uses(term) < notes).collect();
    terms.sort_by_key(|term| Reverse(uses(term)));
    terms.truncate(MOST_TERMS);
    let free = free_terms(texts, &terms);
    let seeds = free.iter().take_while(|term| uses(term) >= 2 * fewest_notes(texts)).count();
    let seeds = seeds.min(MOST_SEEDS).min(MOST_STRENGTHS / companions::SIZES.len() / notes.max(1));
    if seeds == 0 || free.len() < FEWEST_TERMS {
        return Ok(Vec::new());
    }

    // Ordered by a hash of the text, so that the sample has nothing to do with the sides.
    let mut sample: Vec<usize> = (0..notes).collect();
    if sample.len() > MOST_NOTES {
        sample.sort_by_cached_key(|&row| Key::of(texts.rows()[row]));
        sample.truncate(MOST_NOTES);
    }
    let themes = |mut memberships: Vec<Vec<usize>>, terms: &[&Term]| -> Vec<Candidate> {
        memberships.sort_unstable();
        memberships.dedup();
        memberships.par_iter().map(|members| Theme::candidate(members.iter().map(|&term| terms[term]), notes)).collect()
    };
    let of_companions = themes(companions::memberships(embeddings, &sample, &free, seeds)?, &free);
    Ok([of_companions, themes(substitutes::memberships(texts, &sample, &terms), &terms)].concat())
}

/// The terms less those that owe a third of their use to one piece of boilerplate, or most of it to any one sentence.
/// That is a finding of its own, and its words would otherwise keep company with whatever else changed with it.
fn free_terms<'a>(texts: &Texts<'_>, terms: &[&'a Term]) -> Vec<&'a Term> {
    let (index, repeated) = (Index::<TermSource>::of(texts), repeated(texts));
    let is_free = |(key, term): &&Term| {
        let sentence_with_it = |&row: &u32| {
            let sentences = &repeated[row as usize];
            index.spans(row as usize, *key).find_map(|span| {
                let sentence = sentences.get(sentences.partition_point(|one| one.span.end() <= span.start()))?;
                sentence.span.overlaps(span).then_some((sentence.key, sentence.is_boilerplate))
            })
        };
        let rows = term.strengths().rows();
        let mut sentences: Vec<(Key, bool)> = rows.iter().filter_map(sentence_with_it).collect();
        sentences.sort_unstable();
        let is_minor = |uses: &[(Key, bool)]| 3 * uses.len() < if uses[0].1 { 1 } else { 2 } * rows.len();
        sentences.chunk_by(|x, y| x == y).all(is_minor)
    };
    terms.par_iter().copied().filter(is_free).collect()
}
