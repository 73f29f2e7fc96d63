use serde_json::{Value, json};

use super::{Desk, SEPSIS, confirmed, notes, shares, write};

#[test]
fn the_same_notes_give_the_same_content_findings_in_every_format() {
    let (desk, a, b) = (Desk::new(), notes(100, 1, 1, SEPSIS), notes(100, 2, 6, SEPSIS));
    let spark = |id, note: &str| format!("{id},\"{}\"", note.replace('"', "\\\""));
    desk.put("a.csv", write::csv(&a, str::to_owned));
    desk.put("a_rows.csv", write::pieces(&a, "a"));
    for (part, notes) in b.chunks(25).enumerate() {
        desk.put(&format!("b.parquet/part-{part}.parquet"), write::parquet(notes));
    }
    desk.put("b.parquet/_SUCCESS", "");
    desk.put("clean.csv", write::csv(&b, str::to_owned));
    let content = |line: &str| {
        let result = desk.json(&format!("explain {line}"));
        assert_eq!((&result["b"]["notes"], shares(&result, "sepsis")), (&json!(100), [0.1, 0.6]), "{line}");
        let figures = |finding: &&Value| json!([finding["label"], finding["value_a"], finding["value_b"]]);
        confirmed(&result, "content").iter().map(figures).collect::<Vec<_>>()
    };
    let clean = content("a.csv clean.csv");
    assert_eq!(content("- b.parquet"), clean);
    for (line, file) in [
        ("a.csv b.json", write::array(&b)),
        ("a.csv note.csv", write::omop(&b)),
        ("a.csv b.ndjson", write::fhir(&b)),
        ("a.csv html.csv", write::csv(&b, write::html)),
        ("a.csv rtf.csv", write::csv(&b, write::rtf)),
        ("a.csv hl7.csv", write::csv(&b, write::hl7)),
        ("a_rows.csv b_rows.csv --part line", write::pieces(&b, "b")),
        ("a.csv coded.csv --base64", write::csv(&b, write::base64)),
        ("a.csv spark.csv --backslash-escapes", write::table("id,text", &b, spark)),
        (
            "a.csv copy.tsv --backslash-escapes",
            write::table("id\ttext", &b, |id, note| format!("{id}\t{}", note.replace('\n', "\\n"))),
        ),
    ] {
        let words: Vec<_> = line.split(' ').collect();
        desk.put(words[1], file);
        assert_eq!(content(line), clean, "{line}");
        if let [a, b, flag] = words[..] {
            let message = desk.refusal(&format!("explain {a} {b}"));
            assert!(message.contains(b) && message.contains(flag) && !message.contains("allergies"), "{message}");
        }
    }
}

#[test]
fn pieces_of_one_population_have_not_shifted_joined_or_not() {
    let desk = Desk::new();
    desk.put("a.csv", write::pieces(&notes(50, 1, 3, SEPSIS), "a"));
    desk.put("b.csv", write::pieces(&notes(50, 2, 3, SEPSIS), "b"));
    assert_eq!(desk.json("explain a.csv b.csv")["verdict"], "no_shift_found");
    let joined = desk.json("explain a.csv b.csv --part LINE");
    assert_eq!(
        json!([joined["verdict"], joined["a"]["notes"], joined["b"]["notes"]]),
        json!(["no_shift_found", 50, 50])
    );
}

#[test]
fn trend_finds_the_dates_of_omop_and_fhir() {
    let (desk, notes) = (Desk::new(), [notes(60, 1, 0, SEPSIS), notes(60, 2, 6, SEPSIS)].concat());
    for (name, file) in [("note.csv", write::omop(&notes)), ("a.ndjson", write::fhir(&notes))] {
        desk.put(name, file);
        let result = desk.json(&format!("trend {name}"));
        assert!(result["verdict"] == "shifted" && result.to_string().to_lowercase().contains("sepsis"), "{result}");
    }
}

#[test]
fn embed_reads_standard_input_and_tells_what_it_passed_over() {
    let desk = Desk::new();
    desk.put("a.csv", "text\nNo fever.\nCough.\n");
    desk.put("notes/1.txt", "No fever.");
    desk.put("notes/2.docx", "");
    for (input, told) in [("-", "Wrote 2 embeddings"), ("notes", "1 of the 2 files")] {
        let output = desk.run(&format!("embed {input} --out e.parquet"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && message.contains(told), "{message}");
    }
}
