//! Outcome prediction.
