//! Runs the trend program as a user would.

use std::path::{Path, PathBuf};
use std::process::Output;

use serde_json::Value;

use crate::{fields, subcommand};

fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// 60 notes on each of two dates. The later ones mention a rash.
fn run(folder: &Path, dates: [&str; 2], flags: &[&str]) -> Output {
    let row = |number: usize| {
        let (date, word) = (dates[number / 60], ["cough", "rash"][number / 60]);
        format!("MRN{number};{date};Bed {number} has a {word}.\r\n")
    };
    let file = folder.join("notes.csv");
    std::fs::write(&file, format!("\u{feff}ID; Seen ;Text\r\n{}", (0..120).map(row).collect::<String>())).unwrap();
    let mut command = subcommand("trend");
    command.current_dir(folder).args(["notes.csv", "--encoder", "lexical"]).args(flags).output().unwrap()
}

#[test]
fn prints_json_and_writes_a_report_for_sharing() {
    let folder = folder("trend-report");
    std::fs::write(folder.join("r.html"), "").unwrap();
    let flags = [
        "--date",
        "seen",
        "--by",
        "month",
        "--day-first",
        "--per-period",
        "50",
        "--json",
        "--html",
        "r.html",
        "--share",
    ];
    let output = run(&folder, ["01.02.2019", "01.03.2019"], &flags);
    assert!(output.status.success(), "{output:?}");

    let trend: Value = serde_json::from_slice(&output.stdout).unwrap();
    fields::assert_has_fields("trend", &trend);
    assert_eq!(trend["verdict"], "shifted");
    assert_eq!(trend["periods"][1], serde_json::json!({"name": "2019-03", "notes": 60, "sampled": 50, "skipped": 0}));
    let report = std::fs::read_to_string(folder.join("r.html")).unwrap();
    assert!(report.contains("2019-02 → 2019-03") && !report.contains("MRN"));
}

#[test]
fn bad_input_gets_status_2_and_names_the_flag_that_helps() {
    let folder = folder("trend-errors");
    let cases: [([&str; 2], &[&str], &str); 6] = [
        (["2019", "2020"], &[], "--date names"),
        (["01/02/2019", "01/03/2019"], &["--date", "seen"], "--day-first or --month-first"),
        (["before", "later"], &["--date", "seen"], "--by label"),
        (["2019", "2020"], &["--date", "seen", "--by", "month"], "--by sets"),
        (["2019", "2020"], &["--date", "seen", "--per-period", "0"], "--per-period"),
        (["2019", "2020"], &["--date", "seen", "--html", "notes.csv"], "is an input"),
    ];
    for (dates, flags, expected) in cases {
        let output = run(&folder, dates, flags);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains(expected), "{output:?}");
    }
}
