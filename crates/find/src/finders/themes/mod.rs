//! Sets of related terms.

mod companions;
mod substitutes;
mod topic;

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, PoisonError};

use ndarray::Array2;
use noteshift_core::{Candidate, Column, Embeddings, Finder, Result, Texts};
use noteshift_text::Key;
use rayon::prelude::*;

use self::topic::Topic;
use super::terms::{Term, Vocabulary};
use crate::index::{Index, fewest_notes};

const MOST_TERMS: usize = 4000;
const FEWEST_TERMS: usize = 24;
const MOST_SEEDS: usize = 800;
/// Relatedness is learned from at most this many notes.
const MOST_NOTES: usize = 2000;
/// Topics have a strength in most notes, so a large sample gets fewer seeds.
const MOST_STRENGTHS: usize = 40_000_000;

/// Proposes, around each common term, the terms most related to it.
///
/// A weak shift moves many words a little, and none enough to stand out. A topic pools them. Terms are related when
/// they turn up in the same kinds of note, stand between the same words as synonyms do, or share a stem. The embeddings
/// only help to choose a topic's terms. The search lists a topic as a theme: any of the few terms that differ most.
///
/// In a large pool, topics are read in a sample. Their terms are read in all.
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
        /// The latest themes, with the components of the embeddings that they came from.
        struct Known {
            meanings: Arc<Array2<f32>>,
            themes: Vec<Candidate>,
        }
        let shared = texts.shared(Mutex::<Option<Known>>::default);
        let latest = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let sample = Index::of(texts).smaller_sample(texts, MOST_NOTES);
        let meanings = noteshift_math::main_components(embeddings, &sample)?;
        if let Some(known) = latest().as_ref().filter(|known| known.meanings == meanings) {
            return Ok(known.themes.clone());
        }
        let themes = propose(texts, &sample, &meanings)?;
        *latest() = Some(Known { meanings, themes: themes.clone() });
        Ok(themes)
    }
}

fn propose(texts: &Texts<'_>, sample: &[usize], meanings: &Array2<f32>) -> Result<Vec<Candidate>> {
    let notes = texts.len();
    let uses = |term: &Term| term.candidate.column().count();
    let vocabulary = Vocabulary::of(texts);
    let mut terms: Vec<&Term> = vocabulary.plain.iter().filter(|term| uses(term) < notes).collect();
    terms.sort_by_key(|term| Reverse(uses(term)));
    let common = &terms[..terms.len().min(MOST_TERMS)];
    let (index, mut memberships) = (Index::of(texts), inflections(&terms));
    let most_seeds = MOST_SEEDS.min(MOST_STRENGTHS / companions::SIZES.len() / index.sample().len().max(1));
    let seeds = common.iter().take(most_seeds).take_while(|term| uses(term) >= 2 * fewest_notes(texts)).count();
    if seeds > 0 && common.len() >= FEWEST_TERMS {
        let (companions, substitutes) = rayon::join(
            || companions::memberships(meanings.view(), &noteshift_math::places(sample, notes), common, seeds),
            || substitutes::memberships(texts, sample, common),
        );
        memberships.extend(companions?.into_iter().chain(substitutes));
    }
    memberships.sort_unstable();
    memberships.dedup();
    let mut is_member = vec![false; terms.len()];
    memberships.iter().flatten().for_each(|&term| is_member[term] = true);
    let in_sample = |(term, is_member): (&&Term, bool)| {
        if is_member { term.candidate.strengths().among(index.places()) } else { Column::default() }
    };
    let in_sample: Vec<Column> = terms.par_iter().zip(is_member).map(in_sample).collect();
    let topic = |members: &Vec<usize>| {
        let parts = members.iter().map(|&term| terms[term].candidate.clone()).collect();
        Topic::candidate(parts, members.iter().map(|&term| &in_sample[term]), &index)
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
