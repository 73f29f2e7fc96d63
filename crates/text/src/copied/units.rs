//! Which texts were copied from each other.

use noteshift_core::Text;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::families::{Family, Sorted, families};
use super::passages::{Passage, Shared};

/// A passage shows copying if it has this many words. Stock phrases are shorter.
const COPIED_WORDS: f32 = 10.0;
/// Where copying is the habit, so does a passage of this many runs, whose words may all be those of stock phrases.
const COPIED_RUNS: usize = 3;
/// Copying is the habit if a text has this many copies on average. Writers' favourite sentences give about one.
const HABIT: f32 = 3.0;
/// Short of a habit, copies move a test once this share of the average text is copied. Favourite sentences are less.
const TELLING_SHARE: f32 = 0.06;
/// More texts than this are no patient's. They were chained by stock text that each shares with a few others.
const LONGEST_CHAIN: usize = 500;

/// For each text, the first of its unit. `None` if too little was copied to matter.
pub(super) fn of(texts: &[&Text]) -> Option<Vec<usize>> {
    let shared = Shared::among(texts);
    let is_long = |passage: &Passage| passage.words >= COPIED_WORDS;
    let sorted = Sorted::by(&shared, is_long);
    let families_by = |is_copied: &dyn Fn(&Passage) -> bool| {
        families(sorted.personal.iter().copied().filter(|passage| is_copied(passage)), texts.len())
    };
    let mut near = Units::apart(texts.len());
    near_copies(&shared.lengths, &sorted).iter().for_each(|pair| near.join(pair));
    let units_with = |families: &[Family<'_>]| {
        let mut units = near.clone();
        families.iter().for_each(|family| units.join(&family.texts));
        follow_long_stays(&sorted.templates, &mut units);
        unchained(units.firsts(), families)
    };

    let clear = families_by(&is_long);
    let units = units_with(&clear);
    if mean_copies(&units) >= HABIT {
        return Some(units_with(&families_by(&|passage| is_long(passage) || passage.runs >= COPIED_RUNS)));
    }
    (copied_share(&clear, &shared.lengths) >= TELLING_SHARE).then_some(units)
}

/// Breaks each unit that is too large to be a patient's into its families. As one unit, its texts would count for one.
fn unchained(units: Vec<usize>, families: &[Family<'_>]) -> Vec<usize> {
    let sizes = sizes(&units);
    let mut kept = Units::apart(units.len());
    (0..units.len())
        .filter(|&text| sizes[units[text]] <= LONGEST_CHAIN)
        .for_each(|text| kept.join(&[units[text], text]));
    families.iter().for_each(|family| kept.join(&family.texts));
    kept.firsts()
}

/// The number of texts in the unit that each text is the first of.
pub(super) fn sizes(units: &[usize]) -> Vec<usize> {
    let mut sizes = vec![0; units.len()];
    units.iter().for_each(|&unit| sizes[unit] += 1);
    sizes
}

/// How much of the average text is its family's passage. The weightiest family does not count: it may be a rare template.
fn copied_share(families: &[Family<'_>], lengths: &[usize]) -> f32 {
    let shares =
        families.iter().skip(1).flat_map(|x| x.texts.iter().map(|&text| x.passage.words / lengths[text] as f32));
    shares.sum::<f32>() / lengths.len().max(1) as f32
}

/// The pairs that share half of what they have outside templates. They link a stay whose notes change day by day.
fn near_copies(lengths: &[usize], sorted: &Sorted<'_>) -> Vec<[usize; 2]> {
    let mut own: Vec<f32> = lengths.iter().map(|&length| length as f32).collect();
    for template in &sorted.templates {
        template.holders.iter().for_each(|&text| own[text] -= template.words);
    }
    let mut held: Vec<Vec<&Passage>> = vec![Vec::new(); lengths.len()];
    for &passage in sorted.personal.iter().filter(|passage| passage.words > 0.0) {
        passage.holders.iter().for_each(|&text| held[text].push(passage));
    }
    let with_earlier = |(text, passages): (usize, Vec<&Passage>)| {
        let mut common: FxHashMap<usize, f32> = FxHashMap::default();
        for Passage { holders, words, .. } in passages {
            let earlier = holders.iter().take_while(|&&earlier| earlier < text);
            earlier.for_each(|&earlier| *common.entry(earlier).or_default() += words);
        }
        common.retain(|&earlier, words| *words >= COPIED_WORDS.max((own[earlier] + own[text]) / 4.0));
        common.into_keys().map(move |earlier| [earlier, text])
    };
    held.into_par_iter().enumerate().flat_map_iter(with_earlier).collect()
}

/// A stay whose notes only grow has passages in as many notes as a template has, but each is in just one note more.
fn follow_long_stays(templates: &[&Passage], units: &mut Units) {
    let mut passages: Vec<&[usize]> = templates.iter().map(|passage| &passage.holders[..]).collect();
    passages.sort_by_key(|holders| holders.len());
    for holders in passages {
        let (alone, joined): (Vec<usize>, Vec<usize>) = holders.iter().partition(|&&text| units.is_alone(text));
        if alone.len() == 1 && joined.windows(2).all(|pair| units.first(pair[0]) == units.first(pair[1])) {
            units.join(holders);
        }
    }
}

fn mean_copies(units: &[usize]) -> f32 {
    let sizes = sizes(units);
    units.iter().map(|&unit| sizes[unit] - 1).sum::<usize>() as f32 / units.len().max(1) as f32
}

/// Disjoint sets. Each text points to an earlier one of its unit, or to itself.
#[derive(Clone)]
struct Units {
    earlier: Vec<usize>,
    is_joined: Vec<bool>,
}

impl Units {
    fn apart(texts: usize) -> Self {
        Self { earlier: (0..texts).collect(), is_joined: vec![false; texts] }
    }

    fn first(&mut self, mut text: usize) -> usize {
        while self.earlier[text] != text {
            self.earlier[text] = self.earlier[self.earlier[text]];
            text = self.earlier[text];
        }
        text
    }

    fn firsts(mut self) -> Vec<usize> {
        (0..self.earlier.len()).map(|text| self.first(text)).collect()
    }

    fn is_alone(&self, text: usize) -> bool {
        !self.is_joined[text]
    }

    fn join(&mut self, texts: &[usize]) {
        for &text in texts {
            let (x, y) = (self.first(texts[0]), self.first(text));
            self.earlier[x.max(y)] = x.min(y);
            self.is_joined[text] = true;
        }
    }
}
