//! Sets of related terms.

mod companions;
mod substitutes;
mod topic;

use std::cmp::Reverse;
use std::hash::Hasher;
use std::sync::{Mutex, PoisonError};

use noteshift_core::{Candidate, Embeddings, Finder, Result, Texts};
use noteshift_text::Key;
use rayon::prelude::*;
use rustc_hash::FxHasher;

use self::topic::Topic;
use super::terms::{Term, Vocabulary};
use crate::index::fewest_notes;

const MOST_TERMS: usize = 4000;
const FEWEST_TERMS: usize = 24;
const MOST_SEEDS: usize = 800;
/// Relatedness is learned from at most this many notes.
const MOST_NOTES: usize = 2000;
/// Topics have a strength in most notes, so a large pool gets fewer seeds.
const MOST_STRENGTHS: usize = 40_000_000;

/// Proposes, around each common term, the terms most related to it.
///
/// A weak shift moves many words a little, and none enough to stand out. A topic pools them. Terms are related when
/// they turn up in the same kinds of note, stand between the same words as synonyms do, or share a stem. The embeddings
/// only help to choose a topic's terms. The search lists a topic as a theme: any of the few terms that differ most.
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
    let uses = |term: &Term| term.candidate.strengths().rows().len();
    let vocabulary = Vocabulary::of(texts);
    let mut terms: Vec<&Term> = vocabulary.plain.iter().filter(|term| uses(term) < notes).collect();
    terms.sort_by_key(|term| Reverse(uses(term)));
    let common = &terms[..terms.len().min(MOST_TERMS)];
    let seeds = common.iter().take_while(|term| uses(term) >= 2 * fewest_notes(texts)).count();
    let seeds = seeds.min(MOST_SEEDS).min(MOST_STRENGTHS / companions::SIZES.len() / notes.max(1));

    let mut memberships = inflections(&terms);
    if seeds > 0 && common.len() >= FEWEST_TERMS {
        // Ordered by a hash of the text, so that the sample has nothing to do with the sides.
        let mut sample: Vec<usize> = (0..notes).collect();
        if sample.len() > MOST_NOTES {
            sample.sort_by_cached_key(|&row| Key::of(texts.rows()[row]));
            sample.truncate(MOST_NOTES);
        }
        memberships.extend(companions::memberships(embeddings, &sample, common, seeds)?);
        memberships.extend(substitutes::memberships(texts, &sample, common));
    }
    memberships.sort_unstable();
    memberships.dedup();
    let topic = |members: &Vec<usize>| {
        Topic::candidate(members.iter().map(|&term| terms[term].candidate.clone()).collect(), notes)
    };
    Ok(memberships.par_iter().map(topic).collect())
}

/// The words that share each stem, as places in `terms`.
fn inflections(terms: &[&Term]) -> Vec<Vec<usize>> {
    let mut stems: Vec<(Key, usize)> =
        terms.iter().enumerate().filter_map(|(place, term)| Some((term.stem?, place))).collect();
    stems.sort_unstable();
    let shared = stems.chunk_by(|x, y| x.0 == y.0).filter(|words| words.len() > 1);
    shared.map(|words| words.iter().map(|&(_, place)| place).collect()).collect()
}
