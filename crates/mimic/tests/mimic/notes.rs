//! Rows of notes to one summary for each admission.

use noteshift_core::Silent;
use noteshift_mimic::{Part, Summaries};
use rand::seq::SliceRandom;

use crate::support::{DICTATED, Folder};

#[test]
fn line_breaks_commas_and_quotes_are_kept() {
    let text = "He said \"no, thanks\",\r\n\r\n\"\"twice\"\".\n11,DS,1,2183-06-02 00:00:00,x\nT 38°C";
    assert_eq!(Folder::iv().with_notes_iv(&[("11", "DS", 1, text)]).texts(Part::Whole), [(11, text.to_owned())]);
    assert_eq!(Folder::iii().with_notes_iii(&[("11", "2150-03-04", "Report", text)]).texts(Part::Whole)[0].1, text);
}

#[test]
fn two_reports_and_an_addendum_give_one_result_in_any_order() {
    let (first, second) =
        ("Chief Complaint:\nCough\nBrief Hospital Course:\nFirst.", "Brief Hospital Course:\nSecond.");
    let addendum = "Physical Exam:\nWell again.";
    let mut iii = [
        ("11", "2150-03-03", "Report", first),
        ("11", "2150-03-04", "Report", second),
        ("11", "2150-03-04", "Addendum", addendum),
        ("12", "2150-01-21", "Report", "One of a day."),
        ("12", "2150-01-21", "Report", "Another of that day."),
    ];
    let mut iv =
        [("11", "DS", 2, first), ("11", "DS", 10, second), ("11", "AD", 1, addendum), ("21", "DS", 1, "Other.")];
    let tied = Folder::iii().with_notes_iii(&iii).texts(Part::Whole);
    let mut rng = noteshift_math::rng(0, "row order");
    for _ in 0..12 {
        iii.shuffle(&mut rng);
        iv.shuffle(&mut rng);
        assert_eq!(Folder::iii().with_notes_iii(&iii).texts(Part::Whole), tied);
        for folder in [Folder::iii().with_notes_iii(&iii), Folder::iv().with_notes_iv(&iv)] {
            assert_eq!(folder.texts(Part::Whole)[0], (11, [first, second, addendum].join("\n\n")));
            assert_eq!(folder.texts(Part::HospitalCourse), [(11, "First.".to_owned())]);
            assert!(!folder.texts(Part::AdmissionNote)[0].1.contains("Well again"));
        }
    }
}

#[test]
fn every_note_that_is_not_used_is_counted() {
    let folder = Folder::iii()
        .with_notes_iii(&[
            ("12", "2150-03-05", "Report", "Copied."),
            ("11", "2150-03-04", "Report", "Copied."),
            ("11", "2150-03-04", "Addendum", "Left alone by the copy."),
            ("13", "2160-05-07", "Report", "Born."),
            ("", "2150-03-04", "Report", "Outpatient."),
            ("77", "2150-03-04", "Report", "Of another release."),
            ("14", "2151-03-02", "Report", " \n"),
            ("14", "2151-03-02", "Report", "Wrong patient."),
        ])
        .edited("NOTEEVENTS.csv", |text| text.replace(",,\"Wrong", ",1,\"Wrong"));
    assert_eq!(folder.texts(Part::Whole), [(12, "Copied.".to_owned())]);
    let counts = Summaries::open(&folder.open(), None, &Silent).unwrap().counts();
    assert_eq!((counts.notes, counts.summaries, counts.without_admission), (8, 1, 2));
    assert_eq!([counts.duplicates, counts.without_report, counts.newborn, counts.blank, counts.in_error], [1; 5]);
}

#[test]
fn an_admission_note_has_all_eight_labels_and_needs_one_of_the_first_three_sections() {
    let notes = [("11", "2150-03-04", "Report", DICTATED), ("12", "2150-01-21", "Report", "Allergies:\nNone\n")];
    let expected = "CHIEF COMPLAINT: \n\nPRESENT ILLNESS: Mr. [**Known lastname 12**] had chest pain.\n\n\
        MEDICAL HISTORY: Gout.\n\nMEDICATION ON ADMISSION: Aspirin.\n\nALLERGIES: \n\n\
        PHYSICAL EXAM: Pale.  HEART:  Regular.\n\nFAMILY HISTORY: \n\nSOCIAL HISTORY: Smokes.";
    assert_eq!(Folder::iii().with_notes_iii(&notes).texts(Part::AdmissionNote), [(11, expected.to_owned())]);
}

#[test]
fn an_admission_note_is_the_same_however_lines_end() {
    let note = |line_end| {
        let text = crate::support::TEMPLATED.replace('\n', line_end);
        Folder::iv().with_notes_iv(&[("11", "DS", 1, &text)]).texts(Part::AdmissionNote).remove(0).1
    };
    assert_eq!([note("\r"), note("\r\n")], [note("\n"), note("\n")]);
}
