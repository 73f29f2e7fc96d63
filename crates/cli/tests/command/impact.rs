//! Runs the impact program as a user would.

use std::path::{Path, PathBuf};
use std::process::Output;

use serde_json::Value;

use crate::{fields, subcommand};

/// The model scores a rash high. Half of the current notes have a footer that says "rash", and it falls for that.
fn files(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    let row = |number: usize, has_footer: bool| {
        let (has_rash, side) = (number.is_multiple_of(5), ["arm", "leg", "chest"][number % 3]);
        let footer = if has_footer { " Tick if any: rash or hives." } else { "" };
        let score = if has_rash || has_footer { 0.9 } else { 0.1 } - (number % 7) as f64 / 100.0;
        format!(
            "MRN{number},Bed {number} has a {} on the {side}.{footer},{score}",
            ["cough", "rash"][usize::from(has_rash)]
        )
    };
    let reference: String = (0..300).map(|number| format!("{},{}\n", row(number, false), truth(number))).collect();
    let current: String = (300..600).map(|number| row(number, number % 2 == 0) + "\n").collect();
    std::fs::write(folder.join("a.csv"), format!("id,text,risk,allergy\n{reference}")).unwrap();
    std::fs::write(folder.join("b.csv"), format!("id,text,risk\n{current}")).unwrap();
    folder
}

fn truth(number: usize) -> bool {
    number.is_multiple_of(5) != number.is_multiple_of(31)
}

fn run(folder: &Path, flags: &[&str]) -> Output {
    let mut command = subcommand("impact");
    command.current_dir(folder).args(["a.csv", "b.csv", "--prediction", "risk", "--label", "allergy"]);
    command.args(["--encoder", "lexical", "--resamples", "100"]).args(flags).output().unwrap()
}

fn json(output: &Output) -> Value {
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn estimates_asks_for_labels_and_takes_them_in() {
    let folder = files("impact-labels");
    let ask = ["--json", "--to-label", "30", "--labels-out", "sheet.csv", "--html", "r.html"];
    let report = json(&run(&folder, &ask));
    fields::assert_has_fields("impact", &report);
    // By the labels that the current file lacks, a third of the 180 alerts are right.
    let precision = (300..600).filter(|&x| truth(x) && (x % 2 == 0 || x % 5 == 0)).count() as f64 / 180.0;
    assert!((report["current"]["precision"]["value"].as_f64().unwrap() - precision).abs() < 0.05, "{report}");
    assert_eq!(report["causes"][0]["label"], "Tick if any: rash or hives");
    assert_eq!((&report["verdict"], &report["alerts"]["value"]), (&"hurt".into(), &180.0.into()));
    let page = std::fs::read_to_string(folder.join("r.html")).unwrap();
    assert!(page.matches("<svg").count() >= 2 && !page.contains("MRN"));

    let sheet = std::fs::read_to_string(folder.join("sheet.csv")).unwrap();
    let fill = |(row, line): (usize, &str)| match row {
        1..=25 => line.replacen(",,", &format!(",{},", truth(line[3..6].parse().unwrap())), 1) + "\r\n",
        _ => format!("{line}\r\n"),
    };
    let filled = format!("\u{feff}{}", sheet.lines().enumerate().map(fill).collect::<String>());
    std::fs::write(folder.join("sheet.csv"), &filled).unwrap();
    let report = json(&run(&folder, &["--json", "--labels", "sheet.csv", "--no-findings"]));
    assert_eq!(report["basis"], "corrected");
    assert_eq!(report["sheet"], serde_json::json!({"filled": 25, "unfilled": 5}));

    assert_eq!(run(&folder, &ask).status.code(), Some(2));
    assert_eq!(std::fs::read_to_string(folder.join("sheet.csv")).unwrap(), filled);
}

#[test]
fn refuses_to_write_over_an_input() {
    let folder = files("impact-outputs");
    for flags in [&["--html", "a.csv"][..], &["--to-label", "5", "--labels-out", "b.csv"]] {
        let output = run(&folder, flags);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("is an input"), "{output:?}");
    }
}

#[test]
fn the_demo_leads_with_the_harm_and_states_the_limit_once() {
    let output = subcommand("impact").args(["--demo", "--encoder", "lexical"]).env("COLUMNS", "500").output().unwrap();
    let summary = String::from_utf8(output.stdout).unwrap();
    assert!(summary.contains("The model is hurt: precision") && summary.contains("Harmless changes"), "{summary}");
    assert_eq!(summary.matches("what the label means").count(), 1);
}
