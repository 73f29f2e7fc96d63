//! Two-sample tests for sets of notes.
//!
//! [`Combined`] gives noteshift's verdict, [`Mmd`] is the kernel test alone, and [`Flaws`] that of the feed. All are
//! permutation tests that keep a group's notes together, so their p-values hold with many notes to a patient, and
//! all honour a pool's strata. [`AnyOf`] joins detectors into one.
//!
//! ```
//! use noteshift_core::{Detector, Embeddings, Note, Pool, Silent, ndarray::Array2};
//! use noteshift_detect::{Mmd, Permutations};
//!
//! let notes: Vec<Note> = (0..40).map(|row| Note::new(row.to_string(), format!("note {row}"))).collect();
//! let far_apart = Array2::from_shape_fn((40, 1), |(row, _)| (row + row / 20 * 1000) as f32);
//! let pool = Pool::new(&notes[..20], &notes[20..], Embeddings::new(far_apart)?)?;
//! let test = Mmd::new().with_permutations(Permutations::new(99)?);
//! assert_eq!(test.detect(&pool, 0, &Silent)?.p_value, 0.01);
//! # Ok::<(), noteshift_core::Error>(())
//! ```

mod any_of;
mod combined;
mod flaws;
mod mmd;

pub use any_of::AnyOf;
pub use combined::Combined;
pub use flaws::Flaws;
pub use mmd::Mmd;
pub use noteshift_math::{Estimator, Permutations};
