//! What keeps the p-values honest.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use noteshift::synth::Ward;
use noteshift::trend::Timeline;
use noteshift::{Corpus, Pipeline, Pool, Verdict};

use crate::{Stated, dated, follow, history};

const DRAWS: u64 = 30;
/// At the level 0.05, more would happen once in 300 times.
const MOST_FALSE_ALARMS: usize = 5;

fn false_alarms(notes: impl Fn(u64) -> Corpus) -> usize {
    let is_alarm = |&seed: &u64| {
        let trend = follow(&notes(seed));
        let is_alarm = trend.verdict == Verdict::Shifted;
        assert_ne!(trend.verdict, Verdict::TooFewNotes);
        assert!(is_alarm || (trend.changes.is_empty() && trend.findings.iter().all(|own| !own.finding.confirmed)));
        is_alarm
    };
    (0..DRAWS).filter(is_alarm).count()
}

/// Six years with ten patients each, whose five notes differ only in their last word.
fn stays(seed: u64, is_grouped: bool) -> Corpus {
    let mut notes = Vec::new();
    for (patient, first) in history(&[Ward::new(); 6], 10, seed).notes().iter().enumerate() {
        for day in 1..=5 {
            let note = dated("1", &format!("{} Day {day}.", first.text()), first.attribute("date").unwrap());
            notes.push(if is_grouped { note.with_group(patient.to_string()) } else { note });
        }
    }
    Corpus::new(notes)
}

#[test]
fn looking_at_many_periods_raises_few_false_alarms() {
    assert!(false_alarms(|seed| history(&[Ward::new(); 12], 15, seed)) <= MOST_FALSE_ALARMS);
}

#[test]
fn many_notes_to_a_patient_raise_few_false_alarms_named_or_not() {
    assert!(false_alarms(|seed| stays(seed, true)) <= MOST_FALSE_ALARMS);
    assert!(false_alarms(|seed| stays(seed, false)) <= MOST_FALSE_ALARMS);
}

#[test]
fn the_test_sees_two_thirds_of_the_patients_and_each_of_them_whole() {
    let seen = Arc::new(Mutex::new(HashMap::new()));
    let notes_of = seen.clone();
    let count = move |pool: &Pool<'_>| {
        for note in pool.notes() {
            *notes_of.lock().unwrap().entry(note.group().unwrap().to_owned()).or_insert(0) += 1;
        }
        1.0
    };
    let pipeline = Pipeline::builder().detector(Stated(count)).build().unwrap();
    assert_eq!(pipeline.trend(&stays(0, true), &Timeline::new("date")).unwrap().tested, 1);
    assert_eq!(seen.lock().unwrap().values().copied().collect::<Vec<_>>(), [5; 40]);
}

#[test]
fn the_boundaries_share_the_significance_level() {
    let wards = [0.0, 1.0, 0.0].map(|share| Ward::new().with_screening(share).unwrap());
    let pipeline = Pipeline::builder().detector(Stated(|_: &Pool<'_>| 0.03)).build().unwrap();
    let trend = pipeline.trend(&history(&wards, 90, 0), &Timeline::new("date")).unwrap();
    assert_eq!((trend.tested, trend.changes.len()), (2, 0));

    let pipeline = Pipeline::builder().detector(Stated(|_: &Pool<'_>| 0.018)).build().unwrap();
    let trend = pipeline.trend(&history(&wards, 90, 0), &Timeline::new("date")).unwrap();
    // A tenth of the level is the dated findings'.
    assert!(trend.changes.len() == 2 && trend.changes.iter().all(|change| (change.p_value - 0.04).abs() < 1e-9));
}
