//! Seeded properties of the section cutter, and a mutation fuzz.

use noteshift_math::Rng;
use noteshift_mimic::{SectionKind, SummarySections};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::{DICTATED, TEMPLATED};

/// The template in order, with the section that each heading opens.
const TEMPLATE: [(&str, Option<SectionKind>); 16] = [
    ("Allergies", Some(SectionKind::Allergies)),
    ("Attending", None),
    ("Chief Complaint", Some(SectionKind::ChiefComplaint)),
    ("Major Surgical or Invasive Procedure", None),
    ("History of Present Illness", Some(SectionKind::PresentIllness)),
    ("Past Medical History", Some(SectionKind::MedicalHistory)),
    ("Social History", Some(SectionKind::SocialHistory)),
    ("Family History", Some(SectionKind::FamilyHistory)),
    ("Physical Exam", Some(SectionKind::PhysicalExam)),
    ("Pertinent Results", None),
    ("Brief Hospital Course", Some(SectionKind::HospitalCourse)),
    ("Medications on Admission", Some(SectionKind::AdmissionMedications)),
    ("Discharge Medications", None),
    ("Discharge Disposition", None),
    ("Discharge Condition", None),
    ("Followup Instructions", None),
];

fn body(rng: &mut Rng, number: usize) -> String {
    let lines =
        ["Gen: well", "", " ", "T 38.5°C", "# Anemia: stable", "He said: \"no\"", "___ y/o", "NEURO:", "1. Aspirin"];
    let mut body: Vec<&str> = (0..rng.random_range(0..6)).map(|_| *lines.choose(rng).unwrap()).collect();
    let ends = format!("text {number}");
    body.insert(0, &ends);
    body.push(&ends);
    body.join("\n")
}

#[test]
fn planted_sections_come_back_whatever_is_missing_and_however_lines_end() {
    let mut rng = noteshift_math::rng(0, "planted sections");
    for trial in 0..2000 {
        let (line_end, gap) =
            (*["\n", "\r\n", "\r"].choose(&mut rng).unwrap(), *["\n", "\n\n", "\n \n"].choose(&mut rng).unwrap());
        let (mut text, mut planted) = (String::new(), Vec::new());
        for (number, (heading, section)) in TEMPLATE.into_iter().enumerate() {
            let body = if rng.random_bool(0.1) { String::new() } else { body(&mut rng, number) };
            let is_there = rng.random_bool(0.8);
            if is_there {
                text += &format!("{heading}:{}{body}{gap}", ["\n", " ", " \n"].choose(&mut rng).unwrap());
            }
            planted.extend(
                section.map(|section| (section, (is_there && !body.is_empty()).then(|| body.replace('\n', line_end)))),
            );
        }
        let text = text.replace('\n', line_end);
        let sections = SummarySections::find(&text);
        for (section, body) in planted {
            assert_eq!(sections.text(section), body.as_deref(), "{section:?} in trial {trial}:\n{text}");
        }
    }
}

fn mutate(text: &str, rng: &mut Rng) -> String {
    let pieces =
        ["\n", "\r", ":", "___", "[**", "**]", "°", "İ", "\u{2028}", "\0", " ", "on discharge", "\nExam:", "\nHPI:"];
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..rng.random_range(1..12) {
        let start = rng.random_range(0..=chars.len());
        let end = (start + rng.random_range(0..80)).min(chars.len());
        let (removed, added): (_, Vec<char>) = match rng.random_range(0..5) {
            0 => (start..end, Vec::new()),
            1 => (start..end, chars[start..end].iter().flat_map(|c| c.to_uppercase()).collect()),
            2 => {
                let to = rng.random_range(0..=chars.len());
                (to..to, chars[start..end].to_vec())
            }
            _ => (start..end.min(start + 3), pieces.choose(rng).unwrap().chars().collect()),
        };
        chars.splice(removed, added);
    }
    chars.into_iter().collect()
}

#[test]
fn mutated_summaries_give_spans_that_slice_the_text_and_never_overlap() {
    let mut rng = noteshift_math::rng(0, "mutations");
    for trial in 0..20_000 {
        let text = mutate([TEMPLATED, DICTATED][trial % 2], &mut rng);
        let sections = SummarySections::find(&text);
        let all = SectionKind::ADMISSION.into_iter().chain([SectionKind::HospitalCourse]);
        let mut spans: Vec<_> = all.filter_map(|section| sections.span(section)).collect();
        spans.sort();
        assert!(spans.windows(2).all(|pair| !pair[0].overlaps(pair[1])), "trial {trial}:\n{text}");
        for span in spans {
            assert!(
                span.slice(&text).is_some_and(|body| !body.is_empty() && body == body.trim()),
                "trial {trial}:\n{text}"
            );
        }
    }
}

#[test]
fn a_flood_of_headings_is_cut_like_any_text() {
    for line in
        ["Physical Exam:\n", "___ ___ ___ ___ History:\n", "Allergies: ", "[**", "Admission exam:\nOn discharge:\n"]
    {
        let text = line.repeat(20_000) + "\nBrief Hospital Course:\nWell.";
        assert_eq!(SummarySections::find(&text).text(SectionKind::HospitalCourse), Some("Well."));
        assert!(SummarySections::find(&text).text(SectionKind::PhysicalExam).is_none_or(|exam| !exam.contains("Well")));
    }
}
