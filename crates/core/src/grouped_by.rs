//! Where the groups of a corpus came from.

use std::fmt;

use serde::Serialize;

/// What put a corpus's notes into groups. The default is that nothing has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GroupedBy {
    /// The column of patients, or of whatever else the caller named.
    pub column: Option<String>,
    /// Whether rows with no value in such a column were tied because they have the same id.
    pub repeated_id: bool,
    /// Whether notes were tied because they were copied from each other.
    pub copied_text: bool,
    /// Whether the caller wants each note taken as independent.
    #[serde(skip)]
    pub is_off: bool,
}

impl fmt::Display for GroupedBy {
    /// Follows a number of groups, as in `80 groups by patient_id`. It is empty if nothing made them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let causes = [
            self.column.as_deref(),
            self.repeated_id.then_some("repeated id"),
            self.copied_text.then_some("copied text"),
        ];
        let causes: Vec<&str> = causes.into_iter().flatten().collect();
        if causes.is_empty() { Ok(()) } else { write!(f, " by {}", causes.join(" and ")) }
    }
}
