//! The default verdict, when nothing has shifted.

use noteshift::synth::Ward;
use noteshift::{Corpus, Note, Pipeline, Verdict};
use rand::seq::SliceRandom;

/// Of 100 random splits that put the first `in_a` units in A, how many are called shifted.
fn false_alarms(units: &mut [Vec<Note>], in_a: usize) -> usize {
    let mut rng = noteshift::math::rng(0, "splits");
    let is_shifted = |&seed: &u64| {
        units.shuffle(&mut rng);
        let [a, b] = [&units[..in_a], &units[in_a..]].map(|side| Corpus::new(side.concat()));
        let shift = Pipeline::builder().without_built_in_finders().seed(seed).build().unwrap().explain(&a, &b).unwrap();
        assert!(shift.findings.is_empty() && shift.verdict != Verdict::TooFewNotes);
        shift.verdict == Verdict::Shifted
    };
    (0..100).filter(is_shifted).count()
}

/// A test at the level 0.05 gives 1 to 11 of 100 on 99 seeds in 100.
const ABOUT_FIVE: std::ops::RangeInclusive<usize> = 1..=11;

#[test]
fn about_one_even_or_lopsided_split_in_twenty_is_shifted() {
    let mut notes: Vec<_> = Ward::new().notes(100, 1).notes().iter().map(|note| vec![note.clone()]).collect();
    for in_a in [50, 90] {
        let count = false_alarms(&mut notes, in_a);
        assert!(ABOUT_FIVE.contains(&count), "{count} with {in_a} in A");
    }
}

#[test]
fn so_is_a_split_of_patients_with_ten_notes_each() {
    let visits = |first: &Note| {
        let visit = |day| Note::new("", format!("Day {day}. {}", first.text())).with_group(first.id());
        (0..10).map(visit).collect()
    };
    let count = false_alarms(&mut Ward::new().notes(14, 1).notes().iter().map(visits).collect::<Vec<_>>(), 7);
    assert!(ABOUT_FIVE.contains(&count), "{count}");
}
