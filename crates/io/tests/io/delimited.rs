use noteshift_io::Reader;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{assert_refused, groups, gzip, read, read_with, rows};

#[test]
fn files_as_people_save_them_read_like_a_clean_one() {
    let saved = [
        ("a.csv", "id,text\n007,\" 38 °C, \"\"hot\"\"\nday 2 \"\n8,\n"),
        ("a.CSV", "\u{feff}id,text\r\n007,\" 38 °C, \"\"hot\"\"\nday 2 \"\r\n8,"),
        ("a.csv", "id,text\r007,\" 38 °C, \"\"hot\"\"\nday 2 \"\r8,\r"),
        ("a.csv", "sep=;\nid;text\n007;\" 38 °C, \"\"hot\"\"\nday 2 \"\n8;\n"),
        ("a.csv", "id|text\n007|\" 38 °C, \"\"hot\"\"\nday 2 \"\n8|\n"),
        ("a.csv", "id\ttext\n007\t\" 38 °C, \"\"hot\"\"\nday 2 \"\n8\t\n"),
        ("a.tsv", "id\ttext\n007\t\" 38 °C, \"\"hot\"\"\nday 2 \"\n8\t\n"),
        ("a.csv", "\"id\";\"text\"\n\"007\";\" 38 °C, \"\"hot\"\"\nday 2 \"\n\"8\";\"\"\n"),
        ("a.csv", ", ID , Text\n0,007,\" 38 °C, \"\"hot\"\"\nday 2 \"\n1,8,\n"),
        ("a.csv", "Notes, by ward\n,\nid,text\n\n007,\" 38 °C, \"\"hot\"\"\nday 2 \"\n,\n8,\n\n"),
        ("a.csv", "id,text\n007,\" 38 °C, \"\"hot\"\"\nday 2 \"\nid,text\n8,\n"),
    ];
    for (name, file) in saved {
        let expected = [("007", " 38 °C, \"hot\"\nday 2 "), ("8", "")];
        assert_eq!(rows(&read(name, file).unwrap()), expected, "{file:?}");
        let (head, tail) = file.as_bytes().split_at(20);
        assert_eq!(rows(&read(&format!("{name}.GZ"), [gzip(head), gzip(tail)].concat()).unwrap()), expected);
    }
}

#[test]
fn whatever_the_csv_crate_writes_reads_back() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let pieces = ["a", "é", "😷", " ", ",", ";", "\t", "\"", "\n", "\r", "\r\n", "\0", "text"];
    for (name, separator, style) in [
        ("a.csv", b',', csv::QuoteStyle::Necessary),
        ("a.csv", b';', csv::QuoteStyle::Necessary),
        ("a.tsv", b'\t', csv::QuoteStyle::Necessary),
        ("a.tsv", b'\t', csv::QuoteStyle::Always),
    ] {
        // Enough to cross many of the decoder's blocks, inside characters and line ends.
        let text = |_| (0..rng.random_range(0..12)).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
        let texts: Vec<String> = (0..30_000).map(text).collect();
        let mut builder = csv::WriterBuilder::new();
        let mut writer =
            builder.delimiter(separator).quote_style(style).terminator(csv::Terminator::CRLF).from_writer(vec![]);
        writer.write_record(["id", "text"]).unwrap();
        texts.iter().for_each(|text| writer.write_record(["1", text]).unwrap());
        assert!(read(name, writer.into_inner().unwrap()).unwrap().texts() == texts);
    }
}

#[test]
fn random_bytes_never_panic_or_leak() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let pieces: [&[u8]; 11] = [b"text", b"id", b"1 secret", b",", b"\t", b";", b"\"", b"\n", b"\r", b"\xc3", b"\xa9"];
    for _ in 0..1000 {
        let mut file = b"id\ttext\n".to_vec();
        (0..rng.random_range(0..12)).for_each(|_| file.extend(*pieces.choose(&mut rng).unwrap()));
        if let Err(error) = read("a.tsv", file) {
            assert_refused(Err::<(), _>(error), &["a.tsv", "line"]);
        }
    }
}

#[test]
fn ids_groups_and_attributes() {
    let reader = Reader::new().with_text_column("note").with_group_column("Patient").with_attribute("DATE");
    let corpus = read_with(&reader, "a.csv", "note,patient,date\na,01,2024-01-31\n\nb,,\n").unwrap();
    assert_eq!(rows(&corpus), [("1", "a"), ("2", "b")]);
    assert_eq!(groups(&corpus), [Some("01"), None]);
    assert_eq!(
        corpus.notes().iter().map(|note| note.attribute("DATE")).collect::<Vec<_>>(),
        [Some("2024-01-31"), None]
    );
    assert!(corpus.name().unwrap().ends_with("a.csv"));
    assert_eq!(rows(&read("a.csv", "id,text\n2,a\n,b\n").unwrap()), [("2", "a"), ("row 2", "b")]);
}

#[test]
fn one_column() {
    assert_eq!(read("a.csv", "text\na; b\n\"\"\n\nc\n").unwrap().texts(), ["a; b", "", "c"]);
    assert_eq!(read("a.csv", "Ward 4\n\ntext\na\n").unwrap().texts(), ["a"]);
    assert!(read("a.csv", "text\n").unwrap().is_empty());
}

#[test]
fn an_exact_name_wins_and_a_tie_is_refused() {
    assert_eq!(read("a.csv", "Text,text\na,b\n").unwrap().texts(), ["b"]);
    assert_refused(read("a.csv", "Text,TEXT\na,b\n"), &["more than one", "`Text`, `TEXT`"]);
    assert_refused(read("a.csv", "text,text\na,b\n"), &["more than one"]);
}

#[test]
fn a_space_after_every_separator_is_not_part_of_the_values() {
    let padded =
        read("a.csv", "Title\nn, id, text\n1, 7, Well.\n2, 8, \"Ill, hot.\"\nn, id, text\n3, 9,\" a\"\n4, 10,  b")
            .unwrap();
    assert_eq!(rows(&padded), [("7", "Well."), ("8", "Ill, hot."), ("9", " a"), ("10", " b")]);
    assert_eq!(rows(&read("a.csv", "\"id\", \"text\"\n\"7\", \"a, b\"\n").unwrap()), [("7", "a, b")]);
    for file in ["id, text\n1, a\n2,b\n", "id,text\n1, a\n2,\"b\"\n"] {
        assert_eq!(read("a.csv", file).unwrap().texts(), [" a", "b"]);
    }
}

#[test]
fn a_missing_column_lists_the_others() {
    assert_refused(read("a.csv", "id,note\n1,secret\n"), &["no column `text`", "`id`, `note`"]);
    assert_refused(read("a.csv", "Title\nRow No;Note Text\n1;secret\n"), &["`Row No`, `Note Text`"]);
    assert_refused(read("a.csv", "note\nsecret\n"), &["are `note`"]);
    assert_refused(read("a.csv", "note\nsecret; secret\nsecret; secret\n"), &["are `note`"]);
    assert_refused(read("a.csv", "kind,note\ntext,secret\n"), &["`kind`, `note`"]);
    assert_refused(
        read_with(&Reader::new().with_id_column("key"), "a.csv", "id,text\n"),
        &["no column `key`", "`id`, `text`"],
    );
}

#[test]
fn a_file_with_no_header_is_not_echoed() {
    for file in [
        "1,secret\n2,secret\n",
        "A1,Secret pain\nA2,Secret\n",
        "Secret\nSecret\n",
        "secret pain, secret\n",
        "Narrative\nsecret; secret\nsecret; secret\n",
    ] {
        assert_refused(read("a.csv", file), &["no column `text`", "header"]);
    }
}

#[test]
fn broken_rows_are_refused_by_place() {
    let start = "id,text\n1,\"secret\nsecret\"\n";
    assert_refused(read("a.csv", format!("{start}2,\"secret\nsec")), &["open quote", "record 2 (line 4)", "field 2"]);
    assert_refused(read("a.csv", format!("{start}2,\"secret\n3,\"secret\"\n")), &["closing quote", "record 2"]);
    assert_refused(read("a.csv", format!("{start}2,secret, secret\n")), &["record 2", "3, where the header has 2"]);
    assert_refused(read("a.csv", format!("{start}secret\n")), &["record 2", "1, where the header has 2"]);
    assert_refused(read("a.csv", "\n"), &["is empty"]);
    assert_refused(read("a.xlsx", start), &["a.xlsx", ".csv"]);
    assert_refused(noteshift_io::read("nowhere.csv"), &["cannot read nowhere.csv"]);
}

#[test]
fn gzip_that_is_cut_anywhere_is_refused() {
    let whole = gzip("id,text\n1,secret\n");
    (0..whole.len()).for_each(|length| assert_refused(read("a.csv.gz", &whole[..length]), &["cut off", "gzip"]));
}

#[test]
fn tsv_with_quote_marks_as_text_keeps_its_rows() {
    for texts in [
        ["\"Ouch\" he said", "b", "c"],
        ["\"never closed", "b", "c"],
        ["\"all of it\"", "a 5\" cut", "c"],
        ["a 2\" cut", "\"opens", "a 5\""],
    ] {
        let file = format!("id\ttext\n1\t{}\n2\t{}\n3\t{}\n", texts[0], texts[1], texts[2]);
        assert_eq!(read("a.tsv", file).unwrap().texts(), texts);
    }
}

#[test]
fn tsv_rows_are_never_merged_in_silence() {
    let body = "1\t\"secret\n2\tsecret 5\"\n";
    assert_refused(read("a.tsv", format!("id\ttext\n{body}")), &["record 1", "a row of its own"]);
    assert_eq!(read("a.tsv", format!("\"id\"\t\"text\"\n{body}")).unwrap().len(), 1);
    for cut in ["1\t\"secr", "1\t\"secret\nsecret", "1\t\"a\"\n2\t\"secret\n"] {
        assert_refused(read("a.tsv", format!("id\ttext\n{cut}")), &["open quote"]);
    }
}

#[test]
fn the_encoding_is_never_guessed() {
    let file = b"id,text\n1,a\n2,secret 38\xb0\n";
    assert_refused(read("a.csv", file), &["line 3", "UTF-8", "--encoding"]);
    assert_refused(read("a.csv", b"text\nsecret\xc3"), &["line 2", "--encoding"]);
    assert_refused(Reader::new().with_encoding("klingon"), &["`klingon`", "--encoding"]);
    let latin = Reader::new().with_encoding("windows-1252").unwrap();
    assert_eq!(read_with(&latin, "a.csv", file).unwrap().texts(), ["a", "secret 38°"]);
    let wide: Vec<_> = "text\r\n38°\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(read("a.csv", &wide), &["--encoding"]);
    assert_eq!(read_with(&Reader::new().with_encoding("utf-16le").unwrap(), "a.csv", wide).unwrap().texts(), ["38°"]);
}
