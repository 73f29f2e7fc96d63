//! Terminal summaries and JSON.

use noteshift_core::{Novelty, Size, Verdict};
use noteshift_report::{json, terminal, trend_json, trend_terminal};
use serde_json::{Value, json};

use crate::results::{comparison, trend, word};
use crate::{AWKWARD, assert_no_commands};

#[track_caller]
fn assert_has_lines(summary: &str, expected: &[&str]) {
    let lines: Vec<String> =
        summary.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in expected {
        assert!(lines.iter().any(|own| own == line), "no {line:?} in\n{summary}");
    }
}

#[test]
fn a_comparison_shows_its_verdict_counts_sizes_and_evidence() {
    let expected = [
        "The notes shifted (p = 0.001): size 29% (24% to 34%)",
        "A = n7: 1,200 notes, including 1 copy; 2 blank rows; 200 groups",
        "content any of “fever” or “chills” 10% 40% +30 pts (+24 to +36) 0.002",
        "Each word alone: “fever” 8% → 30%; “chills” 6% → 20%",
        "Related, and counted apart: “rigors” 6% → 15%; “n7” 0% → 0.5%",
        "writing the passage “n7” (new) 10% 40% +30 pts (+24 to +36) 0.002",
        "content “a lead” 10% 40% 0.40",
        "Note n7: n7 before «FOUND» after n7",
        "Leads. Not findings: chance alone could have produced these.",
        "+1.200 n7",
    ];
    let mut comparison = comparison("fever", "n7");
    comparison.findings[1].novelty = Some(Novelty::New);
    assert_has_lines(&terminal(&comparison), &expected);
}

#[test]
fn with_no_shift_found_the_headline_says_what_could_have_been_missed() {
    let (mut comparison, mut trend) = (comparison("fever", "n7"), trend("fever", "n7"));
    (comparison.verdict, comparison.p_value, comparison.size) = (Verdict::NoShiftFound, 0.4, Size::new(0.0, 0.0, 0.12));
    (trend.verdict, trend.p_value, trend.size, trend.changes) = (comparison.verdict, 0.4, comparison.size, Vec::new());
    for summary in [terminal(&comparison), trend_terminal(&trend)] {
        assert!(summary.lines().next().unwrap().ends_with("(p = 0.40): a size of up to 12% could have been missed"));
    }
    comparison.size = Size::UNKNOWN;
    assert!(terminal(&comparison).starts_with("No shift found (p = 0.40)\n"));
}

#[test]
fn no_word_behind_a_figure_is_cut_and_related_ones_that_do_not_fit_are_counted() {
    let words: Vec<String> = (0..5).map(|number| format!("{}{number}", "encephalomyelitis ".repeat(2))).collect();
    let mut comparison = comparison(&words.join(", "), "n7");
    comparison.findings[0].parts.clear();
    comparison.findings[0].related = (0..8).map(|_| word(&"x".repeat(40), [2, 4])).collect();
    let summary = terminal(&comparison);
    assert!((0..5).all(|number| summary.contains(&format!("{number}”"))), "{summary}");
    assert_eq!(summary.matches("x” 1% → 2%").count(), 2);
    assert!(summary.contains("and 6 more"));
}

#[test]
fn a_trend_shows_what_was_read_when_it_changed_and_each_series() {
    let mut trend = trend("fever", "n7");
    let expected = [
        "The notes changed over time (p = 0.002): size 29% (24% to 34%)",
        "2020 → 2021 2019–2020 against 2021–2022 29% (24% to 34%) 0.002",
        "rose 10% → 40%: any of “fever” or “chills”",
        "content any of “fever” or “chills” ▁▁█· rose 2021 10% 40% 0.002",
    ];
    let summary = trend_terminal(&trend);
    assert_has_lines(&summary, &expected);
    let words = Vec::from_iter(summary.split_whitespace()).join(" ");
    assert!(words.contains("400 notes, drawn at random, at most 100 a year.") && words.contains("3 notes"));
    assert!(words.contains("It began after 2020, and by 2021"), "{summary}");

    trend.changes[0].pinpointed = false;
    assert_has_lines(&trend_terminal(&trend), &["about 2021 2019–2020 against 2021–2022 29% (24% to 34%) 0.002"]);
}

#[test]
fn no_text_commands_the_terminal_or_passes_for_a_heading() {
    let awkward = format!("{AWKWARD}\nNo shift found");
    let (comparison, trend) = (comparison(&awkward, &awkward), trend(&awkward, &awkward));
    for output in [terminal(&comparison), trend_terminal(&trend), json(&comparison), trend_json(&trend)] {
        assert_no_commands(&output);
        assert!(!output.contains("\nNo shift found"));
    }
}

#[test]
fn long_and_wide_text_keeps_within_100_columns() {
    for long in ["word ".repeat(90), "x".repeat(300), "発熱".repeat(100)] {
        let mut comparison = comparison(&long, &long);
        // A score's id is never cut, since it is what a reader looks up.
        comparison.scores = None;
        for summary in [terminal(&comparison), trend_terminal(&trend(&long, &long))] {
            let too_wide = summary.lines().find(|line| textwrap::core::display_width(line) > 100);
            assert_eq!(too_wide, None);
        }
    }
}

#[test]
fn json_is_versioned_and_keeps_text_exactly() {
    let parsed: Value = serde_json::from_str(&json(&comparison(AWKWARD, "n7"))).unwrap();
    assert_eq!((&parsed["schema"], &parsed["verdict"]), (&json!(1), &json!("shifted")));
    assert_eq!(parsed["findings"][0]["parts"][0]["label"], AWKWARD);
    assert_eq!((&parsed["size"]["value"], &parsed["findings"][0]["about"]), (&json!(0.29), &json!("content")));
    assert_eq!(parsed["findings"][0]["interval"], json!({"low": -0.36, "high": -0.24}));
    assert_eq!(parsed["findings"][0]["evidence"][0]["start"], 10);

    let parsed: Value = serde_json::from_str(&trend_json(&trend("fever", "n7"))).unwrap();
    assert_eq!(parsed["schema"], 1);
    assert_eq!(parsed["changes"][0]["window"], json!({"start": 0, "boundary": 2, "end": 4}));
    assert_eq!(parsed["findings"][0]["direction"], "rose");
    assert_eq!(parsed["findings"][0]["values"][3], Value::Null);
}
