//! The `mimic` program, on a synthetic hospital.

use std::fs;
use std::path::PathBuf;

use noteshift::Silent;
use noteshift::io::Reader;
use noteshift::synth::{Hospital, Pair, Truth};
use serde_json::Value;

use crate::{fields, subcommand};

/// A folder with a hospital in it, in which the program runs.
struct Workplace {
    folder: PathBuf,
    truth: Truth,
}

impl Workplace {
    fn new(name: &str) -> Self {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("mimic-{name}-{}", std::process::id()));
        let truth =
            Hospital::new().with_admissions(300, 1200).unwrap().with_gzip(true).write(&folder, &Silent).unwrap();
        Self { folder, truth }
    }

    /// Standard output, or the message of a run that ends with status 2.
    fn run(&self, arguments: &str) -> Result<String, String> {
        let mut command = subcommand("mimic");
        let output = command.args(arguments.split(' ')).current_dir(&self.folder).output().unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        match output.status.code() {
            Some(0) => Ok(out),
            Some(2) => Err(error),
            status => panic!("status {status:?}: {error}"),
        }
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(arguments).unwrap()).unwrap()
    }

    fn lines(&self, name: &str) -> Vec<String> {
        fs::read_to_string(self.folder.join(name)).unwrap().lines().map(str::to_owned).collect()
    }
}

impl Drop for Workplace {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

#[test]
fn admissions_has_a_row_for_each() {
    let place = Workplace::new("admissions");
    for (database, truth) in [("mimic-iii", &place.truth.iii), ("mimic-iv", &place.truth.iv)] {
        place.run(&format!("admissions {database} --out a.csv")).unwrap();
        let lines = place.lines("a.csv");
        assert_eq!(lines[0], "hadm_id,subject_id,died,los_days,age,diagnosis_count,any_procedure,palliative,icu");
        let ones = |column| lines.iter().filter(|line| line.split(',').nth(column) == Some("1")).count();
        assert_eq!([lines.len() - 1, ones(2), ones(8)], [truth.admissions, truth.deaths, truth.icu]);
    }
}

#[test]
fn match_writes_the_planted_pairs() {
    let place = Workplace::new("match");
    let report = place.json("match mimic-iii mimic-iv --out m.csv --ambiguous t.csv --check-passages 20 --json");
    fields::assert_has_fields("mimic-match", &report);
    let (twins, planted): (Vec<&Pair>, Vec<&Pair>) = place.truth.pairs.iter().partition(|pair| pair.ambiguous);
    let (lines, ambiguous) = (place.lines("m.csv"), place.lines("t.csv"));
    assert_eq!((lines[0].as_str(), lines.len() - 1), ("hadm_id_iii,hadm_id_iv", planted.len()));
    assert!(planted.iter().all(|pair| lines.contains(&format!("{},{}", pair.hadm_id_iii, pair.hadm_id_iv))));
    assert!(twins.iter().all(|pair| ambiguous.iter().any(|line| line.ends_with(&format!(",iv,{}", pair.hadm_id_iv)))));
    assert_eq!((&report["pairs"], &report["passages"]["checked"]), (&planted.len().into(), &20.into()));
}

#[test]
fn notes_have_features_labs_and_labels() {
    let place = Workplace::new("notes");
    place.run("notes mimic-iv --out n.csv.gz --lab 50912 --gems gems").unwrap();
    let reader = Reader::new()
        .with_group_column("subject_id")
        .with_attribute("diagnoses")
        .with_attribute("lab_50912")
        .with_attribute("died");
    let corpus = reader.read(place.folder.join("n.csv.gz")).unwrap();
    assert_eq!(corpus.len(), place.truth.iv.summaries);
    assert!(corpus.notes().iter().all(|note| note.text().starts_with("The patient was admitted")));
    assert!(corpus.notes().iter().all(|note| note.attribute("diagnoses").is_some()));
    assert!(corpus.notes().iter().any(|note| note.attribute("lab_50912").is_some()));
}

#[test]
fn splits_writes_a_file_for_each() {
    let place = Workplace::new("splits");
    let report = place.json("splits mimic-iii mimic-iv --out s --task diagnoses_plus --gems gems --json");
    fields::assert_has_fields("mimic-splits", &report);
    let splits = report["splits"].as_array().unwrap();
    assert_eq!(splits.len(), 9);
    for split in splits {
        let path = place.folder.join(format!("s/{}.csv", split["split"].as_str().unwrap()));
        let corpus = Reader::new().with_attribute("diagnoses_plus").read(path).unwrap();
        assert!((1..=split["statistics"]["admissions"].as_u64().unwrap()).contains(&(corpus.len() as u64)));
        assert!(corpus.notes().iter().all(|note| note.text().starts_with("CHIEF COMPLAINT: ")));
    }
}

#[test]
fn study_prints_its_tables_and_draws_its_charts() {
    let place = Workplace::new("study");
    let out = place.run("study mimic-iv --encoder lexical --cohort-size 30 --html r.html").unwrap();
    fields::assert_has_fields("mimic-study", &place.json("study mimic-iv --encoder lexical --cohort-size 30 --json"));
    assert!(out.contains("(synthetic data)") && out.contains("2008") && out.contains("random ICD-10"), "{out}");
    assert!(place.lines("r.html").concat().contains("first principal component"));
}

#[test]
fn bad_input_is_named() {
    let place = Workplace::new("faults");
    for (arguments, words) in [
        ("admissions nowhere --out a.csv", "nowhere"),
        ("admissions gems --out a.csv", "no table `admissions`"),
        ("admissions mimic-iv --out a.parquet", ".csv"),
        ("admissions mimic-iv --out mimic-iv/hosp/admissions.csv.gz", "is an input"),
        ("admissions mimic-iv --out a.csv --lab creat", "50912"),
        ("match mimic-iv mimic-iii --out a.csv", "holds MIMIC-IV, where MIMIC-III is needed"),
        ("notes mimic-iv --out a.csv --notes gems", "no table `discharge`"),
        ("notes mimic-iv --out a.csv --task age", "length_of_stay"),
        ("splits mimic-iii mimic-iv --patient-lists gems", "mimic_train.csv"),
    ] {
        let message = place.run(arguments).unwrap_err();
        assert!(message.contains(words), "{arguments}: {message}");
    }
    assert!(!place.folder.join("a.csv").exists());
}
