//! Fitting text to a terminal.

use anstyle::Style;
use textwrap::core::display_width;

use crate::plain;

/// Longer lines are hard to read, however wide the terminal.
const WIDEST_TEXT: usize = 100;
const NARROWEST: usize = 30;

/// Writes results as text. None has a line break at its end.
///
/// By default the text is plain and 100 columns wide, and a table of many columns may be wider.
///
/// ```
/// use noteshift_report::{Page, Terminal};
///
/// let page = Page::new("Drift").with_paragraph("The model was trained on the notes of 2019, and scored on 2024.");
/// assert!(Terminal::new().with_columns(40).page(&page).lines().all(|line| line.chars().count() <= 40));
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Terminal {
    pub(crate) columns: Option<usize>,
    is_styled: bool,
}

impl Terminal {
    /// Plain text, 100 columns wide.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps every line within this many columns, or 30 if they are fewer. A table that cannot fit becomes a list.
    pub fn with_columns(self, columns: usize) -> Self {
        Self { columns: Some(columns.max(NARROWEST)), ..self }
    }

    /// Whether headings are bold, through escape codes.
    pub fn with_styles(self, is_styled: bool) -> Self {
        Self { is_styled, ..self }
    }

    /// The columns at which text wraps.
    pub(crate) fn width(self) -> usize {
        self.columns.map_or(WIDEST_TEXT, |columns| columns.min(WIDEST_TEXT))
    }

    /// Any text, made safe and wrapped. With an indent, no line can pass for one of a report's headings.
    pub(crate) fn wrap(self, text: &str, indent: &str) -> Vec<String> {
        if text.trim().is_empty() {
            return Vec::new();
        }
        let options = textwrap::Options::new(self.width()).initial_indent(indent).subsequent_indent(indent);
        textwrap::wrap(&plain::lines(text), options).into_iter().map(|line| line.trim_end().to_owned()).collect()
    }

    pub(crate) fn paragraph(self, text: &str) -> String {
        self.wrap(text, "  ").join("\n")
    }

    /// A line of text that is already safe, broken only if the terminal cannot hold it.
    pub(crate) fn fit(self, line: &str, indent: &str) -> Vec<String> {
        let options = textwrap::Options::new(self.columns.unwrap_or(usize::MAX)).subsequent_indent(indent);
        match display_width(line) <= options.width {
            true => vec![line.to_owned()],
            false => textwrap::wrap(line, options).into_iter().map(String::from).collect(),
        }
    }

    pub(crate) fn bold(self, line: &str) -> String {
        let style = if self.is_styled { Style::new().bold() } else { Style::new() };
        format!("{style}{line}{style:#}")
    }

    pub(crate) fn heading(self, text: &str) -> String {
        self.fit(&plain::line(text), "").iter().map(|line| self.bold(line)).collect::<Vec<_>>().join("\n")
    }

    /// A heading over a rule of its own length.
    pub(crate) fn underlined(self, text: &str, rule: char) -> String {
        let heading = self.heading(text);
        let longest = heading.lines().map(display_width).max().unwrap_or(0);
        format!("{heading}\n{}", rule.to_string().repeat(longest.min(self.width())))
    }
}
