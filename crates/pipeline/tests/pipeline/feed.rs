//! Notes that arrive differently.

use noteshift::synth::Ward;
use noteshift::{About, Corpus, Finding, Shift, Side, Verdict};

use crate::{confirmed_labels, corpus, explain};

type Flaw = fn(&str) -> String;

/// Each flaw, with words of its label.
const FLAWS: [(&str, Flaw); 9] = [
    ("blank", |_| String::new()),
    ("blank", |_| " \r\n".to_owned()),
    ("See scanned document.", |_| "See scanned document.".to_owned()),
    ("cut off at 120 characters", |text| text.chars().take(120).collect()),
    ("cut off at 132 characters", |text| text.chars().take(120).chain(" [truncated]".chars()).collect()),
    ("garbled", |text| text.bytes().map(char::from).collect()),
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("written as codes", |text| text.replace('\n', "\\n")),
    ("markup", |text| format!("<p>{}</p>", text.replace('\n', "<br>"))),
];

/// 300 notes with line ends and a letter outside ASCII, of which `tenths` in ten have a flaw.
fn feed(seed: u64, tenths: usize, flaw: Flaw) -> Corpus {
    let note = |(row, text): (usize, &str)| {
        let text = format!("Temp 37 °C, Müller ward.\n{text}");
        if row % 10 < tenths { flaw(&text) } else { text }
    };
    corpus(Ward::new().notes(300, seed).texts().into_iter().enumerate().map(note))
}

#[track_caller]
fn first_flaw<'a>(shift: &'a Shift, words: &str) -> &'a Finding {
    let first = &shift.findings[0];
    assert!(first.confirmed && first.about == About::Feed && first.label.contains(words), "{words}: {shift}");
    first
}

#[test]
fn a_flaw_is_the_one_finding_and_its_share_is_the_size() {
    for (words, flaw) in FLAWS {
        for tenths in [2, 6] {
            let shift = explain(&feed(1, 0, flaw), &feed(2, tenths, flaw));
            let (finding, share) = (first_flaw(&shift, words), tenths as f64 / 10.0);
            assert!(finding.value_a < 0.01 && (finding.value_b - share).abs() < 0.01, "{shift}");
            assert_eq!(confirmed_labels(&shift).len(), 1, "{shift}");
            assert!((shift.size.value - share).abs() < 0.06, "{shift}");
        }
    }
}

#[test]
fn a_flaw_of_a_whole_side_is_named() {
    for (words, flaw) in &FLAWS[2..] {
        let shift = explain(&feed(1, 10, *flaw), &feed(2, 0, *flaw));
        assert_eq!(first_flaw(&shift, words).more_in, Side::A);
        assert!(shift.size.value > 0.95, "{shift}");
    }
}

#[test]
fn the_same_flaw_on_both_sides_is_no_shift() {
    for (words, flaw) in FLAWS {
        assert_eq!(explain(&feed(1, 4, flaw), &feed(2, 4, flaw)).verdict, Verdict::NoShiftFound, "{words}");
    }
}

#[test]
fn rows_that_were_loaded_twice_are_named() {
    let (a, b) = (Ward::new().notes(200, 1), Ward::new().notes(200, 2));
    let shift = explain(&a, &corpus([b.texts(), b.texts()].concat()));
    assert_eq!(first_flaw(&shift, "repeated").value_b, 0.5);
    assert_eq!(confirmed_labels(&shift).len(), 1, "{shift}");
}

#[test]
fn a_flaw_hides_no_change_in_the_notes_that_lack_it() {
    let (a, b) = noteshift::synth::demo(0);
    let blanked = corpus(b.texts().into_iter().enumerate().map(|(row, text)| if row % 3 == 0 { "" } else { text }));
    let shift = explain(&a, &blanked);
    first_flaw(&shift, "blank");
    assert!(confirmed_labels(&shift).iter().any(|label| label.contains("sepsis")), "{shift}");
}
