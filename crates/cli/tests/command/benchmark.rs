//! The `benchmark` and `custom-method` programs, as a user runs them.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Output;

use serde_json::Value;
use tempfile::TempDir;

use crate::{fields, subcommand};

/// A folder with `notes.csv`, saved as a spreadsheet would. Every tenth age is missing.
fn folder() -> TempDir {
    let mut csv = "\u{feff}Text;Septic;Age;Tags\r\n".to_owned();
    let notes =
        noteshift::synth::Ward::new().with_share(noteshift::synth::Condition::Sepsis, 0.45).unwrap().notes(2000, 0);
    for (row, note) in notes.notes().iter().enumerate() {
        let [condition, age] = ["condition", "age"].map(|name| note.attribute(name).unwrap());
        let (septic, age) = (if condition == "sepsis" { "Yes" } else { "No" }, if row % 10 == 0 { "" } else { age });
        write!(csv, "\"{}\";{septic};{age};\"ward;{condition}\"\r\n", note.text()).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.csv"), csv).unwrap();
    folder
}

fn run(folder: &Path, flags: &str) -> (Output, String) {
    let mut command = subcommand("benchmark");
    let output = command
        .current_dir(folder)
        .args(["notes.csv", "--encoder", "lexical"])
        .args(flags.split(' '))
        .output()
        .unwrap();
    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
    (output, messages)
}

fn json(folder: &Path, flags: &str) -> Value {
    let (output, messages) = run(folder, flags);
    assert!(output.status.success(), "{messages}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn features_and_methods_are_all_that_it_needs() {
    let results =
        json(folder().path(), "--feature septic --feature age --method mean-diff --method random --trials 1 --json");
    fields::assert_has_fields("benchmark", &results);
    let cells = results["cells"].as_array().unwrap();
    assert_eq!(cells.len(), (3 + 4) * 2);
    assert!(cells.iter().all(|cell| cell["accuracy"].is_f64() && cell["accuracy_se"].is_f64()));
    assert_eq!(["feature", "shift", "method"].map(|field| &cells[0][field]), ["septic", "0.9 v 0.1", "mean-diff"]);
    assert!(cells[0]["accuracy"].as_f64().unwrap() > 0.9);
    assert_eq!(
        (results["shifts"][3]["missing"].as_u64(), results["settings"]["judge"].as_str()),
        (Some(200), Some("offline"))
    );
}

#[test]
fn it_writes_a_report_and_resumes() {
    let folder = folder();
    let flags =
        "--feature tags~sepsis --shift 0.6v0.4 --beside age T=3 --size 50 --method oracle findings --out run --json";
    json(folder.path(), &format!("{flags} --trials 1"));
    let (output, messages) = run(folder.path(), &format!("{flags} --trials 2"));
    assert!(messages.contains("Trials to run: 2; already done: 2; LLM calls: 0"), "{messages}");
    assert_eq!(fs::read(folder.path().join("run/results.json")).unwrap(), output.stdout);
    assert!(fs::read_to_string(folder.path().join("run/results.csv")).unwrap().contains("0.6 v 0.4, and T = 3 in age"));
}

#[test]
fn fewer_notes_are_held_out_of_a_scarce_stratum_unless_the_user_chose() {
    let folder = folder();
    let septic = fs::read_to_string(folder.path().join("notes.csv")).unwrap().matches(";Yes;").count();
    // The first shift leaves 60 septic notes to spare, and the second over 100.
    let flags = format!("--feature septic --size {} --shift 1v0 0.9v0 --method random --trials 1 --json", septic - 60);
    let results = json(folder.path(), &flags);
    assert_eq!([0, 1].map(|shift| &results["shifts"][shift]["held_out"]), [100, 200]);
    assert_eq!(run(folder.path(), &format!("{flags} --held-out 200")).0.status.code(), Some(2));
}

#[test]
fn bad_input_is_status_2_with_its_cause() {
    let folder = folder();
    for (flags, cause) in [
        ("--feature tags~stroke", "needs 510 distinct notes with `tags~stroke`, and there are"),
        ("--feature died", "no column `died`; its columns are"),
        ("--feature tags", "`tags=VALUE`"),
        ("--feature age --shift 0.9v0.1", "suits no feature"),
        ("--feature age --held-out 0", "held_out"),
        ("--feature age --describe sex words", "--describe names `sex`"),
        ("--feature age --method best", "mean-diff"),
    ] {
        let (output, messages) = run(folder.path(), flags);
        assert!(output.status.code() == Some(2) && output.stdout.is_empty() && messages.contains(cause), "{messages}");
    }
}

#[test]
fn a_dry_run_states_the_llm_calls_and_makes_none() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", server.local_addr().unwrap());
    let flags = format!("--feature septic --method probe oracle --trials 2 --dry-run --llm-timeout 1 --llm-url {url}");
    let (output, messages) = run(folder().path(), &flags);
    assert!(output.status.success() && messages.contains("LLM calls: 30"), "{messages}");
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err());
}
