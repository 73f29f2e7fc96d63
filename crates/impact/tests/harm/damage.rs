//! Damage that fools the model, and an estimator that trusts it.

use noteshift::Labelled;
use noteshift::impact::{Blame, Harm, ImpactReport, Metric, ScoreEstimator, ScoredNotes, TextEstimator};

use crate::{MODEL, REFERENCE, assert_near, halved, quick, scored, truth, unlabelled, value, ward};

const CHECKLIST: &str = "Tick if any: sepsis, fever, rigors, hypotension, raised lactate, positive blood cultures, \
                         vancomycin, cefepime, fluid boluses, norepinephrine.";

/// The estimate is near the truth, where trusting the scores is not.
#[track_caller]
fn assert_seen(current: &Labelled, cause: &str) -> ImpactReport {
    let (notes, truth) = (unlabelled(&scored(&**MODEL, current)), truth(&**MODEL, current));
    let report = quick().assess(&REFERENCE, &notes).unwrap();
    assert_near(&report, &truth, 0.07);
    assert_eq!((report.outlook.verdict, report.causes[0].blame), (Harm::Hurt, Blame::Harmful));
    assert!(report.causes[0].label.contains(cause), "{}", report.headline);

    let trusting = quick().with_estimator(ScoreEstimator).assess(&REFERENCE, &notes).unwrap();
    let errors = truth.map(|(metric, truth)| (value(&trusting.outlook.current, metric) - truth).abs());
    assert!(errors.iter().any(|&error| error > 0.12), "{errors:?}");
    report
}

#[test]
fn a_footer_that_fools_the_model_is_blamed_and_a_harmless_one_on_every_note_is_not() {
    let signed = |text: &str| format!("Printed at the east desk. {text}");
    let current = halved(&ward(800, 2), |text| format!("{text} {CHECKLIST}"));
    let corpus = current.corpus().notes().iter().map(|note| noteshift::Note::new(note.id(), signed(note.text())));
    let current = Labelled::new(current.task().clone(), corpus.collect(), current.labels().to_vec()).unwrap();
    let report = assert_seen(&current, "Tick if any: sepsis, fever");
    assert_eq!((report.causes[0].reference, report.causes[0].current), (0.0, 0.5));
    assert!(report.harmless[0].label.starts_with("Printed at the east desk"), "{}", report.page().terminal());
}

#[test]
fn lost_text_is_replayed() {
    let notes = ward(800, 2);
    assert_seen(&halved(&notes, |text| text[..50].to_owned()), "cut off at 50 characters");
    assert_seen(&halved(&notes, |text| Vec::from_iter(text.split(' ').take(6)).join(" ")), "cut off at 6 words");
    assert_seen(&halved(&notes, |_| String::new()), "blank");
    assert_seen(&halved(&notes, |_| "See the scanned chart.".to_owned()), "canned");
}

#[test]
fn new_short_forms_are_spelled_out() {
    let shorten = |word: &str| match word.len() > 5 && word.is_ascii() {
        true => word[..1].to_owned() + &word[1..].replace(['a', 'e', 'i', 'o', 'u'], ""),
        false => word.to_owned(),
    };
    assert_seen(
        &halved(&ward(800, 2), |text| Vec::from_iter(text.split(' ').map(shorten)).join(" ")),
        "new short forms",
    );
}

#[test]
fn unchanged_notes_raise_no_alarm_and_their_intervals_hold_the_truth() {
    let mut covered = Vec::new();
    for seed in 2..8 {
        let current = ward(500, seed);
        let report = quick().assess(&REFERENCE, &unlabelled(&scored(&**MODEL, &current))).unwrap();
        assert!(report.outlook.verdict != Harm::Hurt && report.causes.is_empty(), "{}", report.page().terminal());
        for (metric, truth) in truth(&**MODEL, &current) {
            let figure = report.outlook.current.get(metric).unwrap();
            assert!(figure.high - figure.low < 0.25);
            covered.push((figure.low..=figure.high).contains(&truth));
        }
    }
    assert!(covered.iter().filter(|&&is| is).count() as f64 >= 0.85 * covered.len() as f64, "{covered:?}");
}

#[test]
fn unknown_words_widen_the_intervals_and_call_for_labels() {
    let notes = ward(400, 2);
    let [familiar, foreign] = [notes.clone(), halved(&notes, |text| text.chars().rev().collect())]
        .map(|current| quick().assess(&REFERENCE, &unlabelled(&scored(&**MODEL, &current))).unwrap());
    let width = |report: &ImpactReport| report.outlook.current.get(Metric::Auroc).map(|x| x.high - x.low).unwrap();
    assert!(width(&foreign) > 1.5 * width(&familiar), "{}", foreign.page().terminal());
    assert!(foreign.needs_labels && foreign.headline.starts_with("Labels are needed"), "{}", foreign.headline);
}

#[test]
fn scores_that_were_joined_to_the_wrong_notes_are_noticed() {
    let notes = scored(&**MODEL, &ward(400, 2));
    let mut scores = notes.scores().to_vec();
    scores[0].rotate_left(1);
    let current = ScoredNotes::new(notes.task().clone(), notes.corpus().clone(), scores).unwrap();
    let report = quick().assess(&REFERENCE, &current).unwrap();
    assert!(report.scores_strayed && report.needs_labels);
    assert_near(&report, &[(Metric::Auroc, 0.5)], 0.08);
}

#[test]
fn the_real_model_can_take_the_stand_ins_place_and_no_other_can() {
    let with = |model| quick().with_estimator(TextEstimator::new().with_model(model));
    let clean = ward(600, 2);
    for change in [|text: &str| format!("{text} {CHECKLIST}"), |text: &str| text[..50].to_owned()] {
        let current = halved(&clean, change);
        let notes = unlabelled(&scored(&**MODEL, &current));
        assert_near(&with(MODEL.clone()).assess(&REFERENCE, &notes).unwrap(), &truth(&**MODEL, &current), 0.07);
    }
    let other = crate::train(&halved(&clean, |_| "Nothing to add.".to_owned()));
    let error = with(other).assess(&REFERENCE, &REFERENCE).unwrap_err().to_string();
    assert!(error.contains("does not give the reference's notes the scores"), "{error}");
}
