//! Terminal summaries and JSON.

use noteshift_report::{json, terminal, trend_json, trend_terminal};
use serde_json::{Value, json};

use crate::results::{comparison, trend};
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
        "The notes shifted (p = 0.001)",
        "A = n7: 1,200 notes, 2 skipped as blank, 1 duplicate counted once",
        "theme fever 10% 40% −30 pts (−36 to −24) 0.002",
        "note n7: n7 before «FOUND» after n7",
        "Leads. Not confirmed: chance alone could have produced these.",
        "+1.200 n7",
    ];
    assert_has_lines(&terminal(&comparison("fever", "n7")), &expected);
}

#[test]
fn a_trend_shows_what_was_read_when_it_changed_and_each_series() {
    let mut trend = trend("fever", "n7");
    let expected = [
        "The notes changed over time (p = 0.002)",
        "2020 → 2021 2019–2020 against 2021–2022 0.70 0.002",
        "rose 10% → 40%: fever",
        "theme fever ▁▁█· rose 2021 10% 40% 0.002",
    ];
    let summary = trend_terminal(&trend);
    assert_has_lines(&summary, &expected);
    assert!(summary.contains("Read 400 notes, drawn at random, at most 100 a year.") && summary.contains("3 notes"));

    trend.changes[0].pinpointed = false;
    assert_has_lines(&trend_terminal(&trend), &["about 2021 2019–2020 against 2021–2022 0.70 0.002"]);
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
    assert_eq!(parsed["findings"][0]["label"], AWKWARD);
    assert_eq!(parsed["findings"][0]["evidence"][0]["start"], 10);

    let parsed: Value = serde_json::from_str(&trend_json(&trend("fever", "n7"))).unwrap();
    assert_eq!(parsed["schema"], 1);
    assert_eq!(parsed["changes"][0]["window"], json!({"start": 0, "boundary": 2, "end": 4}));
    assert_eq!(parsed["findings"][0]["direction"], "rose");
    assert_eq!(parsed["findings"][0]["values"][3], Value::Null);
}
