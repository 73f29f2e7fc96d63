//! `embed` in several processes, and `explain` on what they write.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::subcommand;

/// A folder with the demo's notes as `a.csv` and `b.csv`, whose ids are the same row numbers.
fn files() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let (a, b) = noteshift::synth::demo(0);
    for (side, corpus) in [("a", a), ("b", b)] {
        let rows: String = corpus.texts().iter().take(90).map(|text| format!("\"{text}\"\n")).collect();
        std::fs::write(folder.path().join(format!("{side}.csv")), format!("text\n{rows}")).unwrap();
        std::fs::create_dir(folder.path().join(side)).unwrap();
    }
    folder
}

fn command(program: &str, folder: &Path, arguments: &str) -> Command {
    let mut command = subcommand(program);
    command.current_dir(folder).args(arguments.split(' ')).stderr(Stdio::piped());
    command
}

fn embed(folder: &TempDir, arguments: &str) -> Command {
    command("embed", folder.path(), arguments)
}

fn explain(folder: &TempDir, arguments: &str) -> Output {
    command("explain", folder.path(), &format!("a.csv b.csv --json {arguments}")).output().unwrap()
}

#[track_caller]
fn assert_ends(output: &Output, status: i32, says: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && said.contains(says) && !said.contains("warning"), "{said}");
}

#[test]
fn shards_from_processes_that_share_a_store_give_the_result_of_one_run() {
    let folder = files();
    let start = |(side, shard)| {
        let arguments =
            format!("{side}.csv --shard {shard}/3 --out {side}/{shard}.parquet --encoder lexical --cache s");
        embed(&folder, &arguments).spawn().unwrap()
    };
    let jobs = [("a", 1), ("a", 1), ("a", 2), ("a", 3), ("b", 1), ("b", 2), ("b", 3)].map(start);
    for job in jobs {
        assert_ends(&job.wait_with_output().unwrap(), 0, "Wrote 30 embeddings");
    }
    let [direct, stored, joined] =
        ["--encoder lexical", "--encoder lexical --cache s", "--embeddings a b"].map(|flags| {
            let output = explain(&folder, flags);
            assert_ends(&output, 0, "");
            let result: Value = serde_json::from_slice(&output.stdout).unwrap();
            ["p_value", "findings", "representatives"].map(|field| result[field].clone())
        });
    assert!(direct[2]["a"][0]["score"].is_number() && direct == stored && direct == joined);

    std::fs::remove_file(folder.path().join("b/2.parquet")).unwrap();
    assert_ends(&explain(&folder, "--embeddings a b"), 2, "30 of the notes of side B, the first in row 31");
    assert_ends(&explain(&folder, "--embedding-column vector"), 2, "not Parquet");
}

#[test]
fn bad_flags_are_named() {
    let folder = files();
    for (flags, cause) in [
        ("--encoder lexical --shard 0/2", "from 1 to N"),
        ("--embed-url ftp://127.0.0.1", "--embed-model"),
        ("--embed-url ftp://127.0.0.1 --embed-model m", "http://"),
        ("--embed-url ftp://127.0.0.1 --embed-model m --max-tokens 9", "--max-tokens"),
    ] {
        assert_ends(&embed(&folder, &format!("a.csv --out a.parquet {flags}")).output().unwrap(), 2, cause);
    }
}
