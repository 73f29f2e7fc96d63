//! A reference that is kept without its notes.

use noteshift::impact::{Harm, Metric, ScoreBaseline, ScoreEstimator, ScoredNotes};
use noteshift::{Note, Task};

use crate::{MODEL, REFERENCE, quick, scored, unlabelled, value, ward};

const FIXTURE: &str = include_str!("fixtures/baseline-v1.json");

#[test]
fn a_saved_baseline_estimates_as_its_notes_would() {
    let saved = serde_json::to_string(&ScoreBaseline::new(&REFERENCE, &[], 0).unwrap()).unwrap();
    assert!(saved.len() < 4000 && !saved.contains("sepsis"), "{saved}");
    let current = unlabelled(&scored(&**MODEL, &ward(300, 2)));
    let outlook = serde_json::from_str::<ScoreBaseline>(&saved).unwrap().estimate(&current, 0).unwrap();
    let expected = quick().with_estimator(ScoreEstimator).assess(&REFERENCE, &current).unwrap().outlook;
    for metric in Metric::OF_MERIT {
        assert!((value(&outlook.current, metric) - value(&expected.current, metric)).abs() < 1e-9);
    }
}

#[test]
fn version_1_opens_and_a_newer_or_damaged_one_does_not() {
    // The fixture's scores were calibrated. Where all are 0.6, every note raises an alert, and 60% of them are right.
    let notes = (0..500).map(|row| Note::new(row.to_string(), "")).collect();
    let current = ScoredNotes::new(Task::binary("flu"), notes, vec![vec![0.6; 500]]).unwrap();
    let outlook = serde_json::from_str::<ScoreBaseline>(FIXTURE).unwrap().estimate(&current, 0).unwrap();
    assert_eq!(outlook.verdict, Harm::Hurt);
    assert!((value(&outlook.current, Metric::Precision) - 0.6).abs() < 0.05);

    for (from, to, problem) in
        [("\"version\":1", "\"version\":2", "version 2"), ("\"labels\":[0]", "\"labels\":[4]", "damaged")]
    {
        let error = serde_json::from_str::<ScoreBaseline>(&FIXTURE.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(problem), "{error}");
    }
}
