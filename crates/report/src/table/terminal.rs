//! Aligned columns.

use textwrap::core::display_width;

use super::{Cell, Table};
use crate::{Terminal, plain};

const GAP: &str = "  ";
const NARROWEST_WRAPPED: usize = 20;

impl Table {
    /// Aligned plain text, with no line break at its end. The widest column of text wraps to keep within 100 columns.
    pub fn terminal(&self) -> String {
        Terminal::new().table(self)
    }
}

impl Terminal {
    /// A table, whose widest column of text wraps.
    pub fn table(self, table: &Table) -> String {
        let layout = Layout::of(table, self.width());
        let fits = self.columns.is_none_or(|columns| layout.width() <= columns);
        let mut lines: Vec<String> =
            self.wrap(&plain::line(&table.title), "").iter().map(|line| self.bold(line)).collect();
        if fits {
            let rule: Vec<Cell> = layout.widths.iter().map(|&width| "─".repeat(width).into()).collect();
            lines.extend(layout.lines(&table.header));
            lines.extend(layout.lines(&rule));
        }
        let indent = if fits { layout.indent() } else { GAP.to_owned() } + GAP;
        for row in &table.rows {
            lines.extend(if fits { layout.lines(&row.cells) } else { self.entry(&layout, &table.header, &row.cells) });
            lines.extend(row.remarks.iter().flat_map(|remark| self.wrap(remark, &indent)));
            lines.extend((!row.remarks.is_empty()).then(String::new));
        }
        lines.extend(self.wrap(&table.note, GAP));
        lines.join("\n").trim_end().to_owned()
    }

    /// A row as an entry of a list: the cells that name it, and under them the rest, each after its column's name.
    fn entry(self, layout: &Layout, header: &[Cell], cells: &[Cell]) -> Vec<String> {
        let text = |cell: &Cell| plain::line(&cell.shown);
        let (names, rest) = cells.split_at(layout.wrapped.unwrap_or(0) + 1);
        let names: Vec<String> = names.iter().map(text).filter(|name| !name.is_empty()).collect();
        let (indent, mut lines) = (GAP.repeat(2), Vec::<String>::new());
        for (column, cell) in header[cells.len() - rest.len()..].iter().zip(rest) {
            let named = format!("{}: {}", text(column), text(cell));
            match lines.last_mut() {
                Some(line) if display_width(line) + 2 + display_width(&named) <= self.width() => {
                    *line += &format!("; {named}")
                }
                _ => lines.extend(self.wrap(&named, &indent)),
            }
        }
        [self.wrap(&names.join(": "), GAP), lines].concat()
    }
}

struct Layout {
    widths: Vec<usize>,
    numeric: Vec<bool>,
    wrapped: Option<usize>,
}

impl Layout {
    fn of(table: &Table, width: usize) -> Self {
        let widest = |column: usize| {
            let cells = table.rows.iter().map(|row| &row.cells[column]).chain([&table.header[column]]);
            cells.map(|cell| display_width(&plain::line(&cell.shown))).max().unwrap_or(0)
        };
        let mut widths: Vec<usize> = (0..table.header.len()).map(widest).collect();
        let numeric = table.numeric();
        let wrapped = (0..widths.len()).filter(|&column| !numeric[column]).max_by_key(|&column| widths[column]);
        if let Some(column) = wrapped {
            let others = widths.iter().sum::<usize>() - widths[column] + GAP.len() * widths.len();
            widths[column] = widths[column].min(width.saturating_sub(others).max(NARROWEST_WRAPPED));
        }
        Self { widths, numeric, wrapped }
    }

    fn width(&self) -> usize {
        self.widths.iter().map(|width| GAP.len() + width).sum()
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
