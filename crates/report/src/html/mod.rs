//! One self-contained page.
//!
//! maud escapes every value that goes into the markup. Only the style sheet goes in as it is.

mod charts;
mod columns;
mod comparison;
mod finding;
mod frame;
mod notice;
mod page;
mod trend;

pub use self::frame::framed;
pub(crate) use self::page::document;

/// Renders a result as one HTML file that has no script and makes no request.
#[derive(Clone, Copy, Debug, Default)]
pub struct Html {
    for_sharing: bool,
}

impl Html {
    /// A full report, which quotes notes and is as private as they are.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to show only the words, values and counts that at least 11 patients stand behind.
    ///
    /// Unless the result [knows its patients](noteshift_core::Tally::knows_patients), the page then has no word or value
    /// from the notes. It never has evidence, an id or a file's name.
    #[must_use]
    pub fn with_sharing(mut self, for_sharing: bool) -> Self {
        self.for_sharing = for_sharing;
        self
    }
}
