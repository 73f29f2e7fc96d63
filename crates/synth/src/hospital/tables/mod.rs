//! The files of the two databases.

mod gems;
mod iii;
mod iv;
mod sheet;

use std::collections::BTreeMap;

pub(super) use gems::write_gems;
pub(super) use iii::MimicIii;
pub(super) use iv::MimicIv;
use jiff::civil::DateTime;
use noteshift_core::{CodeKind, IcdVersion};
pub(super) use sheet::Folder;

use super::Contents;
use super::catalog::CATALOG;
use super::record::Record;
use super::stay::{MINUTES_A_DAY, Stay, minutes};

const KINDS: [CodeKind; 2] = [CodeKind::Diagnosis, CodeKind::Procedure];

impl Contents {
    pub(super) fn count(&mut self, record: &Record) {
        self.patients += 1;
        for (_, stay) in &record.admissions {
            self.admissions += 1;
            self.icu += usize::from(stay.icu_share.is_some());
            self.deaths += usize::from(stay.died);
        }
    }
}

/// Each code that can be recorded, with its title.
fn titles(kind: CodeKind, version: IcdVersion) -> BTreeMap<&'static str, &'static str> {
    let items = CATALOG.items(kind).into_iter();
    items.flat_map(|item| item.codes(version).iter().map(|&code| (code, item.title))).collect()
}

/// The shifted times in and out of the ICU and the days between, for each visit. A long stay makes two.
fn icu_visits(record: &Record, stay: &Stay) -> Vec<(DateTime, DateTime, String)> {
    let Some(share) = stay.icu_share else { return Vec::new() };
    let visits = if stay.minutes > 20 * MINUTES_A_DAY { 2 } else { 1 };
    let length = (share * stay.minutes as f64) as i64 / visits;
    let visit = |index| {
        let start = record.shifted(stay.admitted) + minutes(45 + index * stay.minutes / 2);
        (start, start + minutes(length), format!("{:.4}", length as f64 / MINUTES_A_DAY as f64))
    };
    (0..visits).map(visit).collect()
}
