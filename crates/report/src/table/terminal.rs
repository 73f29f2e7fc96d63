//! Aligned columns.

use textwrap::core::display_width;

use super::{Cell, Table};
use crate::plain::{self, WIDTH};

const GAP: &str = "  ";
const NARROWEST_WRAPPED: usize = 20;

impl Table {
    /// Aligned plain text, with no line break at its end. The widest column of text wraps to keep within 100 columns.
    pub fn terminal(&self) -> String {
        let layout = Layout::of(self);
        let rule: Vec<Cell> = layout.widths.iter().map(|&width| "─".repeat(width).into()).collect();
        let mut lines: Vec<String> = plain::wrap(&plain::line(&self.title), "");
        lines.extend(layout.lines(&self.header));
        lines.extend(layout.lines(&rule));
        for row in &self.rows {
            lines.extend(layout.lines(&row.cells));
            lines.extend(row.remarks.iter().flat_map(|remark| plain::wrap(remark, &(layout.indent() + GAP))));
            lines.extend((!row.remarks.is_empty()).then(String::new));
        }
        lines.extend(plain::wrap(&self.note, GAP));
        lines.join("\n").trim_end().to_owned()
    }
}

struct Layout {
    widths: Vec<usize>,
    numeric: Vec<bool>,
    wrapped: Option<usize>,
}

impl Layout {
    fn of(table: &Table) -> Self {
        let widest = |column: usize| {
            let cells = table.rows.iter().map(|row| &row.cells[column]).chain([&table.header[column]]);
            cells.map(|cell| display_width(&plain::line(&cell.shown))).max().unwrap_or(0)
        };
        let mut widths: Vec<usize> = (0..table.header.len()).map(widest).collect();
        let numeric = table.numeric();
        let wrapped = (0..widths.len()).filter(|&column| !numeric[column]).max_by_key(|&column| widths[column]);
        if let Some(column) = wrapped {
            let others = widths.iter().sum::<usize>() - widths[column] + GAP.len() * widths.len();
            widths[column] = widths[column].min(WIDTH.saturating_sub(others).max(NARROWEST_WRAPPED));
        }
        Self { widths, numeric, wrapped }
    }

    /// The space up to the wrapped column.
    fn indent(&self) -> String {
        let before = &self.widths[..self.wrapped.unwrap_or(0)];
        " ".repeat(before.iter().sum::<usize>() + GAP.len() * (before.len() + 1))
    }

    fn lines(&self, cells: &[Cell]) -> Vec<String> {
        let mut lines = vec![String::new()];
        for (column, (cell, &width)) in cells.iter().zip(&self.widths).enumerate() {
            let mut text = plain::line(&cell.shown);
            if self.wrapped == Some(column) && display_width(&text) > width {
                let parts = textwrap::wrap(&text, width);
                lines.extend(parts[1..].iter().map(|rest| format!("{}{rest}", self.indent())));
                text = parts[0].to_string();
            }
            let padding = " ".repeat(width.saturating_sub(display_width(&text)));
            lines[0].extend(if self.numeric[column] { [GAP, &padding, &text] } else { [GAP, &text, &padding] });
        }
        lines[0] = lines[0].trim_end().to_owned();
        lines
    }
}
