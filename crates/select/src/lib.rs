//! Picks the notes that best show how two sets differ, as in SIReNs (Vaez-Ghaemi, Jia and Agrawal).
//!
//! [`MeanDifference`] and [`Probe`] score every note of both sides from its embedding; the highest represent A and the
//! lowest B. [`Random`] is the floor to compare them with. All three are [`Selector`](noteshift_core::Selector)s.
//!
//! ```
//! use noteshift_core::{Embeddings, Note, Pool, Selector, Side, Silent, ndarray::array};
//! use noteshift_select::MeanDifference;
//!
//! let notes = ["cough", "fever", "rash", "hives"].map(|text| Note::new(text, text));
//! let embeddings = Embeddings::new(array![[1.0], [3.0], [-1.0], [-2.0]])?;
//! let pool = Pool::new(&notes[..2], &notes[2..], embeddings)?;
//! let selection = MeanDifference::new().select(&pool, 1, 0, &Silent)?;
//! assert_eq!(pool.notes()[selection.picks(Side::A)[0].row()].text(), "fever");
//! # Ok::<(), noteshift_core::Error>(())
//! ```

mod mean_difference;
mod probe;
mod random;

pub use mean_difference::MeanDifference;
pub use probe::Probe;
pub use random::Random;
