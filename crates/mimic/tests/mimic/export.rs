//! The CSV files.

use std::fs;

use noteshift_core::Silent;
use noteshift_io::Reader;
use noteshift_mimic::{Export, Labeller, MimicTask, Part, Summaries};

use crate::support::{Folder, TEMPLATED};

#[test]
fn admissions_have_the_fixed_columns() {
    let folder = Folder::iv();
    Export::new().write_admissions(folder.join("out.csv"), folder.open().admissions()).unwrap();
    let expected = "hadm_id,subject_id,died,los_days,age,diagnosis_count,any_procedure,palliative,icu\n\
                    11,1,0,1,94,1,0,0,0\n21,2,0,2.5,42,2,1,1,1\n";
    assert_eq!(fs::read_to_string(folder.join("out.csv")).unwrap(), expected);
}

#[test]
fn notes_read_back_as_a_corpus_with_their_labels() {
    let folder = Folder::iv().with_notes_iv(&[("11", "DS", 1, TEMPLATED), ("21", "DS", 1, "No headings.")]);
    let (database, path) = (folder.open(), folder.join("out.csv.gz"));
    let summaries = Summaries::open(&database, None, &Silent).unwrap();
    let export = Export::new().with_capped_ages(true);
    let export = export.with_labels(Labeller::new(MimicTask::Diagnoses, &database, None, &Silent).unwrap());

    let done = export.write_summaries(&path, &summaries, Part::Whole, &Silent).unwrap();
    assert_eq!((done.rows, done.labels.without_mapper), (2, 1));
    let corpus = Reader::new()
        .with_group_column("subject_id")
        .with_attribute("diagnoses")
        .with_attribute("age")
        .read(&path)
        .unwrap();
    let [first, second] = corpus.notes() else { panic!("two notes were written") };
    assert_eq!((first.id(), first.group(), first.text()), ("11", Some("1"), TEMPLATED.trim()));
    assert_eq!(
        [first.attribute("diagnoses"), first.attribute("age"), second.attribute("diagnoses")],
        [Some("E849"), Some("91"), None]
    );

    let done = export.write_summaries(&path, &summaries, Part::HospitalCourse, &Silent).unwrap();
    assert_eq!((done.rows, done.without_part), (1, 1));
}

#[test]
fn a_tasks_file_has_only_its_admissions_and_its_filtered_text() {
    let folder = Folder::iii();
    let (database, path) = (folder.open(), folder.join("out.csv"));
    let notes = [(11, "PRESENT ILLNESS: pt died"), (12, "PHYSICAL EXAM: expired")];
    let written = |task| {
        let export = Export::for_task(Labeller::new(task, &database, None, &Silent).unwrap());
        export.write_notes(&path, notes.map(|(id, text)| (database.admission(id).unwrap(), text))).unwrap();
        let corpus = Reader::new().with_attribute(task.name()).read(&path).unwrap();
        let row = |note: &noteshift_core::Note| {
            format!("{}|{}|{}", note.id(), note.attribute(task.name()).unwrap(), note.text())
        };
        corpus.notes().iter().map(row).collect::<Vec<_>>()
    };
    assert_eq!(written(MimicTask::Mortality), ["12|1|PHYSICAL EXAM: "]);
    assert_eq!(written(MimicTask::LengthOfStay), ["11|3_to_7_days|PRESENT ILLNESS: pt died"]);
}
