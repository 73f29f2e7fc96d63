//! Rules as data.

use noteshift_core::Texts;
use noteshift_find::{default_finders, load_rule};
use serde_json::{Value, json};

use crate::{pool, search, ward};

#[test]
fn every_candidate_reads_new_notes_the_same_once_saved_and_loaded() {
    let varied = |row: usize, text: &str| {
        let (day, answer) = (1 + row % 9, ["Yes", "No"][row % 2]);
        let extras = [
            format!("\n\nPLAN:\nPain {day}/10, BP 1{day}0/8{day}, weight 7{day} kg. No fever."),
            format!(
                "\nSmoker: {answer}\nSeen by [**Name {row}**] on 3/{day}/2019 and 4/1/2019 & again {day} days later."
            ),
            " Fever. The family has been told of the plan by telephone.".to_owned(),
        ];
        format!("{text}{}", extras[row % 3])
    };
    let (a, b, new) = (ward(60, 1, varied), ward(60, 2, varied), ward(12, 3, varied));
    let (pool, new) = (pool(&a, &b), Texts::new(new.texts()));
    let mut types = std::collections::BTreeSet::new();
    for finder in default_finders().iter().filter(|finder| finder.name() != "themes") {
        for candidate in finder.propose(pool.texts(), pool.embeddings()).unwrap() {
            let (own, saved) = (candidate.property(), candidate.property().rule().unwrap().json().to_string());
            let saved: Value = serde_json::from_str(&saved).unwrap();
            let loaded = load_rule(&saved).unwrap();
            assert_eq!(
                (loaded.kind(), loaded.label(), loaded.definition()),
                (own.kind(), own.label(), own.definition())
            );
            assert!((0..12).all(|row| loaded.read(&new, row) == own.read(&new, row)), "{saved}");
            types.insert(saved["type"].as_str().unwrap().to_owned());
        }
    }
    assert_eq!(types.len(), 10, "{types:?}");
}

#[test]
fn a_findings_rule_gives_its_figures() {
    let (a, b) = noteshift_synth::demo(0);
    for finding in search(&a, &b).list() {
        let rule = load_rule(finding.rule.as_ref().unwrap().json()).unwrap();
        for (side, figure) in [(&a, finding.value_a), (&b, finding.value_b)] {
            let texts = Texts::new(side.texts());
            let values: Vec<f64> = (0..side.len()).filter_map(|row| rule.read(&texts, row).value).collect();
            assert!((values.iter().sum::<f64>() / values.len() as f64 - figure).abs() < 1e-9, "{}", finding.label);
        }
    }
}

#[test]
fn rules_of_version_1_still_read_their_notes() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("fixtures/rules-v1.json")).unwrap();
    for case in &cases {
        let rule = load_rule(&case["rule"]).unwrap();
        for reading in case["readings"].as_array().unwrap() {
            let texts = Texts::new(vec![reading[0].as_str().unwrap()]);
            assert_eq!(rule.read(&texts, 0).value, reading[1].as_f64(), "{reading}");
        }
    }
}

#[test]
fn a_rule_that_cannot_be_read_is_refused_without_its_words() {
    let cases = [
        (json!({"version": 2, "type": "term", "label": "zebra", "words": ["zebra"]}), "version 2"),
        (json!({"type": "term", "label": "zebra", "words": ["zebra"]}), "no `version`"),
        (json!({"version": 1, "type": "zebra", "label": "zebra"}), "unknown `type`"),
        (json!({"version": 1, "type": "passage", "label": "zebra", "words": []}), "lacks"),
    ];
    for (rule, cause) in cases {
        let message = load_rule(&rule).err().unwrap().to_string();
        assert!(message.contains(cause) && !message.contains("zebra"), "{message}");
    }
}
