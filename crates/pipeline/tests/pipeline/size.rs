//! How large a shift is, against the share of notes that were changed.

use noteshift::synth::{Condition, Ward};
use noteshift::{About, Corpus, Finding, Verdict};

use crate::explain;

fn with_sepsis(share: f64, count: usize, seed: u64) -> Corpus {
    let of = |share: f64, count: usize| Ward::new().with_share(Condition::Sepsis, share).unwrap().notes(count, seed);
    let septic = (share * count as f64) as usize;
    crate::corpus([of(1.0, septic).texts(), of(0.0, count - septic).texts()].concat())
}

#[test]
fn the_size_is_the_share_that_was_replaced_however_many_notes_there_are() {
    for (share, count) in [(0.1, 400), (0.3, 200), (0.3, 1000), (0.6, 400)] {
        let shift = explain(&with_sepsis(0.0, count, 1), &with_sepsis(share, count, 2));
        assert!((shift.size.value - share).abs() <= 0.05, "{share} of {count}: {shift}");
        assert!((shift.size.low..=shift.size.high).contains(&share), "{share} of {count}: {shift}");
        let is_content = |finding: &&Finding| finding.confirmed && finding.about == About::Content;
        // Once most notes are replaced, those that were displaced can be findings too.
        assert!(share > 0.5 || shift.findings.iter().filter(is_content).count() == 1, "{shift}");
    }
}

#[test]
fn with_no_shift_it_is_zero_and_more_notes_could_miss_less() {
    let [few, many] = [50, 800].map(|count| explain(&Ward::new().notes(count, 1), &Ward::new().notes(count, 2)));
    for shift in [&few, &many] {
        assert_eq!((shift.verdict, shift.size.value, shift.size.low), (Verdict::NoShiftFound, 0.0, 0.0));
    }
    assert!(many.size.high > 0.0 && 3.0 * many.size.high < few.size.high);
}
