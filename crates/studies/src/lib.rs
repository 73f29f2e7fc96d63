//! The experiments of the two papers that noteshift implements: SIReNs (Vaez-Ghaemi, Jia and Agrawal) and Grundmann et
//! al.'s study of outcome drift.
//!
//! | To | Use |
//! |---|---|
//! | Induce known shifts, and score ways of explaining them | [`benchmark`] |
//! | Match and divide MIMIC-III and MIMIC-IV, and see their real shifts | [`study`] |
//! | Measure what the change from ICD-9 to ICD-10 costs | [`coding`] |
//! | Train on MIMIC-III, and score on MIMIC-IV | [`MimicSources`] |

pub mod benchmark;
pub mod coding;
mod mimic_sources;
pub mod study;

pub use mimic_sources::MimicSources;
