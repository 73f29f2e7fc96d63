//! Seeded damage to a file of each format.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{fixture, gzip, read, rows};

#[test]
fn a_mutated_file_is_read_or_refused_by_name_without_its_notes() {
    let csv = "Export of May\n\nid;text\n1;\"A secret; \"\"or\"\" two\nlines of one long note\"\n2;secret\n";
    let json =
        "{\"id\": 1, \"text\": \"a secret\\n\", \"tags\": [{\"a\": 1.5}]}\n{\"id\": null, \"text\": \"secret\"}\n";
    let binary =
        ["notes.parquet", "notes.feather", "stream.arrow"].map(|name| (name, std::fs::read(fixture(name)).unwrap()));
    let text = [("a.csv", csv.into()), ("a.jsonl", json.into()), ("a.csv.gz", gzip(csv))];
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for (name, whole) in text.into_iter().chain(binary) {
        let mut refused = 0;
        for trial in 0..300 {
            let mut bytes = whole.clone();
            let at = rng.random_range(..bytes.len());
            match trial % 3 {
                0 => bytes.truncate(at),
                1 => bytes[at] = rng.random(),
                _ => bytes[at] = *b"\",;\n\r{}[\\\0".choose(&mut rng).unwrap(),
            }
            if let Err(error) = read(name, bytes) {
                let shown = format!("{error} {error:?}");
                assert!(shown.contains(name) && !shown.contains("secret"), "{name}, trial {trial}: {shown}");
                refused += 1;
            }
        }
        assert!(refused > 60, "{name}: {refused}");
    }
}

#[test]
fn any_text_reads_back_from_json_lines() {
    let pieces = ["\"", "\\", "\n", "\r", " ", "\0", "\u{2028}", "\u{feff}", "é", "😷", "{", "null", "x"];
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut text = |_| (0..rng.random_range(0..12)).map(|_| *pieces.choose(&mut rng).unwrap()).collect::<String>();
    let texts: Vec<String> = (0..2000).map(&mut text).collect();
    let lines: String = texts.iter().map(|text| format!("{}\r\n", serde_json::json!({"Text": text}))).collect();
    assert!(rows(&read("a.jsonl", lines).unwrap()).iter().map(|row| row.1).eq(&texts));
}
