//! Finds the ways in which two sets of notes differ, and says which of them can be believed.
//!
//! Finders propose thousands of candidates without seeing the sides. [`Search`] tests them all under the same
//! relabellings, so each p-value allows for the whole search, then lists a few that do not repeat each other.
//! `docs/methods.md` has the details.
//!
//! ```
//! use noteshift_core::{Encoder, Note, Pool, Side, Silent, Verdict};
//! use noteshift_find::Search;
//!
//! let text = |row| format!("Bed {row}: {}", if row < 40 { "fever" } else { "no fever" });
//! let notes: Vec<Note> = (0..80).map(|row| Note::new(row.to_string(), text(row))).collect();
//! let embeddings = noteshift_text::Lexical::new().encode(&notes.iter().map(Note::text).collect::<Vec<_>>(), &Silent)?;
//! let pool = Pool::new(&notes[..40], &notes[40..], embeddings)?;
//!
//! let findings = Search::new(0.05)?.run(&pool, Verdict::Shifted, 0, &Silent)?;
//! assert!(findings.list().iter().any(|f| f.confirmed && f.more_in == Side::B && f.label.contains("no fever")));
//! # Ok::<(), noteshift_core::Error>(())
//! ```

mod claims;
mod explanation;
mod feed;
mod finders;
mod findings;
mod index;
mod rule;
mod score;
mod search;
mod size;

pub use claims::check_claims;
pub use explanation::describe;
pub use feed::inspect_feed;
pub use finders::{
    Census, Formats, Length, Numbers, Sections, Templates, Terms, Themes, Times, default_families, default_finders,
    runs,
};
pub use findings::Findings;
pub use index::read_ahead;
pub use rule::load_rule;
pub use search::{Gauge, Search};
