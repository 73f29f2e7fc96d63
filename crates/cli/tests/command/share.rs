//! `--share`, from the user's files to the page.

use noteshift::synth::Ward;

use crate::subcommand;

const PRIVATE: [&str; 4] = ["brackwater", "pennyfeather", "4471902", "4,471,902"];

/// 150 patients a year with a note each, of whom half have a rash in 2020, and 40 rows that `private` writes for one more.
/// It is given a row's number and a fresh note, and gives the id, the patient and the text.
fn page(program: &str, flags: &str, private: impl Fn(usize, &str) -> [String; 3]) -> [String; 2] {
    let folder = tempfile::tempdir().unwrap();
    let rows = |year: u64| {
        let notes = Ward::new().notes(190, year);
        let row = |(number, text): (usize, &&str)| {
            let rash = if year == 2020 && number % 2 == 0 { " Petechiae." } else { "" };
            let common = [format!("{year}-{number}"), format!("p{year}-{number}"), format!("{text}{rash}")];
            let [id, patient, text] = if year == 2020 && number >= 150 { private(number, text) } else { common };
            format!("{id},{patient},{year},\"{text}\"\n")
        };
        notes.texts().iter().enumerate().map(row).collect::<String>()
    };
    let write = |name: &str, rows: String| {
        std::fs::write(folder.path().join(name), format!("id,patient_id,date,text\n{rows}")).unwrap();
    };
    write("a.csv", rows(2019));
    write("brackwater.csv", rows(2020));
    write("pennyfeather.csv", rows(2019) + &rows(2020));
    let (program, files) = match program {
        "explain" => ("explain", "a.csv brackwater.csv"),
        _ => ("trend", "pennyfeather.csv"),
    };
    let arguments = format!("{files} --encoder lexical --json --html r.html --share {flags}");
    let output = subcommand(program).current_dir(&folder).args(arguments.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let page = std::fs::read_to_string(folder.path().join("r.html")).unwrap();
    [page, String::from_utf8(output.stdout).unwrap()].map(|output| output.to_lowercase())
}

#[track_caller]
fn assert_is_clean(page: &str) {
    assert_eq!(PRIVATE.iter().find(|word| page.contains(**word)), None);
}

#[test]
fn nothing_of_one_patient_is_shared_in_whatever_form_it_is_written() {
    let forms: [fn(&str) -> String; 5] = [
        |text| format!("Brackwater, {text} MRN 4471902."),
        |text| format!("{text}\nBRACKWATER:\nNext of kin: Pennyfeather"),
        |text| format!("{text} Mrs Brackwater lives alone above the old bakery."),
        |text| format!("{text} Brackwater {} mg.", 4_471_902 + text.len() % 2),
        |_| "See Mrs Brackwater's paper chart.".to_owned(),
    ];
    for (form, program) in forms.iter().flat_map(|form| [(form, "explain"), (form, "trend")]) {
        let [page, _] = page(program, "", |row, text| [row.to_string(), "one".to_owned(), form(text)]);
        assert_is_clean(&page);
        assert!(page.contains("“petechiae”") && page.contains("“patient_id”"), "{program}");
    }
}

#[test]
fn rows_with_no_patient_vouch_for_no_word_even_if_their_ids_repeat() {
    for rows_an_id in [1, 2] {
        let row =
            |row: usize, text: &str| [(row / rows_an_id).to_string(), String::new(), format!("{text} Brackwater.")];
        let [page, json] = page("explain", "", row);
        assert!(json.contains(r#""label": "brackwater""#) && page.contains("“petechiae”"));
        assert_is_clean(&page);
    }
}

#[test]
fn with_patients_unknown_no_word_is_shared_and_the_page_names_the_flag() {
    for program in ["explain", "trend"] {
        let row = |row: usize, text: &str| {
            let text = if row.is_multiple_of(2) { format!("{text} Brackwater.") } else { String::new() };
            [row.to_string(), "one".to_owned(), text]
        };
        let [page, json] = page(program, "--no-group", row);
        assert!(json.contains(r#""label": "brackwater""#));
        assert_is_clean(&page);
        assert!(!page.contains("petechiae") && page.contains("--group") && page.contains("blank notes"), "{program}");
    }
}

#[test]
fn the_sides_have_the_names_that_the_user_gives() {
    let [page, _] =
        page("explain", "--names spring autumn", |row, text| [row.to_string(), row.to_string(), text.into()]);
    assert!(page.contains("<strong>spring</strong>") && page.contains("<strong>autumn</strong>"));
}
