//! Numerics that several of noteshift's stages need.
//!
//! [`Design`] is the centre of it: it says which relabellings of the notes are as likely as the real one when nothing
//! has shifted, and every permutation test in noteshift draws its [`Contrasts`] from it.
//!
//! ```
//! // The observed statistic comes first. It beats all three relabellings, and the p-value is still not 0.
//! assert_eq!(noteshift_math::p_value(&[9.0, 1.0, 2.0, 3.0]), 0.25);
//! ```

mod auroc;
mod bends;
mod contrasts;
mod design;
mod interval;
mod kernel;
mod linear;
mod logistic;
mod mmd;
mod p_values;
mod pca;
mod permutations;
mod plan;
mod random;
mod sample;
mod sparse;

pub use auroc::{auroc, macro_auroc};
#[doc(hidden)]
pub use bends::Bends;
pub use contrasts::{Batch, Contrasts, Rivals, ZScores};
pub use design::Design;
pub use interval::{difference_interval, mean_interval, share_interval};
pub use kernel::Rbf;
pub use linear::{product, solve};
pub use logistic::Logistic;
pub use mmd::{Estimator, KernelSums};
pub use p_values::{combine_by_smallest_p, is_settled, p_value, share_at_least};
pub use pca::{Centred, Projection, main_components, principal_components, principal_components_of};
pub use permutations::Permutations;
pub use random::{Rng, rng};
pub use sample::places;
pub use sparse::CentredSparse;
