//! Words, sentences, sections and redaction marks of clinical notes, and an encoder that needs no model.
//!
//! [`Document`] reads a text once. Everything it gives back has offsets into that text as it came. Stems and negation
//! follow English; other languages are still cut into words, Thai and Chinese among them.
//!
//! ```
//! use noteshift_text::Document;
//!
//! let note = Document::new("Denies fever or chills. Rash on arm.");
//! let negated: Vec<_> = note.terms().filter(|term| term.negation.is_some()).map(|term| note.slice(term.tokens)).collect();
//! assert_eq!(negated, ["fever", "chills"]);
//! ```

mod codes;
mod copied;
pub mod date;
mod document;
mod field;
mod key;
mod lexical;
mod lexicon;
mod negation;
mod redaction;
mod section;
mod token;
mod unicode;

pub use copied::{tie_copies, tie_sides};
pub use document::{Document, Term};
pub use field::Field;
pub use key::Key;
pub use lexical::Lexical;
pub use redaction::{Redaction, normalise_redactions, redaction_marks};
pub use section::{Heading, Section};
pub use token::{Class, Gap, Token};
pub use unicode::{is_spaceless, normal_form};
