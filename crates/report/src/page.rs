//! A document of paragraphs, tables and charts.

use maud::html;
use noteshift_core::Quote;

use crate::{Chart, Table, Terminal, plain};

/// A title over headings, paragraphs, tables and charts, in the order in which they are added.
///
/// ```
/// use noteshift_report::{Cell, Chart, Page, Table};
///
/// let page = Page::new("Outcome drift")
///     .with_paragraph("Trained on 2019.")
///     .with_table(Table::new("AUROC", ["year", "AUROC"]).with_rows([["2020".into(), Cell::number(0.81, 2)]]))
///     .with_chart("auroc.svg", Chart::bars("AUROC", ["2020"]).with_series("probe", [0.81]));
///
/// assert!(page.markdown().contains("![AUROC](auroc.svg)"));
/// assert_eq!(page.charts().map(|(file, _)| file).collect::<Vec<_>>(), ["auroc.svg"]);
/// assert!(page.html().starts_with("<!DOCTYPE html>"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Page {
    title: Quote,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
enum Block {
    Heading(Quote),
    Paragraph(Quote),
    Table(Table),
    Chart(String, Chart),
}

impl Page {
    /// A page with only a title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into().into(), blocks: Vec::new() }
    }

    /// Starts a section.
    pub fn with_heading(self, heading: impl Into<String>) -> Self {
        self.with(Block::Heading(heading.into().into()))
    }

    /// Adds plain text. Nothing in it is read as markup.
    pub fn with_paragraph(self, text: impl Into<String>) -> Self {
        self.with(Block::Paragraph(text.into().into()))
    }

    /// Adds a table.
    pub fn with_table(self, table: Table) -> Self {
        self.with(Block::Table(table))
    }

    /// Adds a chart. HTML holds it, Markdown links to it as `file`, and a terminal leaves it out.
    pub fn with_chart(self, file: impl Into<String>, chart: Chart) -> Self {
        self.with(Block::Chart(file.into(), chart))
    }

    fn with(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    /// Each chart with its file's name, for a caller that writes them beside the Markdown.
    pub fn charts(&self) -> impl Iterator<Item = (&str, &Chart)> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Chart(file, chart) => Some((file.as_str(), chart)),
            _ => None,
        })
    }

    /// Plain text, with no line break at its end.
    pub fn terminal(&self) -> String {
        Terminal::new().page(self)
    }

    /// A whole file of GitHub's Markdown.
    pub fn markdown(&self) -> String {
        let block = |block: &Block| match block {
            Block::Heading(heading) => format!("## {}", plain::markdown(heading)),
            Block::Paragraph(text) => plain::markdown_paragraph(text),
            Block::Table(table) => table.markdown(),
            Block::Chart(file, chart) => format!("![{}]({})", plain::markdown(chart.title()), plain::link(file)),
        };
        let title = format!("# {}", plain::markdown(&self.title));
        plain::blocks([title].into_iter().chain(self.blocks.iter().map(block))) + "\n"
    }

    /// One HTML file that has no script and makes no request.
    pub fn html(&self) -> String {
        let title = plain::line(&self.title);
        let body = html! {
            article .page {
                h1 { (title) }
                @for block in &self.blocks {
                    @match block {
                        Block::Heading(heading) => h2 { (plain::line(heading)) },
                        Block::Paragraph(text) => p { (plain::lines(text)) },
                        Block::Table(table) => (table.markup()),
                        Block::Chart(_, chart) => (chart.markup()),
                    }
                }
            }
        };
        crate::html::document(&title, body, env!("CARGO_PKG_VERSION"), "")
    }
}

impl Terminal {
    /// A page, without its charts.
    pub fn page(self, page: &Page) -> String {
        let block = |block: &Block| match block {
            Block::Heading(heading) => self.underlined(heading, '─'),
            Block::Paragraph(text) => self.paragraph(text),
            Block::Table(table) => self.table(table),
            Block::Chart(..) => String::new(),
        };
        let sections = page.blocks.chunk_by(|_, next| !matches!(next, Block::Heading(_)));
        let has_text =
            |section: &&[Block]| section.iter().any(|own| matches!(own, Block::Paragraph(_) | Block::Table(_)));
        let shown = sections.filter(has_text).flatten().map(block);
        plain::blocks([self.underlined(&page.title, '═')].into_iter().chain(shown))
    }
}
