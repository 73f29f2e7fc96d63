//! The Brief Hospital Course, which grows longer over the years and takes up a template of "Issues".

use super::pen::{DATE, NAME, PLACE, Pen, prose};
use crate::hospital::catalog::Item;
use crate::hospital::stay::{MINUTES_A_DAY, Stay, logistic};

const ROUTINE: [&str; 16] = [
    "Electrolytes were checked daily and replaced as needed.",
    "Pain was controlled with oral medicines.",
    "The diet was advanced as tolerated.",
    "Subcutaneous heparin was given to prevent clots.",
    "Physical therapy saw the patient and gave advice on mobility.",
    "Blood cultures showed no growth.",
    "The plan was discussed with the family, who agreed with it.",
    "A chest film was unchanged from the one before.",
    "Telemetry showed no sustained arrhythmia.",
    "Urine output was followed closely.",
    "The pharmacist reconciled the list of medicines.",
    "Nutrition recommended supplements with each meal.",
    "Social work met with the patient to talk about support.",
    "An echocardiogram showed no new abnormality.",
    "Records from the outside hospital were reviewed.",
    "A bowel regimen was started.",
];
const FOLLOW_UP: [&str; 5] = [
    "[] Repeat the blood count in one week",
    "[] Check electrolytes at the next visit",
    "[] Review the new medicines with the primary doctor",
    "[] Repeat imaging in six weeks",
    "[] Follow up the cultures that are still pending",
];

pub(super) fn course(stay: &Stay, pen: &mut Pen) -> String {
    let years = f64::from(stay.admitted.year() - 2008);
    let has_issues = pen.chance(0.7 * logistic(0.6 * (years - 7.0)));
    let arrival = &stay.presentation;
    let name = pen.one(&arrival.illness.names);
    let opening = format!(
        "The patient was admitted to {PLACE} on {DATE} with {}, due to {name}.",
        pen.few(&arrival.illness.symptoms, 2)
    );

    let mut active = vec![(*name, treatment(stay, years, pen))];
    for complication in &stay.complications {
        let (name, day) = (*pen.one(&complication.names), pen.number(1, days(stay)));
        active.push((
            name,
            format!("On day {day} there was {name}, managed with {}.", pen.few(&complication.treatments, 2)),
        ));
    }
    let chronic: Vec<_> = arrival.history.iter().filter_map(|problem| chronic(problem, pen)).collect();
    let ending = ending(stay, pen);

    if !has_issues {
        let paragraph =
            |problems: &[(&str, String)]| problems.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(" ");
        let paragraphs = [format!("{opening} {}", paragraph(&active)), paragraph(&chronic), ending];
        return paragraphs.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n");
    }
    let mut text = format!("{opening} {ending}");
    for (heading, problems) in [(*pen.one(&["ACTIVE ISSUES", "ACUTE ISSUES"]), active), ("CHRONIC ISSUES", chronic)] {
        if !problems.is_empty() {
            text += &format!("\n\n{heading}:");
            text.extend(problems.iter().map(|(name, account)| format!("\n# {name}: {account}")));
        }
    }
    if !stay.died {
        text += &format!("\n\nTRANSITIONAL ISSUES:\n{}\n# Contact: {NAME}", pen.some(&FOLLOW_UP, 2).join("\n"));
    }
    text
}

fn days(stay: &Stay) -> usize {
    (stay.minutes / MINUTES_A_DAY) as usize + 1
}

fn treatment(stay: &Stay, years: f64, pen: &mut Pen) -> String {
    let mut sentences = vec![format!("Treatment was with {}.", pen.few(&stay.presentation.illness.treatments, 3))];
    if stay.is_critical && pen.chance(0.8) {
        sentences.push(pen.one(&["Care began in the ICU.", "The patient needed intensive care."]).to_string());
    }
    if !stay.procedures.is_empty() && pen.chance(0.8) {
        let titles: Vec<_> = stay.procedures.iter().map(|procedure| procedure.title).collect();
        sentences.push(format!("The patient underwent {} on {DATE}.", prose(&titles).to_lowercase()));
    }
    let count = pen.around(4.0 + 0.4 * years + 0.1 * days(stay) as f64, 1.5).max(1.0) as usize;
    sentences.extend(pen.some(&ROUTINE, count).into_iter().map(str::to_owned));
    sentences.join(" ")
}

fn chronic(problem: &'static Item, pen: &mut Pen) -> Option<(&'static str, String)> {
    let (name, drug) = (*pen.one(&problem.names), pen.one(&problem.treatments));
    let text = if problem.symptoms.is_empty() {
        format!(
            "Home {drug} for {name} was {}.",
            pen.one(&["continued", "held and then restarted", "given at a lower dose"])
        )
    } else {
        format!("Psychiatry was consulted for {name} with {}, and advised {drug}.", pen.few(&problem.symptoms, 2))
    };
    pen.chance(0.75).then_some((name, text))
}

fn ending(stay: &Stay, pen: &mut Pen) -> String {
    let goals = match stay.is_palliative && pen.chance(0.9) {
        true => *pen.one(&[
            "Palliative care was consulted, and the family chose comfort measures. ",
            "After a meeting on goals of care, the focus moved to comfort and hospice. ",
        ]),
        false => "",
    };
    let outcome = match stay.died {
        true => pen.one(&["The patient expired", "The patient died with family present", "The patient passed away"]),
        false => pen.one(&[
            "The patient was discharged home",
            "The patient left for rehabilitation",
            "The patient went home",
        ]),
    };
    format!("{goals}{outcome} on hospital day {}.", days(stay))
}
