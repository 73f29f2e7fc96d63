//! A table for a spreadsheet or a program.

use super::{Cell, Table};
use crate::plain;

impl Table {
    /// The header and the rows, with numbers in full. Text that a spreadsheet would run as a formula gets an
    /// apostrophe in front.
    pub fn csv(&self) -> String {
        let mut columns: Vec<(usize, &str)> = Vec::new();
        for column in 0..self.header.len() {
            columns.push((column, ""));
            for &(ending, _) in self.rows.iter().flat_map(|row| &row.cells[column].numbers) {
                if !columns.contains(&(column, ending)) {
                    columns.push((column, ending));
                }
            }
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |fields: Vec<String>| writer.write_record(fields).expect("rows are equally long");
        write(columns.iter().map(|&(column, ending)| text(&self.header[column].shown) + ending).collect());
        for row in &self.rows {
            write(columns.iter().map(|&(column, ending)| field(&row.cells[column], ending)).collect());
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes every write")).into_owned()
    }
}

fn field(cell: &Cell, ending: &str) -> String {
    if cell.numbers.is_empty() && ending.is_empty() {
        return text(&cell.shown);
    }
    let number = cell.numbers.iter().find(|(own, value)| *own == ending && value.is_finite());
    number.map(|(_, value)| value.to_string()).unwrap_or_default()
}

fn text(text: &str) -> String {
    noteshift_core::spreadsheet_text(&plain::line(text)).into_owned()
}
