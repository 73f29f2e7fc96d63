//! The `outcome` program, run as a user would.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Output;

use noteshift::Silent;
use noteshift::synth::{Hospital, Ward};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{fields, subcommand};

/// Holds train.csv and test.csv. Three notes of each have no `sepsis` label, and the last test note is blank.
fn files() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (file, seed, last) in [("train.csv", 0, ""), ("test.csv", 1, "blank,,,,,\n")] {
        let mut csv = "ID,Text,sepsis,condition,codes,age\n".to_owned();
        for (row, note) in Ward::new().notes(200, seed).notes().iter().enumerate() {
            let (id, text, condition) = (note.id(), note.text(), note.attribute("condition").unwrap());
            let sepsis = if row < 3 { "" } else { ["no", "Yes"][usize::from(condition == "sepsis")] };
            let gout = if text.contains("gout") { ";gout" } else { "" };
            csv +=
                &format!("{id},\"{text}\",{sepsis},{condition},{condition}{gout},{}\n", note.attribute("age").unwrap());
        }
        fs::write(folder.path().join(file), csv + last).unwrap();
    }
    folder
}

fn run(folder: impl AsRef<Path>, arguments: &str) -> (Option<i32>, String, String) {
    let Output { status, stdout, stderr } =
        subcommand("outcome").current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

/// Standard output and standard error.
#[track_caller]
fn succeed(folder: impl AsRef<Path>, arguments: &str) -> (String, String) {
    let (status, printed, told) = run(folder, arguments);
    assert_eq!(status, Some(0), "{told}");
    (printed, told)
}

#[track_caller]
fn json(folder: impl AsRef<Path>, arguments: &str) -> Value {
    serde_json::from_str(&succeed(folder, arguments).0).unwrap()
}

#[track_caller]
fn assert_refused(folder: &TempDir, arguments: &str, message: &str) {
    let (status, printed, told) = run(folder, arguments);
    assert!(status == Some(2) && told.contains(message) && printed.is_empty(), "{told}");
    assert!(!told.contains("year-old"), "{told}");
}

#[test]
fn every_form_of_label_trains_and_predicts_in_the_files_order() {
    let (folder, notes) = (files(), Ward::new().notes(200, 1));
    for (label, said) in [("sepsis", "3 with no label"), ("condition", "multi-class"), ("codes", "multi-label")] {
        let (_, told) =
            succeed(&folder, &format!("train train.csv --label {label} --kind probe --encoder lexical --out model"));
        assert!(told.contains(said), "{told}");
        let rows = json(&folder, "predict model test.csv --json");
        assert_eq!((rows.as_array().unwrap().len(), &rows[200]["id"]), (201, &"blank".into()));
        for (row, note) in rows.as_array().unwrap().iter().zip(notes.notes()) {
            assert_eq!(row["id"], note.id());
            assert_eq!(row["scores"]["sepsis"].as_f64().unwrap() > 0.5, note.attribute("condition") == Some("sepsis"));
        }
        let report = json(&folder, "score model test.csv --json");
        assert!(report["models"][0]["splits"][0]["metrics"]["auroc"]["value"].as_f64().unwrap() > 0.99);
    }
    assert!(succeed(&folder, "predict model test.csv").0.contains("likeliest labels"));
    succeed(&folder, "predict model test.csv --out scores.csv");
    assert_eq!(fs::read_to_string(folder.path().join("scores.csv")).unwrap().lines().count(), 202);
}

#[cfg(feature = "torch")]
#[test]
fn every_kind_trains_on_a_bert_folder_and_loads_from_elsewhere() {
    let folder = files();
    let bert = Path::new(env!("CARGO_MANIFEST_DIR")).join("../torch/tests/fixtures/sentence");
    std::os::unix::fs::symlink(bert, folder.path().join("bert")).unwrap();
    for (kind, flags) in [("probe", "--penalty 1"), ("finetune", "--epochs 1"), ("proto", "--epochs 1 --search 1")] {
        let encoder = "--encoder bert --max-tokens 24 --no-cache";
        succeed(&folder, &format!("train train.csv --label sepsis --kind {kind} {encoder} {flags} --out {kind}"));
        let rows = json(folder.path().join(kind), "predict . ../test.csv --json --no-cache");
        let score = |row: usize| rows[row]["scores"]["sepsis"].as_f64().unwrap();
        assert!((0..201).all(|row| (0.0..=1.0).contains(&score(row))) && (1..200).any(|row| score(row) != score(0)));
    }
    assert_eq!(json(&folder, "prototypes proto --json")["prototypes"][0]["label"], "sepsis");
    fields::assert_has_fields("outcome-prototypes", &json(&folder, "prototypes proto --json"));
    assert_refused(&folder, "prototypes finetune", "the only kind that has prototypes");
    assert_refused(&folder, "predict probe test.csv --encoder lexical --no-cache", "trained with another encoder");
}

/// The URL of an embedding server whose one number says whether a text has "sepsis".
fn serve_embeddings() -> String {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", server.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut connection in server.incoming().flatten() {
            let mut request = BufReader::new(&connection);
            request.by_ref().lines().map_while(Result::ok).find(String::is_empty);
            let body: Value = serde_json::Deserializer::from_reader(request).into_iter().next().unwrap().unwrap();
            let entry = |(index, text): (usize, &Value)| json!({"index": index, "embedding": [u8::from(text.to_string().contains("sepsis")), 1]});
            let data = Value::from_iter(body["input"].as_array().unwrap().iter().enumerate().map(entry));
            write!(connection, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{}", json!({"data": data})).unwrap();
        }
    });
    url
}

#[test]
fn a_probe_on_an_embedding_server_predicts_when_given_that_server() {
    let (folder, server) = (files(), format!("--embed-url {} --embed-model m --no-cache", serve_embeddings()));
    succeed(&folder, &format!("train train.csv --label sepsis --kind probe --out model {server}"));
    let rows = json(&folder, &format!("predict model test.csv --json {server}"));
    fields::assert_has_fields("outcome-predict", &rows);
    assert_refused(&folder, "predict model test.csv --no-cache", "--embed-url");
}

#[test]
fn bad_input_gets_status_2_and_its_cause() {
    let folder = files();
    fs::write(folder.path().join("one.csv"), "text,died\na,0\nb,0\nc,0\n").unwrap();
    for (arguments, message) in [
        ("train.csv --label died", "condition"),
        ("one.csv --label died", "one class only"),
        ("train.csv --label age", "an id, a quantity"),
        ("train.csv --label text", "too long for a label"),
        ("train.csv --label condition --label-kind binary", "record 1"),
        ("train.csv --label sepsis --epochs 2", "finetune or proto"),
        ("train.csv --label sepsis --kind proto", if cfg!(feature = "torch") { "lexical" } else { "torch" }),
        ("train.csv --label sepsis --penalty NaN", "penalty"),
    ] {
        assert_refused(&folder, &format!("train {arguments} --encoder lexical --out model"), message);
    }
    assert!(!folder.path().join("model").exists());
    assert_refused(&folder, "train train.csv --label sepsis --encoder lexical --out test.csv", "cannot save the model");
    assert_refused(&folder, "predict model test.csv", "model.json");
}

#[test]
fn drift_on_files_writes_every_form() {
    let folder = files();
    let (page, _) =
        succeed(&folder, "drift train.csv test.csv --label sepsis --label condition --encoder lexical --out report");
    assert!(page.contains("Table 4") && page.contains("Table 5") && page.contains("blank"), "{page}");
    let read = |name: &str| fs::read_to_string(folder.path().join("report").join(name)).unwrap();
    let report: Value = serde_json::from_str(&read("drift.json")).unwrap();
    fields::assert_has_fields("outcome-drift", &report);
    assert_eq!((&report["schema"], &report["models"][1]["splits"][1]["metrics"]["notes"]), (&1.into(), &200.into()));
    assert!(read("drift.html").contains("<svg") && read("drift.md").contains("auroc-1.svg"));
    assert!(read("auroc-1.svg").contains("test.csv"));
}

#[test]
fn one_command_takes_the_synthetic_hospital_to_all_four_tables() {
    let folder = tempfile::tempdir().unwrap();
    Hospital::new().with_admissions(400, 1200).unwrap().write(folder.path(), &Silent).unwrap();
    let (iii, iv, gems) = (Hospital::III, Hospital::IV, Hospital::GEMS);
    let flags = "--encoder lexical --penalty 0.3 --resamples 40 --no-reasons --out report";
    let (page, _) = succeed(&folder, &format!("drift --mimic {iii} {iv} --gems {gems} {flags}"));
    assert!((2..=5).all(|number| page.contains(&format!("(Table {number})"))), "{page}");

    let report: Value = serde_json::from_slice(&fs::read(folder.path().join("report/drift.json")).unwrap()).unwrap();
    let models = report["models"].as_array().unwrap();
    let sets = models.iter().map(|model| model["splits"].as_array().unwrap().len());
    assert_eq!(sets.collect::<Vec<_>>(), [7, 7, 7, 7, 5, 5]);
    let diagnoses = &models[0];
    assert!(diagnoses["splits"][0]["metrics"]["auroc"]["value"].as_f64().unwrap() > 0.7);
    assert!(diagnoses["codings"]["change"]["shared_auroc"]["value"].is_f64());
}
