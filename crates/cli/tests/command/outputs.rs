//! What the programs' outputs may replace, and who may read them.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use noteshift::Silent;
use noteshift::synth::{Hospital, Ward};
use tempfile::TempDir;

const BENCHMARK: &str = "a.csv --feature sepsis --size 20 --trials 1 --shift 0.9v0.1 --method random --encoder lexical";
const DRIFT: &str = "drift a.csv b.csv --label sepsis --resamples 100 --no-reasons --encoder lexical";
const SPLITS: &str = "splits hospital/mimic-iii hospital/mimic-iv";

/// Holds `a.csv`, `b.csv`, a hospital, and an empty folder `out`.
fn files() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (seed, name) in (0..).zip(["a.csv", "b.csv"]) {
        let mut csv = "text,sepsis,year\n".to_owned();
        for (row, note) in Ward::new().notes(400, seed).notes().iter().enumerate() {
            let sepsis = u8::from(note.attribute("condition") == Some("sepsis"));
            csv += &format!("\"{}\",{sepsis},{}\n", note.text(), 2020 + row % 3);
        }
        fs::write(folder.path().join(name), csv).unwrap();
    }
    Hospital::new().with_admissions(100, 200).unwrap().write(folder.path().join("hospital"), &Silent).unwrap();
    fs::create_dir(folder.path().join("out")).unwrap();
    folder
}

/// Runs a program with the usual umask, which lets everyone read. A failure gives its message.
fn run(folder: &TempDir, program: &str, arguments: &str) -> Result<(), String> {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"umask 022 && exec "$0" "$@""#]).args([crate::NOTESHIFT, program]).args(arguments.split(' '));
    let output = shell.current_dir(folder).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

/// The files at or below `path` that are not hidden, and whether anyone but the owner may read each.
fn readable(path: &Path) -> Vec<(PathBuf, bool)> {
    if path.is_file() {
        return vec![(path.into(), path.metadata().unwrap().permissions().mode() & 0o044 != 0)];
    }
    let entries = path.read_dir().unwrap().map(Result::unwrap);
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    shown.flat_map(|entry| readable(&entry.path())).collect()
}

#[test]
fn only_what_tells_nothing_of_a_patient_can_be_read_by_others() {
    let folder = files();
    for (program, arguments, output, is_public) in [
        ("explain", "a.csv b.csv --encoder lexical --html", "explain.html", false),
        ("explain", "a.csv b.csv --encoder lexical --share --html", "shared.html", true),
        ("trend", "a.csv --date year --encoder lexical --html", "trend.html", false),
        ("embed", "a.csv --encoder lexical --out", "a.parquet", false),
        ("outcome", "train a.csv --label sepsis --encoder lexical --out", "model", false),
        ("outcome", "predict model b.csv --out", "scores.csv", false),
        ("outcome", &format!("{DRIFT} --out"), "report", false),
        ("mimic", "notes hospital/mimic-iv --out", "courses.csv", false),
        ("mimic", &format!("{SPLITS} --out"), "splits", false),
    ] {
        run(&folder, program, &format!("{arguments} {output}")).unwrap();
        let written = readable(&folder.path().join(output));
        assert!(!written.is_empty() && written.iter().all(|file| file.1 == is_public), "{written:?}");
    }
}

#[test]
fn a_folder_of_results_replaces_its_own_files_and_none_of_the_users() {
    let folder = files();
    for (program, arguments, name) in
        [("benchmark", BENCHMARK, "results.csv"), ("outcome", DRIFT, "drift.md"), ("mimic", SPLITS, "iii_test.csv")]
    {
        let (path, write) =
            (folder.path().join("out").join(name), || run(&folder, program, &format!("{arguments} --out out")));
        // First in place of a result that was never there, and then of one that was.
        for _ in 0..2 {
            fs::write(&path, "mine").unwrap();
            assert!(
                write().is_err_and(|message| message.contains(name) && message.contains("not written by noteshift"))
            );
            assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
            fs::remove_file(&path).unwrap();
            write().and_then(|()| write()).unwrap();
        }
    }
}

#[test]
fn a_page_for_an_open_file_is_added_to_what_that_holds() {
    let folder = tempfile::tempdir().unwrap();
    let explain = r#""$0" explain --demo --encoder lexical --html"#;
    for (page, descriptor, has_summary) in
        [("/dev/stdout", 1, true), ("/dev/stderr", 2, false), ("/dev/fd/3", 3, false), ("log", 1, true)]
    {
        let (opened, after) = if descriptor == 3 { (">>", "echo after >>log") } else { (">", "echo after >&9") };
        let script =
            format!("rm -f log; exec 9{opened}log; echo before >&9; {explain} {page} {descriptor}>&9; {after}");
        Command::new("sh").args(["-c", &script, crate::NOTESHIFT]).current_dir(&folder).output().unwrap();
        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        let (before, html) = log.split_once("<!DOCTYPE html>").expect(page);
        assert!(before.starts_with("before\n") && html.ends_with("</html>after\n"), "{page}: {before}");
        assert_eq!(before.contains("The notes shifted"), has_summary, "{page}");
    }
}
