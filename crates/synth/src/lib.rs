//! Synthetic clinical notes with known shifts. No note describes a real person.
//!
//! A [`Ward`] writes short hospital courses. Two wards with different settings make a shift whose truth is known.
//!
//! ```
//! use noteshift_synth::{Condition, Ward};
//!
//! let notes = Ward::new().with_share(Condition::Sepsis, 1.0)?.notes(20, 7);
//! assert!(notes.notes().iter().all(|note| note.attribute("condition") == Some("sepsis")));
//! # Ok::<(), noteshift_core::Error>(())
//! ```
//!
//! A [`Hospital`] writes MIMIC-III, MIMIC-IV and their notes as PhysioNet lays them out, with the [`Truth`] about which
//! admissions the two share. `docs/synthetic.md` lists what is planted in them.

mod condition;
mod hospital;
mod ward;

pub use condition::Condition;
pub use hospital::{Contents, Decoy, DecoyKind, Error, Hospital, Pair, Truth};
use noteshift_core::Corpus;
pub use ward::Ward;

/// Two sets of 300 notes. B has more sepsis (40% against 10%), older patients (by 8 years), and a screening sentence
/// that A lacks (in 30% of notes).
pub fn demo(seed: u64) -> (Corpus, Corpus) {
    let before = Ward { featured: Some((Condition::Sepsis, 0.1)), ..Ward::new() };
    let after = Ward { featured: Some((Condition::Sepsis, 0.4)), mean_age: before.mean_age + 8.0, screening: 0.3 };
    let a = before.notes(300, seed.wrapping_mul(2)).with_name("synthetic ward, before");
    let b = after.notes(300, seed.wrapping_mul(2).wrapping_add(1)).with_name("synthetic ward, after");
    (a, b)
}
