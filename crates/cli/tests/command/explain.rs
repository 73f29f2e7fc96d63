//! The `explain` and `embed` programs, as a user runs them.

use std::path::Path;
use std::process::Output;

use serde_json::Value;
use tempfile::TempDir;

use crate::{fields, subcommand};

/// A folder with the demo's notes as `a.csv` and `b.csv`.
fn files() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let (a, b) = noteshift::synth::demo(0);
    for (name, corpus) in [("a.csv", a), ("b.csv", b)] {
        let rows = corpus.notes().iter().map(|note| format!("{},\"° {}\"\n", note.id(), note.text()));
        std::fs::write(folder.path().join(name), format!("ID,Text\n{}", rows.collect::<String>())).unwrap();
    }
    folder
}

fn run(program: &str, folder: &Path, arguments: &str) -> Output {
    subcommand(program).current_dir(folder).args(arguments.split(' ')).args(["--encoder", "lexical"]).output().unwrap()
}

fn explain(folder: &TempDir, arguments: &str) -> Output {
    run("explain", folder.path(), arguments)
}

fn json(output: &Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn json_has_the_documented_fields_and_offsets_into_the_users_text() {
    let folder = files();
    let result = json(&explain(&folder, "a.csv b.csv --json --score b.csv --k 3 --html report.html"));
    fields::assert_has_fields("explain", &result);
    assert_eq!(
        (&result["schema"], &result["verdict"], &result["a"]["notes"]),
        (&1.into(), &"shifted".into(), &300.into())
    );
    assert_eq!(result["representatives"]["b"].as_array().unwrap().len(), 3);
    assert_eq!((&result["scores"][0]["id"], &result["scores"][299]["id"]), (&"1-1".into(), &"1-300".into()));
    assert!(folder.path().join("report.html").exists());

    let evidence = &result["findings"][0]["evidence"][0];
    let side = noteshift::io::read(folder.path().join(format!("{}.csv", evidence["side"].as_str().unwrap()))).unwrap();
    let note = side.notes().iter().find(|note| evidence["id"] == note.id()).unwrap();
    let [start, end] = ["start", "end"].map(|field| evidence[field].as_u64().unwrap() as usize);
    assert_eq!(evidence["text"], note.text()[start..end]);
}

#[test]
fn bad_input_gets_status_2_and_a_message_that_names_the_cause() {
    let folder = files();
    std::fs::write(folder.path().join("empty.csv"), "id,text\n1,\n").unwrap();
    for (arguments, cause) in [
        ("a.csv absent.csv", "absent.csv"),
        ("a.csv b.csv --text body", "Text"),
        ("a.csv b.csv --group patient", "patient"),
        ("a.csv empty.csv", "empty.csv"),
        ("a.csv b.csv --alpha 2", "alpha"),
        ("a.csv b.csv --k 0", "`k`"),
        ("a.csv b.csv --selector best", "mean-diff"),
        ("a.csv b.csv --encoding klingon", "klingon"),
        ("a.csv b.csv --html a.csv", "is an input"),
    ] {
        let output = explain(&folder, arguments);
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(output.stdout.is_empty() && String::from_utf8_lossy(&output.stderr).contains(cause), "{arguments}");
    }
}

#[test]
fn no_note_id_or_name_sends_a_command_to_the_terminal() {
    const COMMANDS: &str = "\u{1b}[2J\u{9b}\u{202e}";
    let folder = files();
    let notes = std::fs::read_to_string(folder.path().join("b.csv")).unwrap();
    let notes = notes.replace("\n1-", &format!("\n{COMMANDS}")).replace("sepsis", &format!("{COMMANDS} sepsis"));
    std::fs::write(folder.path().join(format!("{COMMANDS}.csv")), notes).unwrap();
    for (flags, status) in [("--score b.csv", 0), ("--json", 0), (&format!("--group {COMMANDS}"), 2)] {
        let output = explain(&folder, &format!("a.csv {COMMANDS}.csv {flags}"));
        assert_eq!(output.status.code(), Some(status));
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!shown.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{shown:?}");
    }
}

#[test]
fn a_server_that_refuses_does_not_cost_the_result() {
    use std::io::{Read, Write};
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut connection in server.incoming().flatten() {
            connection.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n").unwrap();
            let _ = connection.read_to_end(&mut Vec::new());
        }
    });
    let output = explain(&files(), &format!("--demo --json --llm-url http://{address}/v1"));
    assert_eq!(json(&output)["verdict"], "shifted");
    assert!(String::from_utf8_lossy(&output.stderr).contains("404"));
}

#[test]
fn embed_writes_a_row_for_each_note_in_order() {
    let folder = files();
    assert!(run("embed", folder.path(), "a.csv --out a.parquet").status.success());
    let written = noteshift::io::Reader::new().with_text_column("id").read(folder.path().join("a.parquet")).unwrap();
    assert_eq!(written.texts(), (1..=300).map(|row| format!("0-{row}")).collect::<Vec<_>>());
}
