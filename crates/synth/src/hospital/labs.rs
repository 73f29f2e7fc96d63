//! The few lab tests that the hospital runs.

use noteshift_math::Rng;

use super::stay::{Stay, normal};

pub(super) struct Test {
    pub(super) item_id: u32,
    pub(super) label: &'static str,
    pub(super) category: &'static str,
    pub(super) unit: &'static str,
    pub(super) range: (f64, f64),
    /// What acuity does to the logarithm of the value.
    slope: f64,
    /// The titles of the diagnoses that move it further the same way.
    causes: &'static [&'static str],
}

/// Under the item numbers that MIMIC gives them.
pub(super) const TESTS: [Test; 3] = [
    Test {
        item_id: 50912,
        label: "Creatinine",
        category: "Chemistry",
        unit: "mg/dL",
        range: (0.5, 1.2),
        slope: 0.15,
        causes: &["Acute kidney failure", "Chronic kidney disease"],
    },
    Test {
        item_id: 50813,
        label: "Lactate",
        category: "Blood Gas",
        unit: "mmol/L",
        range: (0.5, 2.0),
        slope: 0.2,
        causes: &["Sepsis", "Septic shock"],
    },
    Test {
        item_id: 51222,
        label: "Hemoglobin",
        category: "Hematology",
        unit: "g/dL",
        range: (11.5, 16.0),
        slope: -0.05,
        causes: &["Anemia", "Gastrointestinal hemorrhage", "Acute posthemorrhagic anemia"],
    },
];

pub(super) struct LabResult {
    pub(super) test: &'static Test,
    /// Minutes since admission.
    pub(super) minute: i64,
    pub(super) value: f64,
}

impl LabResult {
    pub(super) fn flag(&self) -> &'static str {
        if (self.test.range.0..=self.test.range.1).contains(&self.value) { "" } else { "abnormal" }
    }
}

/// Each test on arrival, and the first again halfway through the stay.
pub(super) fn results(stay: &Stay) -> Vec<LabResult> {
    let rng = &mut noteshift_math::rng(stay.seed, "synthetic labs");
    let draws = TESTS.iter().map(|test| (test, 30)).chain([(&TESTS[0], stay.minutes / 2)]);
    draws.map(|(test, minute)| LabResult { test, minute, value: value(test, stay, rng) }).collect()
}

fn value(test: &Test, stay: &Stay, rng: &mut Rng) -> f64 {
    let arrival = &stay.presentation;
    let problems = arrival.history.iter().chain(&stay.complications).chain([&arrival.illness]);
    let causes = problems.filter(|problem| test.causes.contains(&problem.title)).count() as f64;
    let middle = f64::midpoint(test.range.0, test.range.1);
    (10.0 * middle * (test.slope * (arrival.acuity + 4.0 * causes + 1.5 * normal(rng))).exp()).round() / 10.0
}
