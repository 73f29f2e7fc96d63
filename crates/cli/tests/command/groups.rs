//! Every program takes its groups from a conventional column of patients, or else from copied text, and says so.

use noteshift::synth::Ward;
use tempfile::TempDir;

use crate::subcommand;

/// Each of 60 patients has five notes that differ only at their end. pandas wrote `again.csv`, which has A's patients.
/// Each file has a `bare_` twin, whose column of patients has no conventional name.
fn files() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, seed, fraction, days) in [("a.csv", 1, "", 0..5), ("b.csv", 2, "", 0..5), ("again.csv", 1, ".0", 5..6)] {
        let mut file = "Patient_ID,date,died,text\n".to_owned();
        for (number, note) in (0..).zip(Ward::new().notes(60, seed).notes()) {
            let (patient, year, died) = (100 * seed + number, 2019 + number / 2 % 2, number % 2);
            for day in days.clone() {
                file += &format!("{patient}{fraction},{year},{died},\"{} Day {day}.\"\n", note.text());
            }
        }
        std::fs::write(folder.path().join(format!("bare_{name}")), file.replacen("Patient_ID", "code", 1)).unwrap();
        std::fs::write(folder.path().join(name), file).unwrap();
    }
    folder
}

/// All that the program printed, on one line.
fn run(program: &str, folder: &TempDir, arguments: &str) -> String {
    let arguments = arguments.split(' ').chain(["--encoder", "lexical"]);
    let output = subcommand(program).current_dir(folder).args(arguments).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{printed}");
    printed.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn patients_are_the_groups_unless_that_is_turned_off() {
    let folder = files();
    let [explain, trend] = ["explain", "trend"];
    let [outcome, benchmark] = ["outcome", "benchmark"];
    let cases = [
        (explain, "a.csv b.csv", ["No shift found", "60 groups by Patient_ID"]),
        (explain, "a.csv b.csv --json", ["no_shift_found", "\"column\": \"Patient_ID\""]),
        (explain, "a.csv b.csv --no-group", ["The notes shifted", "300 notes B ="]),
        (trend, "a.csv", ["No change found", "60 groups by Patient_ID"]),
        (outcome, "drift a.csv b.csv --label died", ["nothing clearly drops", "groups by Patient_ID"]),
        (outcome, "drift a.csv again.csv --label died", ["of 60 notes share their text or group", "too few"]),
        (outcome, "train a.csv --label died --out model", ["Groups by Patient_ID in a.csv: 60", "Saved"]),
        (
            benchmark,
            "a.csv --feature died --method random --size 20 --trials 1",
            ["60 groups by Patient_ID", "Accuracy"],
        ),
    ];
    for (program, arguments, parts) in cases {
        let printed = run(program, &folder, arguments);
        assert!(parts.iter().all(|part| printed.contains(part)), "{arguments}: {printed}");
    }
}

#[test]
fn with_no_column_of_patients_the_copies_are_the_groups() {
    let folder = files();
    let [explain, outcome] = ["explain", "outcome"];
    let cases = [
        (explain, "bare_a.csv bare_b.csv", "No shift found"),
        ("trend", "bare_a.csv", "No change found"),
        (outcome, "drift bare_a.csv bare_b.csv --label died", "nothing clearly drops"),
        (outcome, "train bare_a.csv --label died --out model", "Saved"),
        ("benchmark", "bare_a.csv --feature died --method random --size 20 --trials 1", "Accuracy"),
    ];
    for (program, arguments, part) in cases {
        let printed = run(program, &folder, arguments);
        assert!(printed.contains(part) && printed.contains("by copied text"), "{arguments}: {printed}");
    }
    assert!(run(explain, &folder, "bare_a.csv bare_b.csv --no-group").contains("The notes shifted"));
}
