//! One self-contained page.
//!
//! maud escapes every value that goes into the markup. Only the style sheet goes in as it is.

mod charts;
mod comparison;
mod finding;
mod page;
mod trend;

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

    /// Whether to leave out note passages and ids, and whatever may quote them or name a file.
    ///
    /// Labels of a few words remain, and they come from the notes. The page says so.
    #[must_use]
    pub fn with_sharing(mut self, for_sharing: bool) -> Self {
        self.for_sharing = for_sharing;
        self
    }
}
