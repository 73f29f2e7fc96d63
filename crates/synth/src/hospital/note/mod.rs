//! Discharge summaries. The words depend on the stay alone; each database lays them out and redacts them its own way.

mod arrival;
mod course;
mod discharge;
mod layout;
mod pen;

use layout::{Heading, Layout};
use pen::{DATE, NAME, PLACE, Pen};
use rand::RngExt;

use super::record::{Database, Record};
use super::stay::Stay;

pub(super) const ECG: &str = "SYNTHETIC NOTE: no real patient.\nSinus rhythm. No change from the previous tracing.\n";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Length {
    Short,
    Long,
}

#[derive(Default)]
pub(super) struct Notes {
    pub(super) summary: Option<String>,
    pub(super) addendum: Option<String>,
}

pub(super) fn write(record: &Record, stay: &Stay, length: Length) -> Notes {
    let (purpose, with_summary) = match record.database {
        Database::Iii => ("synthetic layout III", 0.97),
        Database::Iv => ("synthetic layout IV", 0.77),
    };
    let mut rng = noteshift_math::rng(stay.seed, purpose);
    if !rng.random_bool(with_summary) {
        return Notes::default();
    }
    let has_addendum = rng.random_bool(0.05) && !stay.died;
    let mut layout = Layout::new(record, stay, rng);
    let summary = layout.summary(&sections(stay, length));
    let addendum = has_addendum.then(|| {
        layout.addendum(&format!(
            "Discharge was put off until {DATE} while a bed was found at {PLACE}. Dr. {NAME} was told of the final \
             results for {}.",
            stay.presentation.illness.names[0]
        ))
    });
    Notes { summary: Some(summary), addendum }
}

fn sections(stay: &Stay, length: Length) -> Vec<(Heading, String)> {
    let pen = &mut Pen::new(stay.seed);
    if stay.is_newborn() {
        let course = "The infant fed well after a short time on oxygen, and passed the hearing screen.";
        let history = format!("Born at term on {DATE} at {PLACE}, and admitted for fast breathing.");
        return vec![(Heading::PresentIllness, history), (Heading::Course, course.to_owned())];
    }
    let mut sections = arrival::sections(&stay.presentation, pen);
    sections.push((Heading::Course, course::course(stay, pen)));
    sections.extend(discharge::sections(stay, length, pen));
    sections.sort_by_key(|&(heading, _)| heading);
    sections
}
