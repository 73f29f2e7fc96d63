//! Changes in how the notes arrive, and the size of a change.

use std::num::NonZeroUsize;

use noteshift::synth::Ward;
use noteshift::trend::Timeline;
use noteshift::{About, Corpus, Direction, Pipeline, Verdict};

use crate::{changes, dated, follow, history};

/// What becomes of a year's row, given its number and the year's texts.
type Fault = fn(usize, &[&str]) -> String;

const STUB: &str = "See scanned document.";
/// Each with a word of its label, and the share of rows that have it.
const FAULTS: [(Fault, &str, f64); 7] = [
    (|row, texts| if row % 5 < 3 { "" } else { texts[row] }.to_owned(), "blank", 0.6),
    (|_, _| String::new(), "blank", 1.0),
    (|row, texts| if row % 5 < 3 { STUB } else { texts[row] }.to_owned(), STUB, 0.6),
    (|_, _| STUB.to_owned(), STUB, 1.0),
    (|row, texts| texts[row].chars().take(120).collect(), "cut off at 120", 1.0),
    (|row, texts| format!("{} Ã©", texts[row]), "garbled", 1.0),
    (|row, texts| texts[row / 2].to_owned(), "repeated", 0.5),
];

/// Six years from 2001, with 100 rows each.
fn years(fault: Fault, is_faulty: impl Fn(u64) -> bool) -> Corpus {
    let mut notes = Vec::new();
    for year in 2001..2007 {
        let written = Ward::new().notes(100, year);
        let texts = written.texts();
        let text = |row: usize| if is_faulty(year) { fault(row, &texts) } else { texts[row].to_owned() };
        notes.extend((0..texts.len()).map(|row| dated("1", &text(row), year)));
    }
    Corpus::new(notes)
}

#[test]
fn a_year_with_a_faulty_feed_is_found_listed_first_and_followed_through_all() {
    for (fault, label, share) in FAULTS {
        let trend = follow(&years(fault, |year| year == 2004));
        let summary = noteshift::report::trend_terminal(&trend);
        assert_eq!(changes(&trend), ["2004", "2005"], "{summary}");
        let first = &trend.findings[0];
        assert!(first.finding.confirmed && first.finding.label.contains(label), "{summary}");
        assert_eq!(first.finding.about, About::Feed);
        for (value, expected) in first.values.iter().zip([0.0, 0.0, 0.0, share, 0.0, 0.0]) {
            assert!((value.unwrap().value - expected).abs() < 0.03, "{summary}");
        }
        assert!((trend.size.value - share).abs() < 0.15, "{summary}");
    }
}

#[test]
fn the_same_fault_in_every_year_is_no_change() {
    for (fault, label, _) in
        FAULTS.into_iter().filter(|&(_, label, share)| share < 1.0 || label.starts_with(['c', 'g']))
    {
        assert_eq!(follow(&years(fault, |_| true)).verdict, Verdict::NoShiftFound, "{label}");
    }
}

#[test]
fn a_sample_of_a_period_keeps_its_share_of_repeated_rows() {
    let timeline = Timeline::new("date").with_per_period(NonZeroUsize::new(50).unwrap());
    let trend = Pipeline::builder().build().unwrap().trend(&years(FAULTS[6].0, |year| year > 2003), &timeline).unwrap();
    assert_eq!((trend.findings[0].direction, trend.findings[0].values[5].unwrap().value), (Direction::Rose, 0.5));
}

#[test]
fn the_size_is_that_of_the_largest_change_or_of_what_could_have_been_missed() {
    let screening = |shares: [f64; 3]| shares.map(|share| Ward::new().with_screening(share).unwrap());
    let trend = follow(&history(&screening([0.0, 0.3, 1.0]), 300, 0));
    assert_eq!(changes(&trend), ["2002", "2003"]);
    for (change, share) in trend.changes.iter().zip([0.3, 0.7]) {
        assert!((change.size.value - share).abs() < 0.1, "{:?}", change.size);
    }
    assert_eq!(trend.size, trend.changes[1].size);

    let [few, many] = [60, 300].map(|notes| follow(&history(&screening([0.3; 3]), notes, 0)).size);
    assert!(few.value == 0.0 && many.value == 0.0 && 0.0 < many.high && many.high < few.high && few.high < 1.0);
}
