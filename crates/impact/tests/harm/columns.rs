//! Models of several labels, and scores and labels that are not as they should be.

use noteshift::impact::{ImpactReport, Metric, ScoreColumns};
use noteshift::{Corpus, Note, TaskKind};
use rand::RngExt;

use crate::{assert_near, quick, rng, value};

const CLASSES: [&str; 3] = ["flu", "gout", "heart failure"];

/// Each class is drawn with the chance that its score gives, and `sharpness` says how sure the scores are.
fn notes(count: usize, sharpness: i32, seed: u64) -> Corpus {
    let mut rng = rng(seed);
    let note = |row: usize| {
        let odds = [(); 3].map(|()| rng.random::<f64>().powi(sharpness));
        let chances = odds.map(|x| x / odds.iter().sum::<f64>());
        let luck: f64 = rng.random();
        let class = usize::from(luck > chances[0]) + usize::from(luck > chances[0] + chances[1]);
        let note = Note::new(row.to_string(), format!("Seen in bed {row}.")).with_attribute("class", CLASSES[class]);
        CLASSES.iter().zip(chances).fold(note, |note, (name, chance)| {
            note.with_attribute(format!("p_{name}"), chance.to_string())
                .with_attribute(format!("points_{name}"), (100.0 * chance.sqrt() - 20.0).to_string())
                .with_attribute(*name, u8::from(*name == CLASSES[class]).to_string())
        })
    };
    (0..count).map(note).collect()
}

fn with(corpus: &Corpus, column: &str, cell: impl Fn(usize) -> Option<&'static str>) -> Corpus {
    let note = |(row, note): (usize, &Note)| {
        cell(row).into_iter().fold(note.clone(), |note, x| note.with_attribute(column, x))
    };
    corpus.notes().iter().enumerate().map(note).collect()
}

fn assess(
    scores: &[&str],
    labels: &[&str],
    thresholds: &[f64],
    [a, b]: [&Corpus; 2],
) -> noteshift::Result<ImpactReport> {
    let (reference, current) = ScoreColumns::new(scores, labels)?.read(a, b)?;
    quick().with_thresholds(thresholds.iter().copied()).assess(&reference, &current)
}

#[test]
fn several_classes_or_labels_are_estimated() {
    let (reference, current, scores) =
        (notes(1500, 4, 0), notes(1500, 1, 1), ["p_gout", "flu=p_flu", "p_heart failure"]);
    let hidden = ["class"].iter().chain(&CLASSES).fold(current.clone(), |notes, name| with(&notes, name, |_| Some("")));
    for (labels, kind) in
        [(&["class"][..], TaskKind::MultiClass), (&["gout", "flu", "heart failure"], TaskKind::MultiLabel)]
    {
        let [measured, estimated] = [&current, &hidden].map(|b| assess(&scores, labels, &[], [&reference, b]).unwrap());
        assert_eq!((estimated.task.kind(), estimated.outlook.labels.len()), (kind, 3));
        assert_near(
            &estimated,
            &Metric::OF_MERIT.map(|metric| (metric, value(&measured.outlook.current, metric))),
            0.05,
        );
        assert!(estimated.headline.starts_with("The model is hurt: mean"), "{}", estimated.headline);
    }
}

#[test]
fn scores_that_are_not_probabilities_are_used_by_their_order() {
    let (reference, current) = (notes(1500, 4, 0), with(&notes(1500, 1, 1), "flu", |_| Some("")));
    let probabilities = assess(&["p_flu"], &["flu"], &[0.25], [&reference, &current]).unwrap();
    let points = assess(&["points_flu"], &["flu"], &[30.0], [&reference, &current]).unwrap();
    assert_near(&points, &Metric::OF_MERIT.map(|metric| (metric, value(&probabilities.outlook.current, metric))), 0.03);
    assert_eq!(points.outlook.current.get(Metric::CalibrationError), None);
    assert!(!points.page().html().contains("NaN"));
}

#[test]
fn missing_scores_are_counted_and_odd_input_is_survived() {
    let good = notes(200, 4, 0);
    let report =
        assess(&["p_flu"], &["flu"], &[], [&good, &with(&good, "p_flu", |row| (row < 7).then_some("NULL"))]).unwrap();
    assert_eq!((report.current_notes.notes, report.current_notes.skipped), (193, 7));
    assert!(report.warnings[0].contains("7 notes with no score"));

    let stuck = with(&with(&good, "p_flu", |_| Some("0")), "flu", |_| Some(""));
    for current in [stuck.with_notes(stuck.notes()[..1].to_vec()), stuck, with(&good, "flu", |_| Some("0"))] {
        let report = assess(&["p_flu"], &["flu"], &[], [&good, &current]).unwrap();
        assert!(!report.page().html().contains("NaN"), "{}", report.page().terminal());
    }
}

#[test]
fn unusable_input_is_refused_by_its_cause() {
    let good = notes(200, 4, 0);
    let refusal = |scores: &[&str], label: &str, thresholds: &[f64], sides: [&Corpus; 2]| {
        assess(scores, &[label], thresholds, sides).unwrap_err().to_string()
    };
    let now = |current: Corpus| refusal(&["p_flu"], "flu", &[], [&good, &current]);
    let rare = with(&good, "flu", |row| Some(if row < 4 { "1" } else { "0" }));
    for (error, cause) in [
        (now(with(&good, "p_flu", |row| (row == 2).then_some("secret"))), "record 3: the score in `p_flu`"),
        (now(with(&good, "p_flu", |row| (row > 20).then_some(""))), "scores for 21 of its 200"),
        (now(with(&good, "p_flu", |_| Some("55"))), "on one scale"),
        (now(with(&good, "flu", |row| Some(if row < 30 { "1" } else { "" }))), "all of them are positive"),
        (refusal(&["p_flu"], "flu", &[], [&rare, &good]), "4 have `flu`"),
        (refusal(&["points_flu"], "flu", &[], [&good, &good]), "must be given"),
        (refusal(&["p_flu"], "flu", &[50.0], [&good, &good]), "from 0 to 1"),
        (refusal(&["p_flu", "p_gout"], "flu", &[], [&good, &good]), "is binary"),
        (refusal(&["p_flu", "class"], "class", &[], [&good, &good]), "CLASS=class"),
    ] {
        assert!(error.contains(cause) && !error.contains("secret"), "{error}");
    }
}
