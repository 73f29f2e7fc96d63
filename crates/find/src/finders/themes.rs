//! Sets of terms that turn up in the same kinds of note.

use std::cmp::Reverse;

use ndarray::{Array2, ArrayView1, Axis, concatenate};
use noteshift_core::{Candidate, Column, Embeddings, Finder, Kind, Property, Quote, Reading, Result, Texts};
use noteshift_math::principal_components;
use noteshift_text::Key;
use rayon::prelude::*;

use super::templates::boilerplate;
use super::terms::{TermSource, Vocabulary};
use crate::index::{Index, fewest_notes};
use crate::standardise::standardise;

/// Each seed grows themes of these sizes, from a few synonyms to a whole topic.
const SIZES: [usize; 3] = [4, 12, 40];
const MOST_DIMENSIONS: usize = 30;
const MOST_TERMS: usize = 4000;
const MOST_SEEDS: usize = 800;
/// Relatedness is learned from at most this many notes.
const MOST_NOTES: usize = 2000;
/// Themes have a strength in most notes, so a large pool gets fewer seeds.
const MOST_STRENGTHS: usize = 40_000_000;

/// Proposes, around each common term, the terms most related to it.
///
/// A weak shift moves many words a little, and none enough to stand out. A theme pools them. Two terms are related
/// when the notes that use them lie in the same direction, in the main dimensions of both word use and the embeddings.
/// The embeddings only help to choose a theme's terms: whether a note has the theme is read from its words alone.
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
    let seeds = seeds.min(MOST_SEEDS).min(MOST_STRENGTHS / SIZES.len() / notes.max(1));
    if seeds == 0 || terms.len() < 2 * SIZES[1] {
        return Ok(Vec::new());
    }

    let loadings = loadings(texts, embeddings, &terms)?;
    let relatedness = loadings.slice(ndarray::s![..seeds, ..]).dot(&loadings.t());
    let mut memberships: Vec<Vec<usize>> =
        (0..seeds).into_par_iter().flat_map_iter(|seed| members(relatedness.row(seed))).collect();
    memberships.sort_unstable();
    memberships.dedup();
    Ok(memberships.par_iter().map(|members| Theme::candidate(members.iter().map(|&term| terms[term]), notes)).collect())
}

/// The terms that vary between notes, less those that owe a third of their use to one piece of boilerplate.
/// That is a finding of its own, and its words would otherwise join the themes of whatever else changed with it.
fn free_terms<'a>(texts: &Texts<'_>, vocabulary: &'a Vocabulary) -> Vec<&'a (Key, Candidate)> {
    let (index, boilerplate) = (Index::<TermSource>::of(texts), boilerplate(texts));
    let is_free = |(key, term): &&(Key, Candidate)| {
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

/// Each term's correlation with the main dimensions along which the notes vary.
fn loadings(texts: &Texts<'_>, embeddings: &Embeddings, terms: &[&(Key, Candidate)]) -> Result<Array2<f32>> {
    // Ordered by a hash of the text, so that the sample has nothing to do with the sides.
    let mut sample: Vec<usize> = (0..texts.rows().len()).collect();
    if sample.len() > MOST_NOTES {
        sample.sort_by_cached_key(|&row| Key::of(texts.rows()[row]));
        sample.truncate(MOST_NOTES);
    }
    let mut place = vec![None; texts.rows().len()];
    sample.iter().enumerate().for_each(|(index, &row)| place[row] = Some(index));
    let places = |term: &Candidate| term.strengths().iter().filter_map(|(row, _)| place[row]).collect::<Vec<_>>();
    let places: Vec<Vec<usize>> = terms.iter().map(|(_, term)| places(term)).collect();

    // A long note uses more of every term, and must not make them all look related.
    let mut sizes = vec![5.0f32; sample.len()];
    places.iter().flatten().for_each(|&note| sizes[note] += 1.0);
    let mut usage = Array2::zeros((terms.len(), sample.len()));
    let mut rarity = Vec::new();
    for (mut row, places) in usage.outer_iter_mut().zip(&places) {
        places.iter().for_each(|&note| row[note] = sizes[note].sqrt().recip());
        standardise(&mut row);
        let share = places.len() as f32 / sample.len() as f32;
        rarity.push((share * (1.0 - share)).powf(0.25));
    }

    let dimensions = (sample.len() / 10).clamp(2, MOST_DIMENSIONS);
    // Common terms are measured better, and get more say in the dimensions.
    let weighted = &usage.t() * &ArrayView1::from(&rarity);
    let of_words = principal_components(weighted.view(), dimensions, 0)?;
    let of_meaning = principal_components(embeddings.select(&sample).view(), dimensions, 0)?;
    let mut axes = concatenate(Axis(1), &[of_words.view(), of_meaning.view()]).map_err(noteshift_core::Error::stage)?;
    axes.columns_mut().into_iter().for_each(|mut axis| standardise(&mut axis));
    let mut loadings = usage.dot(&axes);
    // Halfway to cosines: with dot products, a few strongly patterned terms would join every theme.
    for mut term in loadings.outer_iter_mut() {
        term /= term.dot(&term).max(f32::MIN_POSITIVE).powf(0.25);
    }
    Ok(loadings)
}

/// The terms of a seed's themes, commonest first.
fn members(relatedness: ArrayView1<'_, f32>) -> Vec<Vec<usize>> {
    let closer = |x: &usize, y: &usize| relatedness[*y].total_cmp(&relatedness[*x]).then(x.cmp(y));
    let mut related: Vec<usize> = (0..relatedness.len()).filter(|&term| relatedness[term] > 0.0).collect();
    let broadest = SIZES[SIZES.len() - 1];
    if related.len() > broadest {
        related.select_nth_unstable_by(broadest, closer);
        related.truncate(broadest);
    }
    related.sort_by(closer);
    // A term far less related than the closest ones would only pad the theme.
    let floor = related.get(2).map_or(f32::INFINITY, |&third| 0.25 * relatedness[third]);
    related.retain(|&term| relatedness[term] >= floor);
    let closest = |size: usize| {
        let mut members = related[..size.min(related.len())].to_vec();
        members.sort_unstable();
        members
    };
    SIZES.into_iter().map(closest).filter(|members| members.len() >= 3).collect()
}

struct Theme {
    keys: Vec<Key>,
    parts: Vec<Candidate>,
    /// A note that uses this many of the terms has the theme.
    enough: usize,
}

impl Theme {
    fn candidate<'a>(members: impl Iterator<Item = &'a (Key, Candidate)>, notes: usize) -> Candidate {
        let (keys, parts): (Vec<Key>, Vec<Candidate>) = members.cloned().unzip();
        let mut counts = vec![0; notes];
        parts.iter().flat_map(|part| part.strengths().rows()).for_each(|&row| counts[row as usize] += 1);
        let by_count: Vec<f32> = (0..=keys.len()).map(strength).collect();
        let strengths = Column::from_dense(counts.iter().map(|&count| by_count[count]));
        Candidate::with_strengths(Self { enough: natural_cut(&counts, keys.len()), keys, parts }, strengths)
    }

    fn labels(&self) -> impl Iterator<Item = String> {
        self.parts.iter().map(|part| part.property().label().to_string())
    }
}

/// The first of a theme's terms says more about a note than the tenth.
fn strength(terms_used: usize) -> f32 {
    (terms_used as f32).cbrt()
}

/// The count that best splits the notes into two kinds (Otsu's method, on square roots).
fn natural_cut(counts: &[usize], most: usize) -> usize {
    let mut histogram = vec![0.0f32; most + 1];
    counts.iter().for_each(|&count| histogram[count] += 1.0);
    let total = |counts: std::ops::Range<usize>| {
        counts.fold((0.0, 0.0), |(notes, sum), count| {
            (notes + histogram[count], sum + histogram[count] * (count as f32).sqrt())
        })
    };
    let separation = |cut: usize| {
        let ((below, sum_below), (above, sum_above)) = (total(0..cut), total(cut..most + 1));
        if below * above > 0.0 { below * above * (sum_above / above - sum_below / below).powi(2) } else { 0.0 }
    };
    (1..=most).rev().map(|cut| (separation(cut), cut)).max_by(|x, y| x.0.total_cmp(&y.0)).map_or(1, |(_, cut)| cut)
}

impl Property for Theme {
    fn kind(&self) -> Kind {
        Kind::Theme
    }

    fn label(&self) -> Quote {
        self.labels().take(5).collect::<Vec<_>>().join(", ").into()
    }

    fn definition(&self) -> Quote {
        let terms = self.labels().collect::<Vec<_>>().join(", ");
        format!("The note uses at least {} of these {} terms: {terms}.", self.enough, self.keys.len()).into()
    }

    fn parts(&self) -> &[Candidate] {
        &self.parts
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        let index = Index::<TermSource>::of(texts);
        let (mut used, mut spans) = (0, Vec::new());
        for &key in &self.keys {
            let before = spans.len();
            spans.extend(index.spans(row, key));
            used += usize::from(spans.len() > before);
        }
        Reading::new(Some(f64::from(used >= self.enough)), strength(used), spans)
    }
}
