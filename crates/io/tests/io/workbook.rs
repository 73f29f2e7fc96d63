use std::io::{Cursor, Write};

use noteshift_io::Reader;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{assert_refused, assert_warns, attributes, fixture, groups, read, read_with, rows};

/// Written by three other programs, in `fixtures/make_workbooks.py`.
const FILES: [&str; 3] = ["cover.xlsx", "1904.xlsx", "old.xls"];

/// A workbook with the least that makes one. Each sheet is its name and its rows, in XML.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let relation = |id: &str, kind, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let (mut list, mut relations) = (String::new(), String::new());
    for (name, rows) in sheets {
        let state = if *name == "Hidden" { "hidden" } else { "visible" };
        list += &format!(r#"<sheet name="{name}" state="{state}" r:id="{name}"/>"#);
        relations += &relation(name, "worksheet", &format!("worksheets/{name}.xml"));
        add(&format!("xl/worksheets/{name}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"));
    }
    add(
        "_rels/.rels",
        format!("<Relationships>{}</Relationships>", relation("a", "officeDocument", "xl/workbook.xml")),
    );
    add("xl/workbook.xml", format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{list}</sheets></workbook>"#));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{relations}</Relationships>"));
    zip.finish().unwrap().into_inner()
}

fn cell(at: &str, text: &str) -> String {
    format!(r#"<row><c r="{at}" t="inlineStr"><is><t>{text}</t></is></c></row>"#)
}

fn one_note(text: &str) -> String {
    cell("A1", "text") + &cell("A2", text)
}

#[test]
fn a_table_under_a_title_has_its_dates_and_merged_cells() {
    for name in FILES {
        let corpus = Reader::new().with_attribute("date").read(fixture(name)).unwrap();
        let [("7", first), ("8", ""), ("123456789012", "No fever.")] = rows(&corpus)[..] else { panic!("{name}") };
        // XML has no CR unless the writer escapes it.
        assert_eq!(first.replace('\r', ""), " 38 °C & <hot>\nday 2", "{name}");
        assert_eq!(groups(&corpus), [Some("007"), Some("007"), Some("17")], "{name}");
        assert_eq!(attributes(&corpus, "date"), [Some("2024-01-31"), Some("2024-02-29T23:59:59"), None], "{name}");
        assert_refused(Reader::new().with_text_column("note").read(fixture(name)), &["no column `note`", "`MRN`"]);
    }
}

#[test]
fn no_sheet_is_left_out_in_silence() {
    assert_warns(&noteshift_io::read(fixture("cover.xlsx")).unwrap(), &["2 sheets", "--sheet"]);
    let two = workbook(&[("May", &one_note("secret")), ("June", &one_note("b")), ("Blank", "")]);
    assert_refused(read("a.xlsx", &two), &["`May`, `June`", "--sheet"]);
    assert_eq!(read_with(&Reader::new().with_sheet("june"), "a.xlsx", &two).unwrap().texts(), ["b"]);
    assert_refused(read_with(&Reader::new().with_sheet("July"), "a.xlsx", &two), &["`July`", "`May`, `June`"]);
    let corpus = read("a.xlsx", workbook(&[("Hidden", &one_note("a")), ("June", &one_note("b"))])).unwrap();
    assert_eq!(corpus.texts(), ["b"]);
    assert_warns(&corpus, &["2 sheets"]);
    assert_refused(read("a.xlsx", workbook(&[("Blank", "")])), &["is empty"]);
    assert_refused(read("a.xlsx", workbook(&[("May", &cell("A1", "A secret note"))])), &["header"]);
}

#[test]
fn what_excel_has_lost_is_told() {
    let long_id = r#"<row><c r="B2"><v>1.2345678901234568E+17</v></c></row>"#;
    let rows = [
        cell("A1", "text"),
        cell("B1", "id"),
        cell("A2", &"a".repeat(32_767)),
        long_id.into(),
        cell("XFD1048576", "b"),
    ];
    let corpus = read("a.xlsx", workbook(&[("May", &rows.concat())])).unwrap();
    for part in ["1 of the notes", "last row", "rounded"] {
        assert_warns(&corpus, &[part]);
    }
}

#[test]
fn a_workbook_is_measured_unpacked() {
    let packed = workbook(&[("May", &one_note(&"a".repeat(2 << 20)))]);
    assert_refused(read_with(&Reader::new().with_max_bytes(1 << 20), "a.xlsx", &packed), &["1 MiB once decompressed"]);
}

#[test]
fn a_damaged_workbook_is_read_or_refused_by_name() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for name in FILES {
        let whole = std::fs::read(fixture(name)).unwrap();
        assert_refused(read(name, &whole[..whole.len() / 2]), &[name, "cut off"]);
        for _ in 0..100 {
            let mut bytes = whole.clone();
            bytes[rng.random_range(..whole.len())] = rng.random();
            read(name, bytes).err().into_iter().for_each(|error| assert_refused(Err::<(), _>(error), &[name]));
        }
    }
}
