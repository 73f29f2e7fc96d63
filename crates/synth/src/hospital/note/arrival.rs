//! The eight sections that are known on admission. They are written first, and never see the rest of the stay.

use super::layout::Heading;
use super::pen::{DATE, NAME, OLD_AGE, PLACE, Pen, numbered, prose};
use crate::hospital::catalog::{CATALOG, Item};
use crate::hospital::stay::Presentation;

const ALLERGIES: [&str; 5] = [
    "No Known Allergies / Adverse Drug Reactions",
    "No known drug allergies",
    "Penicillins",
    "Sulfa",
    "Codeine / Latex",
];
const HOMES: [&str; 5] = [
    "Lives alone.",
    "Lives with a partner.",
    "Lives with an adult child.",
    "Lives in senior housing.",
    "Lives with friends.",
];
const HABITS: [&str; 4] =
    ["No alcohol or drugs.", "Drinks socially.", "Two or three beers a week.", "Stopped drinking years ago."];
const FAMILY: [&str; 5] = [
    "Non-contributory.",
    "Mother with diabetes, father with hypertension.",
    "No early heart disease or cancer.",
    "A sister has breast cancer.",
    "Father had a stroke in his seventies.",
];
const BACKGROUND: [&str; 8] = [
    "There has been no recent travel.",
    "No one at home has been sick.",
    "There was a similar episode last year that settled by itself.",
    "Medicines have been taken as prescribed.",
    "Over-the-counter remedies did not help.",
    "Part of the history was given by a relative.",
    "Two doses of the usual medicines were missed.",
    "The review of systems is otherwise negative.",
];
/// From well to gravely ill.
const APPEARANCES: [[&str; 2]; 4] = [
    ["well appearing, comfortable", "alert, in no distress"],
    ["tired but conversant", "uncomfortable, oriented"],
    ["ill appearing, slow to answer", "in moderate distress"],
    ["lethargic, cool and clammy", "obtunded, labored breathing"],
];

pub(super) fn sections(arrival: &Presentation, pen: &mut Pen) -> Vec<(Heading, String)> {
    // Some of the symptoms belong to another illness, so the words only suggest the diagnosis.
    let count = pen.number(1, 3);
    let mut symptoms = pen.some(&arrival.illness.symptoms, count);
    let other = other_illness(arrival, pen);
    let stray = *pen.one(&other.symptoms);
    if pen.chance(0.5) && !symptoms.contains(&stray) {
        symptoms.insert(pen.number(0, 1), stray);
    }
    let told: Vec<&Item> = arrival.history.iter().copied().filter(|_| pen.chance(0.75)).collect();
    let names: Vec<&str> = told.iter().map(|item| *pen.one(&item.names)).collect();
    let complaint = if pen.chance(0.1) { format!("\"{}\"", symptoms[0]) } else { symptoms[0].to_owned() };
    let mut sections = vec![
        (Heading::Allergies, pen.one(&ALLERGIES).to_string()),
        (Heading::Complaint, complaint),
        (Heading::PresentIllness, present_illness(arrival, &symptoms, &names, pen)),
        (Heading::History, numbered(names.iter().map(|name| name.to_string()))),
        (Heading::Social, format!("{} {}", pen.one(&HOMES), pen.one(&HABITS))),
        (Heading::Exam, exam(arrival, pen)),
        (Heading::AdmissionMedications, medications(&arrival.history, 0.6, pen)),
    ];
    if pen.chance(0.92) {
        sections.push((Heading::Family, pen.one(&FAMILY).to_string()));
    }
    sections
}

/// A prescription for about `share` of the problems.
pub(super) fn medications(problems: &[&Item], share: f64, pen: &mut Pen) -> String {
    numbered(problems.iter().filter_map(|problem| {
        let (drug, dose) = (pen.one(&problem.treatments), pen.one(&[5, 10, 20, 25, 40, 100]));
        pen.chance(share).then(|| format!("{drug} {dose} mg PO {}", pen.one(&["DAILY", "BID", "QHS"])))
    }))
}

fn other_illness(arrival: &Presentation, pen: &mut Pen) -> &'static Item {
    std::iter::repeat_with(|| pen.one(&CATALOG.acute)).find(|&other| other != arrival.illness).expect("it never ends")
}

fn present_illness(arrival: &Presentation, symptoms: &[&str], history: &[&str], pen: &mut Pen) -> String {
    let age = if arrival.age > 89 { OLD_AGE.to_string() } else { arrival.age.to_string() };
    let (title, person, pronoun) = if arrival.is_female { ("Ms.", "woman", "She") } else { ("Mr.", "man", "He") };
    let history =
        if history.is_empty() { "no notable history".to_owned() } else { prose(&history[..history.len().min(3)]) };
    let mut sentences = vec![
        format!("{title} {NAME} is a {age} year old {person} with {history} who presents with {}.", prose(symptoms)),
        format!(
            "This began {} days ago and has {}.",
            pen.number(2, 9),
            pen.one(&["worsened", "come and gone", "persisted"])
        ),
    ];
    let absent: Vec<_> =
        other_illness(arrival, pen).symptoms.iter().copied().filter(|s| !symptoms.contains(s)).collect();
    if !absent.is_empty() {
        sentences.push(format!("{pronoun} denies {}.", pen.few(&absent, 2)));
    }
    for problem in arrival.history.iter().filter(|problem| !problem.symptoms.is_empty()) {
        sentences.push(format!("{pronoun} also describes {}.", pen.few(&problem.symptoms, 2)));
    }
    sentences.extend(pen.some(&BACKGROUND, 2).into_iter().map(str::to_owned));
    if pen.chance(0.4) {
        sentences.push(format!("{pronoun} was seen by Dr. {NAME} at {PLACE} on {DATE} and sent here."));
    }
    let suspected = if pen.chance(0.6) { arrival.illness } else { other_illness(arrival, pen) };
    if pen.chance(0.6) {
        let (name, treatment) = (pen.one(&suspected.names), pen.one(&suspected.treatments));
        sentences
            .push(format!("In the emergency department there was concern for {name}, and the plan was {treatment}."));
    }
    sentences.join(" ")
}

fn exam(arrival: &Presentation, pen: &mut Pen) -> String {
    let acuity = arrival.acuity;
    let appearance = &APPEARANCES[pen.around(acuity + 0.7, 0.6).clamp(0.0, 3.0) as usize];
    let source = if pen.chance(0.7) { arrival.illness } else { other_illness(arrival, pen) };
    format!(
        "{}Vitals: T {:.1} HR {:.0} BP {:.0}/{:.0} RR {:.0} O2 {:.0}% on {}\nGeneral: {}\n\
         Notable for {}.\nNeck: supple\nSkin: no rash",
        pen.one(&["", "ADMISSION PHYSICAL EXAM:\n", "On admission:\n"]),
        pen.around(98.6 + 0.4 * acuity, 0.8),
        pen.around(84.0 + 10.0 * acuity, 11.0),
        pen.around(128.0 - 11.0 * acuity, 14.0),
        pen.around(72.0 - 5.0 * acuity, 7.0),
        pen.around(18.0 + 2.0 * acuity, 2.0),
        pen.around(96.0 - 1.5 * acuity, 2.0).min(100.0),
        ["room air", "nasal cannula", "a non-rebreather"][pen.around(acuity - 0.2, 0.7).clamp(0.0, 2.0) as usize],
        pen.one(appearance),
        pen.few(&source.findings, 2),
    )
}
