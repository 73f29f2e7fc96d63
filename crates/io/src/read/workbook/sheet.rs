//! The cells of one sheet, as text.

use std::collections::BTreeMap;

use calamine::{Data, Dimensions};

use crate::read::header::TITLE_ROWS;
use crate::read::records::Record;

/// Excel keeps 15 digits of a number.
const FIRST_ROUNDED: f64 = 1e15;

/// Only the cells that are filled take memory, however far apart they are. Rows and columns count from 0.
#[derive(Default)]
pub(super) struct Sheet {
    pub(super) name: String,
    pub(super) is_hidden: bool,
    rows: BTreeMap<u32, BTreeMap<usize, String>>,
    /// The last row of each merged cell, by its column and first row.
    merged: BTreeMap<(usize, u32), u32>,
}

impl Sheet {
    pub(super) fn new(name: String, is_hidden: bool, merged: &[Dimensions]) -> Self {
        let merged = merged.iter().map(|cell| ((cell.start.1 as usize, cell.start.0), cell.end.0)).collect();
        Self { name, is_hidden, rows: BTreeMap::new(), merged }
    }

    pub(super) fn set(&mut self, row: u32, column: usize, text: String) {
        self.rows.entry(row).or_default().insert(column, text);
    }

    /// The rows that are not empty.
    pub(super) fn rows(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.rows.iter().filter(|(_, cells)| cells.values().any(|text| !text.trim().is_empty())).map(|(&row, _)| row)
    }

    /// The first of those, among which is the header.
    pub(super) fn top(&self) -> Vec<Record> {
        let rows: Vec<_> = self.rows().take(TITLE_ROWS + 1).map(|row| (row, &self.rows[&row])).collect();
        let width = rows.iter().filter_map(|(_, cells)| cells.keys().next_back()).max().map_or(0, |last| last + 1);
        let record = |(row, cells): (u32, &BTreeMap<usize, String>)| {
            Record::of((0..width).map(|column| cells.get(&column).map_or("", String::as_str)), u64::from(row) + 1)
        };
        rows.into_iter().map(record).collect()
    }

    /// A cell that is merged down a column, such as a patient's beside their notes, has its value in every row.
    pub(super) fn cell(&self, row: u32, column: usize) -> &str {
        self.rows.get(&self.first_row_of(row, column)).and_then(|cells| cells.get(&column)).map_or("", String::as_str)
    }

    pub(super) fn first_row_of(&self, row: u32, column: usize) -> u32 {
        let above = self.merged.range((column, 0)..=(column, row)).next_back();
        above.filter(|&(_, &last)| row <= last).map_or(row, |(&(_, first), _)| first)
    }
}

/// An error such as `#N/A` is an empty cell.
pub(super) fn text(cell: Data) -> String {
    match cell {
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => text,
        // This is how Excel shows such a number, and how a rounded id is noticed.
        Data::Float(number) if number.abs() >= FIRST_ROUNDED => format!("{number:.14E}").replace('E', "E+"),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => time.as_f64().to_string(),
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
            }
        },
        Data::Error(_) => String::new(),
        other => other.to_string(),
    }
}
