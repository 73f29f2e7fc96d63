use super::{Desk, SEPSIS, confirmed, notes, shares, write};

#[test]
fn a_change_of_markup_is_named_and_is_nothing_clinical() {
    let (desk, b) = (Desk::new(), notes(100, 2, 3, SEPSIS));
    desk.put("a.csv", write::csv(&notes(100, 1, 3, SEPSIS), str::to_owned));
    for (name, wrap) in [("HTML", write::html as fn(&str) -> String), ("RTF", write::rtf), ("HL7", write::hl7)] {
        desk.put("b.csv", write::csv(&b, wrap));
        let result = desk.json("explain a.csv b.csv");
        assert!(result["verdict"] == "shifted" && result["warnings"].to_string().contains(name), "{result}");
        let [finding] = confirmed(&result, "feed")[..] else { panic!("{result}") };
        assert!(finding["label"].as_str().unwrap().contains(name) && finding["value_b"] == 1.0, "{finding}");
        assert!(confirmed(&result, "content").is_empty() && confirmed(&result, "writing").is_empty(), "{result}");
    }
}

#[test]
fn kept_markup_is_quoted_as_it_came() {
    let desk = Desk::new();
    desk.put("a.csv", write::csv(&notes(50, 1, 3, SEPSIS), str::to_owned));
    desk.put("b.csv", write::csv(&notes(50, 2, 3, SEPSIS), write::html));
    let result = desk.json("explain a.csv b.csv --keep-markup");
    assert_eq!(confirmed(&result, "feed")[0]["evidence"][0]["text"], "<html>");
}

#[test]
fn negation_follows_the_text_that_a_person_sees() {
    let desk = Desk::new();
    let fever = ["Has&nbsp;<b>fever</b>.", "Denies&nbsp;<b>fever</b>."];
    let hex = |note: &str| note.replace('\n', r"\X0D\\X0A\");
    let html: &dyn Fn(&str) -> String = &write::html;
    for (lines, wrap, label, rise) in [(fever, html, "denies fever", -0.5), (SEPSIS, &hex, "sepsis", 0.5)] {
        desk.put("a.csv", write::csv(&notes(100, 1, 1, lines), wrap));
        desk.put("b.csv", write::csv(&notes(100, 2, 6, lines), wrap));
        let result = desk.json("explain a.csv b.csv");
        let [a, b] = shares(&result, label);
        assert_ne!(confirmed(&result, "content")[0]["rule"]["type"], "negated_term", "{result}");
        assert!((b - a - rise).abs() < 0.1 && confirmed(&result, "feed").is_empty(), "{result}");
    }
}

#[test]
fn a_folder_of_rtf_and_text_files_is_read_whole() {
    let desk = Desk::new();
    for (row, (a, b)) in notes(80, 1, 0, SEPSIS).iter().zip(notes(80, 2, 7, SEPSIS)).enumerate() {
        desk.put(&format!("a/{row}.txt"), a);
        let (kind, b) = if b.ends_with(SEPSIS[0]) { ("rtf", write::rtf(&b)) } else { ("txt", b) };
        desk.put(&format!("b/{row}.{kind}"), b);
    }
    let result = desk.json("explain a b");
    assert_eq!((result["b"]["notes"].as_u64(), shares(&result, "sepsis")), (Some(80), [0.0, 0.7]));
    // The same notes have both changes, and count once.
    assert!((result["size"]["value"].as_f64().unwrap() - 0.7).abs() < 0.05, "{}", result["size"]);
}
