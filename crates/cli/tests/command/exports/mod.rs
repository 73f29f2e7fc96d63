//! Notes as hospital systems export them.

mod markup;
mod tables;
mod write;

use std::fs;
use std::process::{Command, Output, Stdio};

use noteshift::synth::Ward;
use serde_json::Value;
use tempfile::TempDir;

use crate::subcommand;

/// Notes of several lines, of which `tenths` in ten end with `rare`, and the rest with `usual`.
fn notes(count: usize, seed: u64, tenths: usize, [rare, usual]: [&str; 2]) -> Vec<String> {
    let line = |row: usize| if row % 10 < tenths { rare } else { usual };
    let note = |(row, text)| format!("{text}\nSays \"it comes, and goes\".\nNo allergies\n{}", line(row));
    Ward::new().notes(count, seed).texts().into_iter().enumerate().map(note).collect()
}

const SEPSIS: [&str; 2] = ["Sepsis suspected", "Signed"];

/// A folder in which to write files and run the command.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// `a.csv` is on standard input, if there is one.
    fn run(&self, line: &str) -> Output {
        let (program, arguments) = line.split_once(' ').unwrap();
        let input = fs::File::open(self.0.path().join("a.csv")).map_or_else(|_| Stdio::null(), Stdio::from);
        let mut command: Command = subcommand(program);
        command.current_dir(&self.0).args(arguments.split(' ')).args(["--encoder", "lexical"]).stdin(input);
        command.output().unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        let output = self.run(&format!("{line} --json"));
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    #[track_caller]
    fn refusal(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.status.code(), Some(2), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }
}

/// The confirmed findings about one thing.
fn confirmed<'a>(result: &'a Value, about: &str) -> Vec<&'a Value> {
    let findings = result["findings"].as_array().unwrap().iter();
    findings.filter(|finding| finding["confirmed"] == true && finding["about"] == about).collect()
}

/// The shares of A and B in the first finding about content, which must have `word` in its label.
#[track_caller]
fn shares(result: &Value, word: &str) -> [f64; 2] {
    let first = confirmed(result, "content")[0];
    assert!(first["label"].as_str().unwrap().to_lowercase().contains(word), "{first}");
    ["value_a", "value_b"].map(|side| (100.0 * first[side].as_f64().unwrap()).round() / 100.0)
}
