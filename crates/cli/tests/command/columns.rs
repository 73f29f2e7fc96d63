//! `--adjust`, `--segment` and `--split`.

use std::process::Output;

use noteshift::synth::Ward;
use serde_json::{Value, json};

use crate::subcommand;

/// Runs `explain` on one file, whose rows `row` writes from a number and a fresh note. Gives the output and the page.
fn run(header: &str, rows: usize, row: impl Fn(usize, &str) -> String, flags: &str) -> (Output, String) {
    let (folder, notes) = (tempfile::tempdir().unwrap(), Ward::new().notes(rows, 1));
    let lines: String = notes.texts().iter().enumerate().map(|(number, text)| row(number, text) + "\n").collect();
    std::fs::write(folder.path().join("notes.csv"), format!("{header}\n{lines}")).unwrap();
    let arguments = format!("notes.csv --encoder lexical --html r.html {flags}");
    let output = subcommand("explain").current_dir(&folder).args(arguments.split_whitespace()).output().unwrap();
    (output, std::fs::read_to_string(folder.path().join("r.html")).unwrap_or_default())
}

#[track_caller]
fn parsed(output: &Output) -> Value {
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

fn words(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// 2023 has 30 old patients and 120 young, and 2024 the reverse and six of no known age. Only the old have a walker.
fn ageing(number: usize, text: &str) -> String {
    let (year, age) = match number {
        ..150 => (2023, if number < 30 { 70 + number % 25 } else { 20 + number % 25 }.to_string()),
        150..300 => (2024, if number < 270 { 70 + number % 25 } else { 20 + number % 25 }.to_string()),
        _ => (2024, "NULL".to_owned()),
    };
    let walker = if age.parse().is_ok_and(|age: u32| age >= 70) { " Rollator." } else { "" };
    format!("{year},{age},\"{text}{walker}\"")
}

#[test]
fn a_shift_in_case_mix_is_put_down_to_its_column() {
    let result = parsed(&run("year,age,text", 306, ageing, "--split year --adjust age --json").0);
    let adjustment = &result["adjustment"];
    assert_eq!([&result["verdict"], &adjustment["unadjusted"]["verdict"]], ["no_shift_found", "shifted"]);
    assert_eq!(adjustment["columns"], json!([{"name": "age", "is_number": true}]));
    assert_eq!(adjustment["accounts_for"], 1.0);
    assert!(adjustment["unmatched_b"].as_u64().unwrap() >= 6);
    let explained = &adjustment["explained"][0];
    assert_eq!((&explained["label"], &explained["value_a"]), (&json!("rollator"), &json!(0.2)));

    let (output, page) = run("year,age,text", 306, ageing, "--split year --adjust age");
    for shown in [words(&output), page] {
        assert!(shown.contains("No shift found, like for like") && shown.contains("Explained by age"), "{shown}");
        assert!(shown.contains("have no like on the other side"));
    }
}

/// Three sites of 60 patients a year, of whom half in the second have a rash in 2024, and one patient's own site.
fn sites(number: usize, text: &str) -> String {
    let (year, site) = (2023 + number % 2, ["north", "<b>east</b>", "south", "brackwater"][number / 120]);
    let rash = match (year, number / 120) {
        (2024, 1) if number % 4 == 1 => " Petechiae.",
        (_, 0) if number < 3 => " Petechiae.",
        _ => "",
    };
    format!("{year},{site},{},\"{text}{rash}\"", number.min(360))
}

#[test]
fn a_change_is_placed_in_its_segment_and_a_small_one_says_so() {
    let (output, page) = run("year,site,patient_id,text", 366, sites, "--split year --segment site --json");
    let result = parsed(&output);
    let segments = result["segments"].as_array().unwrap();
    let verdicts: Vec<_> = segments.iter().map(|own| json!([own["name"], own["verdict"]])).collect();
    let expected = [
        ["<b>east</b>", "shifted"],
        ["north", "no_shift_found"],
        ["south", "no_shift_found"],
        ["brackwater", "too_few_notes"],
    ];
    assert_eq!(json!(verdicts), json!(expected));
    assert_eq!(segments[0]["findings"][0]["label"], "petechiae");
    let (whole, row) = (&result["segmentation"], &result["segmentation"]["grid"][0]);
    assert_eq!([&whole["scope"], &row["scope"], &row["label"]], ["some_segments", "some_segments", "petechiae"]);
    assert_eq!((&row["cells"][0]["value_b"], &row["cells"][3]), (&json!(0.5), &Value::Null));
    assert!(page.contains("▲ 0% → 50%") && page.contains("Too small to test: brackwater (3 and 3)"));
    assert!(page.contains("&lt;b&gt;east") && !page.contains("<b>east"));
}

#[test]
fn a_shared_page_has_no_small_segment_no_count_and_no_name_without_patients() {
    let page = |flags: &str| {
        run("year,site,patient_id,text", 400, sites, &format!("--split year --segment site --share {flags}")).1
    };
    let shared = page("");
    assert!(shared.contains("north") && shared.contains("1 small segment") && shared.contains("few → few"));
    assert!(!shared.contains("brackwater") && !shared.contains(">60<"));
    let unknown = page("--no-group");
    assert!(unknown.contains("segment 1"));
    assert!(["north", "brackwater", "petechiae"].iter().all(|word| !unknown.contains(word)));
}

/// Ten notes on the first of each month of 2023 and 2024, with the day first, in three wards. Four have no date.
fn dated(number: usize, text: &str) -> String {
    let date =
        if number < 240 { format!("01/{:02}/{}", number / 10 % 12 + 1, 2023 + number / 120) } else { String::new() };
    format!("{date},\"{}\",{}", ["ICU", "Ward 1, east", "day"][number % 3], text.split(' ').next().unwrap_or_default())
}

#[test]
fn one_file_is_split_by_values_or_by_dates() {
    for (flags, expected) in [
        ("written=2023-04-01 --day-first", json!(["written before 2023-04-01", 30, "written from 2023-04-01", 210])),
        ("written=2024 --day-first", json!(["written before 2024", 120, "written from 2024", 120])),
        ("written=2024-Q1,2023-02 --day-first", json!(["written in 2024-Q1", 30, "written in 2023-02", 10])),
        ("ward=day,ICU", json!(["ward day", 81, "ward ICU", 82])),
        ("ward=ICU", json!(["ward other than ICU", 162, "ward ICU", 82])),
    ] {
        let result = parsed(&run("written,ward,text", 244, dated, &format!("--json --split {flags}")).0);
        let [a, b] = [&result["a"], &result["b"]];
        assert_eq!(json!([a["name"], a["notes"], b["name"], b["notes"]]), expected);
        let left_out = 244 - a["notes"].as_u64().unwrap() - b["notes"].as_u64().unwrap();
        assert_eq!(result["warnings"].to_string().contains(&format!("{left_out} of 244 rows")), left_out > 0);
    }
}

#[test]
fn columns_that_cannot_be_used_are_refused_with_the_cause() {
    for (flags, cause) in [
        ("--split ward", "`ward` has 3: write ward=FIRST,SECOND"),
        ("--split ward=ICU,theatre", "not among the 3 values"),
        ("--split written=2024", "--day-first"),
        ("--split written=2030 --day-first", "side B (written from 2030) has no notes"),
        ("--split ward=ICU --adjust height", "height"),
        ("--split ward=ICU --segment id", "244 values"),
    ] {
        let (output, _) =
            run("id,written,ward,text", 244, |number, text| format!("{number},{}", dated(number, text)), flags);
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}
