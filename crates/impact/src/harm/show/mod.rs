//! The result for people.

mod headline;
mod page;
