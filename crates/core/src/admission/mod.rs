//! Hospital admissions, and the stage that matches them.

mod matcher;
mod stay;

pub use matcher::{AmbiguousMatch, MatchedPair, Matcher, Matches};
pub use stay::Admission;
