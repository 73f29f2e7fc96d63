//! The stage that predicts outcomes.
