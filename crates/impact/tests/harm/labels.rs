//! A few labels, and the sheet that they come in.

use noteshift::impact::{Basis, Harm, Metric, ScoredNotes};
use noteshift::{Labelled, Note};

use crate::{MODEL, REFERENCE, assert_near, quick, scored, truth, unlabelled, ward};

fn with_chosen_labels(current: &Labelled) -> noteshift::impact::ImpactReport {
    let notes = unlabelled(&scored(&**MODEL, current));
    let sheet = quick().with_notes_to_label(100).assess(&REFERENCE, &notes).unwrap().to_label;
    let row = |note: &Note| current.corpus().notes().iter().position(|own| own.id() == note.id()).unwrap();
    let label = |notes: ScoredNotes, row: usize| notes.with_labels(row, current.labels()[row].clone()).unwrap();
    quick().assess(&REFERENCE, &sheet.notes().map(row).fold(notes, label)).unwrap()
}

#[test]
fn labels_overrule_an_estimate_that_is_wrong_and_only_that() {
    let notes = ward(800, 2);
    let report = with_chosen_labels(&notes);
    assert_eq!((report.basis, report.current_notes.labelled, report.overruled), (Basis::Corrected, 100, false));

    // The label has come to mean something else, which no text shows.
    let relabel =
        |has: &dyn Fn(usize) -> bool| Labelled::binary("outcome", notes.corpus().clone(), (0..notes.len()).map(has));
    let flipped = relabel(&|row| notes.labels()[row].is_empty());
    let unrelated = relabel(&|row| row % 4 == 0);
    for changed in [flipped.unwrap(), unrelated.unwrap()] {
        let report = with_chosen_labels(&changed);
        assert!(report.overruled && report.outlook.verdict == Harm::Hurt, "{}", report.headline);
        let mut truth = truth(&**MODEL, &changed).to_vec();
        truth.retain(|(metric, _)| [Metric::Auroc, Metric::F1].contains(metric));
        assert_near(&report, &truth, 0.12);
    }
}

#[test]
fn a_sheet_survives_a_spreadsheet() {
    let folder = tempfile::tempdir().unwrap();
    let (path, notes) = (folder.path().join("sheet.csv"), scored(&**MODEL, &ward(6, 2)));
    let ids = ["007", "12345678901234567890", "3-4", "=1+1", "same", "same"];
    let corpus = ids.iter().zip(notes.corpus().notes()).map(|(id, note)| Note::new(*id, note.text())).collect();
    let current = ScoredNotes::new(notes.task().clone(), corpus, notes.scores().to_vec()).unwrap();
    let sheet = quick().with_notes_to_label(50).assess(&REFERENCE, &current).unwrap().to_label;
    sheet.write(&path).unwrap();
    let written = std::fs::read_to_string(&path).unwrap();
    assert!(written.starts_with("id,label,key,text\n") && written.contains("\n'=1+1,,n"), "{written}");

    // Every id is mangled, and the file is sorted and saved with semicolons, in Windows-1252.
    let key = |id: &str| written.lines().find_map(|line| line.strip_prefix(id)).unwrap().split(',').nth(2).unwrap();
    let rows = [("7", "Yes", "007"), ("1.23457E+19", "0", ids[1]), ("04-Mar", "TRUE", "3-4"), ("2", "", "'=1+1")];
    let rows: String = rows.iter().map(|(id, label, was)| format!("{id};{label};{};caf?\r\n", key(was))).collect();
    let bytes =
        format!("id;label;key;text\r\n{rows}").bytes().map(|x| if x == b'?' { 0xE9 } else { x }).collect::<Vec<_>>();
    std::fs::write(&path, bytes).unwrap();
    let filled = current.clone().with_sheet(&path).unwrap();
    assert_eq!(filled.truth(0), [Some(true), Some(false), Some(true), None, None, None]);
    let count = quick().assess(&REFERENCE, &filled).unwrap().sheet.unwrap();
    assert_eq!((count.filled, count.unfilled), (3, 1));
    assert!(sheet.write(&path).unwrap_err().to_string().contains("is not replaced"));

    let read = |table: &str| {
        std::fs::write(&path, table).unwrap();
        current.clone().with_sheet(&path).map(|notes| notes.truth(0)[0]).map_err(|error| error.to_string())
    };
    assert_eq!(read("id,label\n7,1\n"), Ok(Some(true)));
    assert_eq!(read("id,label\n7,\n"), Ok(None));
    for (table, problem) in [
        ("id,label\nsame,1\n", "several current notes"),
        ("id,label\n8,1\n", "no scored current note"),
        ("id,label,key\n7,1,n00\n", "of another file"),
        ("id,label\n7,1\n007,0\n", "record 2: an earlier row"),
    ] {
        assert!(read(table).unwrap_err().contains(problem), "{table}");
    }
}
