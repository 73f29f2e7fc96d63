//! Synthetic clinical notes with known shifts.
