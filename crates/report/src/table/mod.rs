//! Rows of text and numbers, in four forms.

mod cell;
mod csv;
mod terminal;

use maud::{Markup, html};
use noteshift_core::Quote;

pub use self::cell::Cell;
use crate::plain;

const LONGEST_UNWRAPPED: usize = 16;

/// A titled table, for a terminal, Markdown, CSV or HTML. A row that is too short is filled with empty cells.
///
/// ```
/// use noteshift_report::{Cell, Table};
///
/// let mut table = Table::new("Accuracy", ["method", "notes", "accuracy"]).with_note("± one standard error");
/// table.push(["probe".into(), 1200.into(), Cell::plus_minus(0.807, 0.02, 2)]);
///
/// assert!(table.terminal().contains("probe   1,200  0.81 ± 0.02"));
/// assert_eq!(table.csv(), "method,notes,accuracy,accuracy se\nprobe,1200,0.807,0.02\n");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    title: Quote,
    note: Quote,
    header: Vec<Cell>,
    rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
struct Row {
    cells: Vec<Cell>,
    /// Lines that go under the row in a terminal.
    remarks: Vec<Quote>,
}

impl Table {
    /// A table with these column names and no rows. An empty title is not shown.
    pub fn new(title: impl Into<String>, header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let header = header.into_iter().map(|name| name.into().into()).collect();
        Self { title: title.into().into(), note: Quote::default(), header, rows: Vec::new() }
    }

    /// Adds a remark under the table. CSV has neither this nor the title.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.note = note.into().into();
        self
    }

    /// Adds several rows.
    #[must_use]
    pub fn with_rows(mut self, rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>) -> Self {
        rows.into_iter().for_each(|row| self.push(row));
        self
    }

    /// Adds a row.
    pub fn push(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.push_with_remarks(cells, Vec::new());
    }

    pub(crate) fn push_with_remarks(&mut self, cells: impl IntoIterator<Item = Cell>, remarks: Vec<String>) {
        let mut cells: Vec<Cell> = cells.into_iter().collect();
        if cells.len() > self.header.len() {
            self.header.resize(cells.len(), "".into());
            self.rows.iter_mut().for_each(|row| row.cells.resize(cells.len(), "".into()));
        }
        cells.resize(self.header.len(), "".into());
        self.rows.push(Row { cells, remarks: remarks.into_iter().map(Quote::from).collect() });
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// GitHub's Markdown, with no line break at its end.
    pub fn markdown(&self) -> String {
        let row = |cells: &[Cell]| {
            let cells: Vec<String> = cells.iter().map(|cell| plain::markdown(&cell.shown)).collect();
            format!("| {} |", cells.join(" | "))
        };
        let rule: String = self.numeric().iter().map(|&numeric| if numeric { "--:|" } else { "---|" }).collect();
        let mut lines = vec![row(&self.header), format!("|{rule}")];
        lines.extend(self.rows.iter().map(|each| row(&each.cells)));
        let title = plain::markdown(&self.title);
        let title = if title.is_empty() { title } else { format!("**{title}**") };
        plain::blocks([title, lines.join("\n"), plain::markdown_paragraph(&self.note)])
    }

    /// A `<figure>` to go in a page. [`Page`](crate::Page) gives a whole file.
    pub fn html(&self) -> String {
        self.markup().into_string()
    }

    pub(crate) fn markup(&self) -> Markup {
        let numeric = self.numeric();
        html! {
            figure .table {
                @if !self.title.is_empty() { figcaption { (plain::line(&self.title)) } }
                div .scrolls {
                    table {
                        thead { tr {
                            @for (name, &numeric) in self.header.iter().zip(&numeric) {
                                th .number[numeric] scope="col" { (plain::line(&name.shown)) }
                            }
                        } }
                        tbody { @for row in &self.rows { tr {
                            @for (cell, &numeric) in row.cells.iter().zip(&numeric) {
                                @let is_short = cell.shown.len() <= LONGEST_UNWRAPPED;
                                td .number[numeric] .short[is_short] { (plain::line(&cell.shown)) }
                            }
                        } } }
                    }
                }
                @if !self.note.is_empty() { p .muted { (plain::line(&self.note)) } }
            }
        }
    }

    /// For each column, whether it holds any number.
    fn numeric(&self) -> Vec<bool> {
        (0..self.header.len()).map(|column| self.rows.iter().any(|row| !row.cells[column].is_text)).collect()
    }
}
