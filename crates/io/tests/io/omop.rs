use noteshift_io::Reader;

use crate::{assert_refused, attributes, groups, read, read_with, rows};

#[test]
fn the_note_table_needs_no_settings() {
    for (name, file) in [
        ("note.csv", "note_id,person_id,note_date,note_title,note_text\n7,17,2024-01-31,T,No fever.\n"),
        (
            "NOTE.csv",
            "CDM export\n\"NOTE_ID\";\"PERSON_ID\";\"NOTE_DATE\";\"NOTE_TEXT\"\n7;17.0;2024-01-31;No fever.\n",
        ),
        ("note.tsv", "note_text\tnote_datetime\tperson_id\tnote_id\nNo fever.\t2024-01-31\t17\t7\n"),
        ("note.json", r#"[{"Note_Id": 7, "person_id": 17, "note_date": "2024-01-31", "note_text": "No fever."}]"#),
    ] {
        for reader in [Reader::new(), Reader::new().with_text_column("note_text")] {
            let corpus = read_with(&reader.with_attribute("date"), name, file).unwrap();
            assert_eq!((rows(&corpus), groups(&corpus)), (vec![("7", "No fever.")], vec![Some("17")]), "{name}");
            assert_eq!(attributes(&corpus, "date"), [Some("2024-01-31")], "{name}");
        }
    }
}

#[test]
fn other_tables_are_not_guessed_at() {
    assert_refused(read("a.csv", "NOTE_ID,LINE,NOTE_TEXT\n7,1,secret\n"), &["no column `text`", "`NOTE_TEXT`"]);
    let dated = Reader::new().with_attribute("date");
    assert_refused(read_with(&dated, "a.csv", "note_date,text\n2024,secret\n"), &["no column `date`"]);
    assert_eq!(read("a.csv", "note_id,person_id,note_text,text\n7,17,a,b\n").unwrap().texts(), ["b"]);
}
