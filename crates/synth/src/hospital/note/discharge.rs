//! The sections that are written at discharge, other than the hospital course.

use std::fmt::Write;

use super::Length;
use super::arrival::medications;
use super::layout::Heading;
use super::pen::{DATE, NAME, PLACE, Pen, numbered};
use crate::hospital::labs;
use crate::hospital::stay::Stay;

/// Each test's name, with its lowest and highest value.
const PANELS: [[(&str, usize, usize); 4]; 3] = [
    [("WBC", 3, 18), ("Hct", 24, 46), ("MCV", 78, 102), ("Plt", 90, 420)],
    [("Glucose", 70, 210), ("UreaN", 6, 48), ("Na", 131, 146), ("HCO3", 18, 31)],
    [("ALT", 8, 90), ("AST", 10, 95), ("AlkPhos", 40, 190), ("Lipase", 10, 70)],
];
const READINGS: [&str; 6] = [
    "The heart is of normal size and the mediastinal contours are unchanged from the earlier study.",
    "There is mild atelectasis at both bases, with no pneumothorax and no large effusion.",
    "The liver, spleen, adrenal glands and kidneys show no focal lesion on this limited study.",
    "Degenerative changes are seen in the spine, and no suspicious lesion of bone is found.",
    "The ventricles and sulci are in keeping with age, and the visible sinuses are clear.",
    "Scattered calcifications line the aorta, which is of normal caliber along its whole length.",
];
const ADVICE: [&str; 6] = [
    "Please take your medicines exactly as they are listed here, and bring the list to each visit.",
    "Call your doctor or come back if you have a fever, chest pain or trouble breathing.",
    "Weigh yourself every morning, and tell the clinic if you gain more than three pounds.",
    "Do not drive or drink alcohol while you are taking medicine for pain.",
    "Walk a little more each day, and rest whenever you are tired.",
    "Please keep all of the appointments that are listed below.",
];

pub(super) fn sections(stay: &Stay, length: Length, pen: &mut Pen) -> Vec<(Heading, String)> {
    let arrival = &stay.presentation;
    let if_alive = |text: String| if stay.died { "Expired".to_owned() } else { text };
    let mut sections = vec![
        (Heading::Service, pen.one(&["MEDICINE", "MEDICINE", "SURGERY"]).to_string()),
        (Heading::Attending, format!("{NAME}.")),
        (Heading::Procedure, numbered(stay.procedures.iter().map(|procedure| procedure.title.to_owned()))),
        (Heading::DischargeMedications, if_alive(medications(&arrival.history, 0.9, pen))),
        (Heading::Disposition, if_alive(pen.one(&["Home", "Home With Service", "Extended Care"]).to_string())),
        (
            Heading::Diagnosis,
            numbered([&arrival.illness].into_iter().chain(&stay.complications).map(|item| item.title.into())),
        ),
        (Heading::Condition, if_alive("Mental Status: Clear and coherent.\nActivity Status: Ambulatory.".to_owned())),
        (Heading::FollowUp, if_alive(format!("Dr. {NAME} at {PLACE} on {DATE}."))),
    ];
    if pen.chance(0.4) {
        let findings =
            if stay.died { "No pulse or breath sounds. Pupils fixed." } else { "Walking the halls, much improved." };
        sections.push((Heading::DischargeExam, findings.to_owned()));
    }
    // These come last, so that their length changes no other section's words.
    let (draws, studies, paragraphs) =
        if length == Length::Long { (pen.number(10, 26), pen.number(8, 17), 4) } else { (1, 0, 1) };
    sections.push((Heading::Results, results(stay, draws, studies, pen)));
    let advice: Vec<_> = (0..paragraphs).map(|_| pen.some(&ADVICE, 3).join(" ")).collect();
    let letter = format!("Dear {NAME},\nYou were treated for {}. {}", arrival.illness.names[0], advice.join("\n\n"));
    sections.push((Heading::Instructions, if_alive(letter)));
    sections
}

fn results(stay: &Stay, draws: usize, studies: usize, pen: &mut Pen) -> String {
    let mut lines: Vec<_> =
        labs::results(stay).iter().map(|lab| format!("{DATE} BLOOD {}-{}", lab.test.label, lab.value)).collect();
    for panel in std::iter::repeat_n(&PANELS, draws).flatten() {
        let mut line = format!("{DATE} 0{}:{}AM BLOOD", pen.number(4, 9), pen.number(10, 59));
        for &(name, low, high) in panel {
            write!(line, " {name}-{}", pen.number(low, high)).expect("a string takes any text");
        }
        lines.push(line);
    }
    for _ in 0..studies {
        lines.push(format!(
            "\n{} on {DATE}. {}",
            pen.one(&["CT", "Radiograph", "MRI"]),
            pen.some(&READINGS, 4).join(" ")
        ));
    }
    lines.join("\n")
}
