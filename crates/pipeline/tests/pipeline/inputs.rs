use noteshift::synth::{Ward, demo};
use noteshift::text::normalise_redactions;
use noteshift::{Corpus, Error, FindingKind, Note, Pipeline, Side, Verdict, report};

use crate::{confirmed_labels, corpus, explain};

#[test]
fn the_demos_three_changes_are_confirmed_and_explained() {
    let (a, b) = demo(0);
    let shift = explain(&a, &b);
    assert_eq!(shift.verdict, Verdict::Shifted);
    for planted in ["sepsis", "age", "Screened for travel"] {
        assert!(confirmed_labels(&shift).iter().any(|label| label.contains(planted)), "{planted}");
        assert!(shift.explanation.contains(planted), "{planted}");
    }
}

#[test]
fn identical_notes_are_no_shift_and_give_no_nan() {
    let same = corpus(["Afebrile and well."; 30]);
    let ward = Ward::new().notes(50, 1);
    for shift in [explain(&same, &same), explain(&ward, &ward)] {
        assert_eq!((shift.verdict, shift.p_value), (Verdict::NoShiftFound, 1.0));
        assert!(confirmed_labels(&shift).is_empty());
        assert!(!format!("{shift:?}").contains("NaN"));
        assert!(shift.score(&ward).iter().all(|score| score.score.is_finite()));
    }
}

#[test]
fn copies_of_one_note_are_counted_and_shift_only_the_feed() {
    let (a, b) = (Ward::new().notes(60, 1), Ward::new().notes(60, 2));
    let padded = corpus([a.texts(), vec![a.texts()[0]; 200], vec!["", " \n"]].concat());
    let shift = explain(&padded, &b);
    assert_eq!((shift.a.notes, shift.a.duplicates, shift.a.skipped), (260, 200, 2));
    assert!(matches!(crate::confirmed_labels(&shift)[..], [label] if label.contains("canned")), "{shift}");
}

#[test]
fn too_few_notes_or_groups_get_no_verdict_and_a_shortfall_is_stated() {
    let few = corpus(["fever", "rash", "fever"]);
    for k in [4, 7] {
        let shift = Pipeline::builder().k(k).build().unwrap().explain(&few, &few).unwrap();
        assert_eq!(shift.verdict, Verdict::TooFewNotes);
        assert!(shift.warnings[0].contains(&format!("asked for {k} representatives")));
        let (a, b) = (&shift.representatives.a, &shift.representatives.b);
        assert!(matches!((&a[..], &b[..]), ([a], [b]) if a.text != b.text));
    }

    let (a, b) = demo(0);
    let in_two_groups = |corpus: &Corpus, side: &str| -> Corpus {
        let group = |(row, note): (usize, &Note)| note.clone().with_group(format!("{side}{}", row % 2));
        corpus.notes().iter().enumerate().map(group).collect()
    };
    let shift = explain(&in_two_groups(&a, "a"), &in_two_groups(&b, "b"));
    assert_eq!(shift.verdict, Verdict::TooFewNotes);
    assert!(confirmed_labels(&shift).is_empty());
}

#[test]
fn an_empty_side_is_an_error_that_names_it() {
    let blank = corpus([" "]).with_name("2024.csv");
    let error = Pipeline::builder().build().unwrap().explain(&demo(0).0, &blank).unwrap_err();
    assert!(matches!(error, Error::EmptySide { side: Side::B, .. }) && error.to_string().contains("2024.csv"));
}

#[test]
fn a_redaction_change_is_named_and_vanishes_once_normalised() {
    let notes = Ward::new().notes(80, 1);
    let signed = |mark: &str| corpus(notes.texts().iter().map(|text| format!("{text} Seen by {mark}.")));
    let (a, b) = (signed("[**Name 1**]"), signed("___"));
    let shift = explain(&a, &b);
    assert!(shift.findings[0].confirmed && shift.findings[0].kind == FindingKind::Redaction);
    let normalised = |side: &Corpus| corpus(side.texts().into_iter().map(normalise_redactions));
    assert_eq!(explain(&normalised(&a), &normalised(&b)).verdict, Verdict::NoShiftFound);
}

#[test]
fn the_result_is_the_same_at_any_thread_count() {
    let (a, b) = demo(3);
    let with_threads = |threads| {
        let workers = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        workers.install(|| report::json(&explain(&a, &b)))
    };
    assert_eq!(with_threads(1), with_threads(5));
}

#[test]
fn debug_output_holds_no_note_text() {
    let (a, b) = demo(0);
    let shown = format!("{a:?} {:?}", explain(&a, &b));
    assert!(!shown.contains("vancomycin") && !shown.contains("sepsis"));
}
