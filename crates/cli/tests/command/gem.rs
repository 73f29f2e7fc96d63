//! Runs the `gem` program.

use std::fs;
use std::path::Path;
use std::process::Output;

use noteshift::Silent;
use noteshift::synth::Hospital;
use serde_json::{Value, json};

use crate::{fields, subcommand};

const TABLE: &str = "F329    29620 10000\r\nF329    311   10000\r\nI420    4254  10000\r\nR402142 NoDx  11000\r\n\
    R6521   78552 10111\r\nR6521   99592 10112\r\n";

fn gem(folder: &Path, arguments: &str) -> Output {
    subcommand("gem").current_dir(folder).args(arguments.split(' ')).output().unwrap()
}

fn json(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn refusal(output: Output) -> String {
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn stats_and_map_answer_in_json() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("2018_I10gem.txt"), TABLE).unwrap();
    let stats = json(gem(folder.path(), "stats 2018_I10gem.txt --json"));
    fields::assert_has_fields("gem-stats", &stats);
    assert_eq!(
        (&stats["sources"], &stats["types"]["no_map"], &stats["types"]["mixed"]),
        (&json!(4), &json!(1), &json!(0))
    );

    let found = json(gem(folder.path(), "map 2018_I10gem.txt f32.9 R6521 R402142 I42 U071 NOT-A-CODE --json"));
    fields::assert_has_fields("gem-map", &found);
    let fields = |row: &Value| json!([row["code"], row["type"], row["options"], row["standing"]]);
    let expected = [
        json!(["F329", "approximate_alternatives", [["29620"], ["311"]], "listed"]),
        json!(["R6521", "combination", [["78552", "99592"]], "listed"]),
        json!(["R402142", "no_map", [], "listed"]),
        json!(["I42", "unknown", [], "category"]),
        json!(["U071", "unknown", [], "absent"]),
        json!(["NOT-A-CODE", "unknown", [], "absent"]),
    ];
    assert_eq!(found.as_array().unwrap().iter().map(fields).collect::<Vec<_>>(), expected);
}

#[test]
fn a_renamed_file_needs_the_right_table() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("table.txt"), TABLE).unwrap();
    assert!(refusal(gem(folder.path(), "stats table.txt")).contains("--table"));
    assert!(refusal(gem(folder.path(), "stats table.txt --table diagnoses-9-to-10")).contains("table.txt, line 1"));
    assert!(refusal(gem(folder.path(), "stats missing.txt")).contains("cannot read missing.txt"));
    assert_eq!(json(gem(folder.path(), "stats table.txt --table diagnoses-10-to-9 --json"))["sources"], 4);
}

#[test]
fn study_and_apply_run_on_a_database() {
    let folder = tempfile::tempdir().unwrap();
    Hospital::new().with_admissions(100, 300).unwrap().with_notes(false).write(&folder, &Silent).unwrap();
    let study = json(gem(folder.path(), "study gems mimic-iv --train mimic-iii --json --html report.html"));
    fields::assert_has_fields("gem-study", &study);
    assert_eq!((&study["synthetic"], &study["policies"][3]["policy"]), (&json!(true), &json!("most-frequent")));
    assert!(fs::read_to_string(folder.path().join("report.html")).unwrap().contains("<svg"));

    assert!(gem(folder.path(), "apply gems mimic-iv --policy drop-admission --out codes.csv").status.success());
    assert!(fs::read_to_string(folder.path().join("codes.csv")).unwrap().contains(",F329,,ambiguous,listed,,1\n"));
    assert!(refusal(gem(folder.path(), "apply gems mimic-iii --to 10 --out codes.csv")).contains("--train"));
    assert!(
        refusal(gem(folder.path(), "apply gems mimic-iv --out mimic-iv/hosp/admissions.csv")).contains("is an input")
    );
}
