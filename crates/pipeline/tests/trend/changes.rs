use std::num::NonZeroUsize;

use noteshift::synth::{Condition, Ward};
use noteshift::trend::Timeline;
use noteshift::{Corpus, Direction, Note, Pipeline, Series, Trend, Verdict};

use crate::{changes, dated, follow, history};

fn sepsis(share: f64) -> Ward {
    Ward::new().with_share(Condition::Sepsis, share).unwrap()
}

fn confirmed<'a>(trend: &'a Trend, word: &str) -> &'a Series {
    let is_it = |series: &&Series| series.finding.confirmed && series.finding.label.to_lowercase().contains(word);
    trend.findings.iter().find(is_it).unwrap_or_else(|| panic!("{}", noteshift::report::trend_terminal(trend)))
}

#[test]
fn two_planted_changes_are_dated_and_named() {
    let trend = follow(&noteshift::trend::demo(1).unwrap());
    assert_eq!(changes(&trend), ["2022-Q1", "2023-Q2"]);
    assert!(trend.changes.iter().all(|change| change.pinpointed && change.separation.unwrap() > 0.55));

    let screening = confirmed(&trend, "travel");
    assert_eq!((screening.direction, screening.window.boundary), (Direction::Rose, 4));
    let sepsis = confirmed(&trend, "sepsis");
    assert_eq!((sepsis.direction, sepsis.window.boundary), (Direction::Rose, 9));
}

#[test]
fn a_change_that_is_undone_a_year_later_gives_two() {
    let wards = [0.1, 0.1, 0.1, 0.1, 0.8, 0.1, 0.1, 0.1].map(sepsis);
    let trend = follow(&history(&wards, 90, 0));
    assert_eq!(changes(&trend), ["2005", "2006"]);
}

#[test]
fn a_slow_drift_is_found_but_not_pinpointed() {
    let wards: Vec<Ward> = (0..20).map(|year| sepsis(0.05 + 0.025 * f64::from(year))).collect();
    let trend = follow(&history(&wards, 40, 0));
    assert_eq!(confirmed(&trend, "sepsis").direction, Direction::Rose);
    assert!(trend.changes.iter().all(|change| !change.pinpointed));
}

/// Each year's first 40 of 50 patients, and later its first 10, have the word. `copies` notes are written on each.
fn rashes(copies: usize) -> Corpus {
    let note = |number: usize| {
        let (patient, year) = (number / copies % 50, number / copies / 50);
        let word = if patient < [40, 10][year] { "Rash" } else { "" };
        dated("1", &format!("{word} {}", Ward::new().notes(1, number as u64).texts()[0]), 2001 + year)
            .with_group(format!("{year} {patient}"))
    };
    (0..100 * copies).map(note).collect()
}

#[test]
fn a_series_has_wilsons_interval_on_the_patients_however_many_notes_they_have() {
    for copies in [1, 4] {
        let trend = follow(&rashes(copies));
        let rash = confirmed(&trend, "rash");
        let first = rash.values[0].unwrap();
        assert_eq!((rash.direction, first.notes), (Direction::Fell, 50 * copies));
        // scipy.stats.binomtest(40, 50).proportion_ci(method="wilson")
        for (found, expected) in [(first.value, 0.8), (first.interval.low, 0.6696), (first.interval.high, 0.8876)] {
            assert!((found - expected).abs() < 1e-4, "{found} with {copies} copies");
        }
    }
}

#[test]
fn the_cap_is_seeded_and_everything_left_out_is_counted() {
    let mut notes = history(&[sepsis(0.0), sepsis(0.9)], 80, 0).notes().to_vec();
    notes.extend([
        dated("a", "Seen.", 2003),
        dated("b", "Seen.", 2003),
        dated("c", " ", 2003),
        Note::new("d", "Seen."),
    ]);
    let (notes, timeline) = (Corpus::new(notes), Timeline::new("date").with_outliers(true));
    let timeline = timeline.with_per_period(NonZeroUsize::new(50).unwrap());
    let run = |seed| Pipeline::builder().seed(seed).build().unwrap().trend(&notes, &timeline).unwrap();

    let trend = run(0);
    let counts: Vec<_> = trend.periods.iter().map(|period| (period.notes, period.sampled, period.skipped)).collect();
    assert_eq!(counts, [(80, 50, 0), (80, 50, 0), (2, 1, 1)]);
    assert_eq!((trend.tally.notes, trend.tally.skipped, trend.tally.duplicates, trend.undated), (163, 1, 1, 1));
    assert_eq!(trend, run(0));
    assert_ne!(trend.changes, run(1).changes);
}

#[test]
fn a_handful_of_notes_gives_no_verdict() {
    for years in [2, 3] {
        let trend = follow(&history(&vec![Ward::new(); years], 3, 0));
        assert_eq!((trend.verdict, trend.p_value, trend.findings.len()), (Verdict::TooFewNotes, 1.0, 0));
    }
}
