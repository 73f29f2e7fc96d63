//! `monitor`, as cron runs it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::fields::assert_has_fields;

fn monitor(folder: &Path, words: &str) -> Command {
    let mut command = crate::subcommand("monitor");
    command.current_dir(folder).args(words.split(' '));
    command
}

#[track_caller]
fn run(folder: &Path, words: &str, status: i32) -> String {
    let Output { status: found, stdout, stderr } = monitor(folder, words).output().unwrap();
    let said = String::from_utf8(if status == 2 { stderr } else { stdout }).unwrap();
    assert_eq!(found.code(), Some(status), "{words}: {said}");
    said
}

/// Writes 100 notes for each month, of which `blank` have no text. Only the past notes' dates show that the day is first.
fn write(folder: &Path, file: &str, months: std::ops::RangeInclusive<u32>, blank: u32) {
    let day = if *months.start() == 1 { 25 } else { 2 };
    let row = |month: u32, row: u32| {
        let text = if row < blank { String::new() } else { format!("Bed {month}{row}: stable") };
        format!("n{month}-{row},{day}/{month}/2021,{text}\n")
    };
    let rows: String = months.flat_map(|month| (0..100).map(move |own| row(month, own))).collect();
    fs::write(folder.join(file), format!("id,written,note\n{rows}")).unwrap();
}

fn started() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "past.csv", 1..=4, 0);
    let said = run(folder.path(), "init state past.csv --date written --text note --by month --encoder lexical", 0);
    assert!(said.contains("400 rows in 4 months, from 2021-01 to 2021-04"), "{said}");
    folder
}

#[test]
fn an_alert_has_status_3_once_and_a_check_needs_only_the_file() {
    let folder = started();
    let folder = folder.path();
    write(folder, "may.csv", 5..=5, 0);
    assert_eq!(run(folder, "check state may.csv --quiet", 0), "");

    write(folder, "june.csv", 6..=6, 30);
    let june: Value = serde_json::from_str(&run(folder, "check state june.csv --json --prometheus m.prom", 3)).unwrap();
    assert_eq!((&june["alerts"][0]["label"], &june["alerts"][0]["value"]), (&"blank notes".into(), &0.3.into()));
    assert_has_fields("monitor-check", &june);
    let metrics = fs::read_to_string(folder.join("m.prom")).unwrap();
    assert!(metrics.contains("\nnoteshift_alert{monitor=\"state\",id=\"1\",about=\"feed\",kind=\"flaw\"} 1\n"));

    write(folder, "july.csv", 7..=7, 30);
    assert!(run(folder, "check state july.csv", 0).contains("Still open"));
    assert!(run(folder, "report state --html page.html", 0).contains("1 open alert"));
    assert!(fs::read_to_string(folder.join("page.html")).unwrap().contains("blank notes"));
    assert_eq!(run(folder, "mute state 1", 0), "Muted alert 1: blank notes\n");
    run(folder, "unmute state 1", 0);
    run(folder, "accept state 1", 0);
    assert!(run(folder, "report state --json", 0).contains(r#""status": "accepted""#));
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let folder = started();
    let folder = folder.path();
    let state = || fs::read(folder.join("state/monitor.json")).unwrap();
    let before = state();
    write(folder, "may.csv", 5..=5, 30);
    fs::write(folder.join("empty.csv"), "id,written,note\n").unwrap();
    fs::write(folder.join("undated.csv"), "id,note\n1,Stable.\n").unwrap();
    for (words, cause) in [
        ("check state empty.csv", "empty.csv"),
        ("check state undated.csv", "written"),
        ("check elsewhere may.csv", "monitor init"),
        ("check state may.csv --html state/monitor.json", "monitor.json"),
        ("check state may.csv --prometheus nowhere/m.prom", "m.prom"),
        ("accept state 7", "no alert 7"),
        ("init state past.csv --date written --text note --encoder lexical", "already holds a monitor"),
        ("init other past.csv --false-alerts 0", "false_alerts"),
        ("init other past.csv --by label", "needs dates"),
    ] {
        assert!(run(folder, words, 2).contains(cause), "{words}");
    }
    assert!(state() == before && !folder.join("other").exists());
}

#[test]
fn checks_that_run_at_once_all_reach_the_history() {
    let folder = started();
    let start = |month: u32| {
        write(folder.path(), &format!("{month}.csv"), month..=month, 0);
        monitor(folder.path(), &format!("check state {month}.csv")).stdout(Stdio::null()).spawn().unwrap()
    };
    let running: Vec<_> = (5..=10).map(start).collect();
    assert!(running.into_iter().all(|mut check| check.wait().unwrap().success()));
    assert!(run(folder.path(), "report state", 0).contains("1000 rows in 10 months"));
}

#[cfg(unix)]
#[test]
fn the_state_is_private_and_outlasts_a_write_that_fails() {
    use std::os::unix::fs::PermissionsExt;
    let folder = started();
    let file = folder.path().join("state/monitor.json");
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(file.parent().unwrap()), mode(&file)), (0o700, 0o600));

    let before = fs::read(&file).unwrap();
    write(folder.path(), "may.csv", 5..=5, 30);
    // A limit on the size of files stops the write part of the way, as a full disk would.
    let limited = Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$0\" monitor check state may.csv", crate::NOTESHIFT])
        .current_dir(folder.path())
        .output();
    assert_eq!(limited.unwrap().status.code(), Some(2));
    assert_eq!(fs::read(&file).unwrap(), before);
    run(folder.path(), "check state may.csv", 3);
}
