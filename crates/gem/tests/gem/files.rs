use std::fs;

use noteshift_gem::{Error, Fault, Gem, TableId};

use crate::{TABLE, table};

fn rewritten(header: &str, line: impl Fn(&str, &str, &str) -> String) -> String {
    let rows = TABLE.lines().map(|row| {
        let fields: Vec<_> = row.split_whitespace().collect();
        line(fields[0], fields[1], fields[2]) + "\n"
    });
    header.to_owned() + &rows.collect::<String>()
}

fn fault(result: Result<Gem, Error>) -> (Option<usize>, Fault) {
    match result {
        Err(Error::Format { line, fault, .. }) => (line, fault),
        other => panic!("expected a fault in the format, got {other:?}"),
    }
}

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    let nber = "\"icd10cm\",\"icd9cm\",\"flags\",\"approximate\"\n";
    for text in [
        format!("\u{feff}{}\u{1a}", TABLE.replace('\n', "\r\n")),
        TABLE.replace('\n', "\r"),
        TABLE.replace('\n', "\n  \n").to_lowercase(),
        TABLE.lines().rev().collect::<Vec<_>>().join("\n"),
        TABLE.repeat(2),
        rewritten("", |source, target, flags| format!("{source}\t\t{target} \t{flags}")),
        rewritten("source target flags\n", |source, target, flags| format!("{source} {target} {flags}")),
        rewritten(nber, |source, target, flags| format!("\"{source}\",\"{target}\",\"{flags}\",1")),
        rewritten("GEM;;\n;;\n ICD-9 ;ICD-10;Flags\n", |source, target, flags| format!("{target};{source};{flags}")),
        rewritten(",icd10cm,icd9cm,flags,\n", |source, target, flags| format!("7,{source},{target},{flags},")),
        rewritten("\ticd10cm\ticd9cm\tflags\n", |source, target, flags| format!("7\t{source}\t{target}\t{flags}")),
    ] {
        assert!(Gem::parse(&text, TableId::DiagnosesTo9).is_ok_and(|gem| gem == table()), "{text:?}");
    }
}

#[test]
fn a_fault_names_its_line() {
    let parse = |text: &str| fault(Gem::parse(text, TableId::DiagnosesTo9));
    assert_eq!(parse("\n \n"), (None, Fault::Empty));
    assert_eq!(parse("A000 0010 00000\nA001 0011 000"), (Some(2), Fault::Flags));
    assert_eq!(parse("A000 0010 20000"), (Some(1), Fault::Flags));
    assert!(matches!(parse("A000 0010 00000\n\nA001 00"), (Some(3), Fault::Fields { found: 2, .. })));
    assert!(matches!(parse("A000 10 00000"), (Some(1), Fault::Code { column: "target", .. })));
    for table_id in &TableId::ALL[1..] {
        assert!(matches!(fault(Gem::parse(TABLE, *table_id)), (Some(1), Fault::Code { column: "source", .. })));
    }
}

#[test]
fn options_cannot_multiply_without_bound() {
    let rows = (1..=9).flat_map(|list| (100..110).map(move |target| format!("A00 {target} 1011{list}\n")));
    assert_eq!(fault(Gem::parse(&rows.collect::<String>(), TableId::DiagnosesTo9)).1, Fault::TooManyOptions);
}

#[test]
fn file_names_tell_the_table() {
    for (name, table_id) in [
        ("2018_I10gem.txt", TableId::DiagnosesTo9),
        ("old/2015_I9GEM.TXT", TableId::DiagnosesTo10),
        ("gem_pcsi9 (1).txt", TableId::ProceduresTo9),
        ("gem_i9pcs.txt", TableId::ProceduresTo10),
        ("icd10cmtoicd9gem.csv", TableId::DiagnosesTo9),
    ] {
        assert_eq!(TableId::from_file_name(name), Some(table_id));
        assert_eq!(table_id.to_string().parse::<TableId>().unwrap(), table_id);
    }
    assert_eq!(TableId::from_file_name("2018_I10gem/table.txt"), None);
}

#[test]
fn files_and_folders_are_read_or_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let renamed = write("table.txt", TABLE.as_bytes());
    assert!(matches!(Gem::read(&renamed), Err(Error::UnknownTable { .. })));
    assert_eq!(Gem::read_as(&renamed, TableId::DiagnosesTo9).unwrap(), table());
    assert!(matches!(Gem::read_folder(folder.path()), Err(Error::NoTables { .. })));

    assert_eq!(fault(Gem::read(write("2018_I10gem.txt.gz", b"\x1f\x8b\x08\0"))).1, Fault::Packed);
    assert_eq!(fault(Gem::read(write("._2018_I10gem.txt", b"\xff\xfeA\0"))).1, Fault::NotText);
    write("2018_I10gem.txt", TABLE.as_bytes());
    assert_eq!(Gem::read_folder(folder.path()).unwrap(), [table()]);

    let notes = write("2017_I10gem.txt", b"Patient has fever\n");
    assert!(matches!(Gem::read_folder(folder.path()), Err(Error::TwoEditions { .. })));
    let message = Gem::read(notes).unwrap_err().to_string();
    assert!(message.contains("2017_I10gem.txt, line 1") && !message.contains("fever"), "{message}");
}
