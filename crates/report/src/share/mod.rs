//! The part of a result that may be shared.
//!
//! A page for sharing is drawn from a new result, into which only what is allowed has been copied. So a field that results
//! gain stays private until it is added here.

mod columns;
mod comparison;
mod finding;
mod trend;

use noteshift_core::{About, EncoderInfo, Finding, Headcount, Size, Support, Tally, Unit};

pub(crate) use self::comparison::comparison;
pub(crate) use self::trend::trend;

/// The smallest cell that CMS lets its data's users publish.
pub(crate) const FEWEST_PATIENTS: usize = 11;
/// What replaces a share that too few patients have, or that too few lack. Any other masked value is NaN.
pub(crate) const FEW: f64 = f64::NEG_INFINITY;
pub(crate) const ALL_BUT_FEW: f64 = f64::INFINITY;

/// What a page tells of that which it leaves out.
pub(crate) struct Withheld {
    pub(crate) knows_patients: bool,
    pub(crate) column: Option<String>,
    /// What each confirmed finding that was left out is about.
    pub(crate) findings: Vec<About>,
    pub(crate) warnings: usize,
    pub(crate) segments: usize,
    /// Whether an adjustment left out notes that have no like.
    pub(crate) has_unmatched: bool,
}

/// Decides what enough patients stand behind.
#[derive(Clone, Copy)]
struct Screen {
    knows_patients: bool,
}

impl Screen {
    /// With patients unknown, no words pass, and counts are held to as many notes.
    fn count(self, headcount: Headcount) -> usize {
        headcount.groups + if self.knows_patients { 0 } else { headcount.ungrouped }
    }

    fn is_enough(self, headcount: Headcount) -> bool {
        self.count(headcount) >= FEWEST_PATIENTS
    }

    /// The value, or its mask. A share of none or all hides no small count.
    fn value(self, unit: Unit, value: f64, support: Support) -> f64 {
        match (unit, self.is_enough(support.with), self.is_enough(support.without)) {
            (Unit::Mean, true, _) | (Unit::Share, true, true) => value,
            (Unit::Share, false, true) => {
                if value == 0.0 {
                    value
                } else {
                    FEW
                }
            }
            (Unit::Share, true, false) => {
                if value == 1.0 {
                    value
                } else {
                    ALL_BUT_FEW
                }
            }
            _ => f64::NAN,
        }
    }

    fn withheld<'a>(self, tally: &Tally, findings: impl Iterator<Item = &'a Finding>, warnings: &[String]) -> Withheld {
        let left_out = findings.filter(|finding| finding.confirmed && self.finding(finding).is_none());
        Withheld {
            knows_patients: self.knows_patients,
            column: tally.grouped_by.column.clone(),
            findings: left_out.map(|finding| finding.about).collect(),
            warnings: warnings.len(),
            segments: 0,
            has_unmatched: false,
        }
    }
}

/// A size that would give a small count away, between sides of at least this many patients, keeps only a rough range.
fn size(size: Size, patients: usize) -> Size {
    if patients < FEWEST_PATIENTS {
        return Size::UNKNOWN;
    }
    let few = FEWEST_PATIENTS as f64 / patients as f64;
    let (is_low, is_high) = (size.value > 0.0 && size.value < few, size.value < 1.0 && size.value > 1.0 - few);
    let mut shown = size;
    if is_low || is_high {
        shown.value = f64::NAN;
        shown.low = if is_low { 0.0 } else { (10.0 * size.low.min(1.0 - few)).floor() / 10.0 };
        shown.high = if is_high { 1.0 } else { (10.0 * size.high.max(few)).ceil() / 10.0 };
    }
    shown
}

/// An encoder may be named by a folder, a file or an address.
fn encoder() -> EncoderInfo {
    EncoderInfo::new("in the full report")
}
