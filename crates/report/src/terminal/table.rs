//! Aligned columns.

use textwrap::core::display_width;

use super::WIDTH;
use crate::plain;

const GAP: &str = "  ";
const NARROWEST_LABEL: usize = 20;
const MOST_LINES_OF_LABEL: usize = 3;

/// Rows of a tag, a label that wraps, and figures set to the right.
pub(super) struct Table {
    rows: Vec<Row>,
}

struct Row {
    cells: Vec<String>,
    /// Lines that go under the label.
    remarks: Vec<String>,
}

impl Table {
    pub(super) fn new(header: &[&str]) -> Self {
        let cells = header.iter().map(|&title| title.to_owned()).collect();
        Self { rows: vec![Row { cells, remarks: Vec::new() }] }
    }

    /// Adds a row with a cell for each title. Any text will do: it is made safe here.
    pub(super) fn push(&mut self, cells: &[String], remarks: &[String]) {
        let safe = |texts: &[String]| texts.iter().map(|text| plain::line(text)).collect();
        self.rows.push(Row { cells: safe(cells), remarks: safe(remarks) });
    }

    /// The table under a heading, or nothing if it has no rows.
    pub(super) fn under(&self, heading: String) -> Vec<String> {
        if self.rows.len() == 1 {
            return Vec::new();
        }
        let widest = |column: usize| self.rows.iter().map(|row| display_width(&row.cells[column])).max().unwrap_or(0);
        let mut widths: Vec<usize> = (0..self.rows[0].cells.len()).map(widest).collect();
        let others = widths.iter().sum::<usize>() - widths[1] + GAP.len() * widths.len();
        widths[1] = widths[1].min(WIDTH.saturating_sub(others).max(NARROWEST_LABEL));
        let indent = " ".repeat(widths[0] + 2 * GAP.len());

        let mut lines = vec![heading];
        for row in &self.rows {
            let label = plain::head(&row.cells[1], MOST_LINES_OF_LABEL * widths[1] - widths[1] / 2);
            let label = textwrap::wrap(&label, widths[1]);
            let mut line = String::new();
            for (column, &width) in widths.iter().enumerate() {
                let cell: &str = if column == 1 { &label[0] } else { &row.cells[column] };
                let padding = " ".repeat(width.saturating_sub(display_width(cell)));
                line.extend(if column < 2 { [GAP, cell, &padding] } else { [GAP, &padding, cell] });
            }
            lines.push(line.trim_end().to_owned());
            lines.extend(label[1..].iter().map(|rest| format!("{indent}{rest}")));
            lines.extend(row.remarks.iter().map(|remark| plain::head(&format!("{indent}{GAP}{remark}"), WIDTH)));
        }
        lines
    }
}
