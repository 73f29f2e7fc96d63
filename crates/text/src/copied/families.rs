//! Which passages are one patient's, and which are templates.

use super::passages::{Passage, Shared};
use super::stays::{ALWAYS_A_TEMPLATE, most_notes, usual_notes};

/// The texts whose main passage is the same.
pub(super) struct Family<'a> {
    pub(super) passage: &'a Passage,
    pub(super) texts: Vec<usize>,
}

/// The weightiest come first. Each of `texts` texts is in one family at most, so stock phrases cannot chain patients together.
pub(super) fn families<'a>(passages: impl Iterator<Item = &'a Passage>, texts: usize) -> Vec<Family<'a>> {
    let weight = |passage: &Passage| (passage.words + passage.runs as f32 / 4.0) * (passage.holders.len() - 1) as f32;
    let mut passages = Vec::from_iter(passages);
    passages.sort_by(|x, y| weight(y).total_cmp(&weight(x)));
    let mut is_taken = vec![false; texts];
    let family = |passage: &'a Passage| {
        let free = passage.holders.iter().copied().filter(|&text| !std::mem::replace(&mut is_taken[text], true));
        Some(Family { passage, texts: free.collect() }).filter(|family| 2 * family.texts.len() > passage.holders.len())
    };
    passages.into_iter().filter_map(family).collect()
}

/// Every passage, by whether it can be one patient's.
pub(super) struct Sorted<'a> {
    pub(super) personal: Vec<&'a Passage>,
    pub(super) templates: Vec<&'a Passage>,
}

impl<'a> Sorted<'a> {
    /// The passages that are `is_copied` tell how many notes patients have.
    pub(super) fn by(shared: &'a Shared, is_copied: impl Fn(&Passage) -> bool) -> Self {
        let texts = shared.lengths.len();
        let up_to =
            |most: usize| families(shared.passages.iter().filter(|x| x.holders.len() <= most && is_copied(x)), texts);
        let usual = usual_notes(up_to(ALWAYS_A_TEMPLATE).iter().map(|family| family.passage.holders.len()), texts);
        let (patients, mut patient_of) = (up_to(usual), vec![None; texts]);
        for family in &patients {
            family.texts.iter().for_each(|&text| patient_of[text] = Some(&family.texts[..]));
        }
        let is_personal =
            |passage: &&Passage| passage.holders.len() <= most_notes(usual) && !cuts_across(passage, &patient_of);
        let (personal, templates) = shared.passages.iter().partition(is_personal);
        Self { personal, templates }
    }
}

/// Whether most of a passage's holders are each a small part of some patient's notes. A stretch of one stay cuts at most
/// two families, at its ends.
fn cuts_across(passage: &Passage, patient_of: &[Option<&[usize]>]) -> bool {
    let mut patients: Vec<&[usize]> = passage.holders.iter().filter_map(|&text| patient_of[text]).collect();
    patients.sort_unstable();
    let cut = patients.chunk_by(|x, y| x == y).filter(|held| 2 * held.len() < held[0].len());
    let (families, texts) = cut.fold((0, 0), |(families, texts), held| (families + 1, texts + held.len()));
    families > 2 && 2 * texts > passage.holders.len()
}
