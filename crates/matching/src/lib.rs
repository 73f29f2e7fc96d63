//! Finds the admissions that MIMIC-III and MIMIC-IV share, as Grundmann et al. do.
//!
//! The two overlap in 2008 to 2012 under unrelated identifiers, so a model that is trained on one would otherwise be
//! tested on its own training stays in the other. [`FeatureBased`] decides. [`EarliestYear`] is the coarser method that
//! [`Overlap`] sets beside it, and [`PassageCheck`] tells whether matched notes really share their text.
//!
//! Links between the databases are derived data under PhysioNet's agreement. Keep them where the databases are.
//!
//! ```
//! use noteshift_core::{Admission, MatchedPair, Matcher};
//! use noteshift_matching::FeatureBased;
//!
//! let stay = |id, seconds| {
//!     let mut stay = Admission::new(id, id);
//!     stay.stay_seconds = seconds;
//!     stay
//! };
//! let matches = FeatureBased::new().find(&[&stay(1, 86_400)], &[&stay(1, 86_460), &stay(2, 86_400)])?;
//! assert_eq!(matches.pairs, [MatchedPair::new(1, 2)]);
//! # Ok::<(), noteshift_core::Error>(())
//! ```

mod earliest_year;
mod feature_based;
mod overlap;
mod passages;

pub use earliest_year::EarliestYear;
pub use feature_based::FeatureBased;
pub use overlap::Overlap;
pub use passages::{PassageCheck, PassageReport};
