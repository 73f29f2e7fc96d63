//! Draws two sets of notes with a known shift, as in SIReNs (Vaez-Ghaemi, Jia and Agrawal).
//!
//! An [`Induction`] applies a [`ShiftRule`] to a [`Feature`]. Each [`Draw`](noteshift_core::Draw) has sides A and B and
//! held-out notes, with no text or group in two of them, and says how far apart the sides came out.
//!
//! ```
//! use noteshift_core::{Corpus, Inducer, Note, Side};
//! use noteshift_induce::{ShiftRule, Feature, Induction};
//!
//! let vaccines = |row: usize| if row % 2 == 0 { "MMR;VARCEL" } else { "FLU" };
//! let note = |row: usize| Note::new(row.to_string(), format!("Report {row}")).with_attribute("vaccines", vaccines(row));
//! let corpus: Corpus = (0..2000).map(note).collect();
//!
//! let induction = Induction::new(Feature::list_holds("vaccines", "VARCEL"), ShiftRule::prevalences(0.6, 0.4)?);
//! let draw = induction.with_sizes(500, 200)?.draw(&corpus, 0)?;
//! assert_eq!((draw.side(Side::A).len(), draw.separations()[0].mean_a), (500, 0.6));
//!
//! // Equal scores for the held-out notes tell nothing.
//! assert_eq!(draw.accuracy(&[1.0; 200])?, 0.5);
//! # Ok::<(), noteshift_core::Error>(())
//! ```

mod deal;
mod error;
mod feature;
mod induction;
mod population;
mod quotas;
mod shift_rule;

pub use error::Error;
pub use feature::Feature;
pub use induction::Induction;
pub use shift_rule::ShiftRule;
