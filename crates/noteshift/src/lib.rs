//! Tells whether two sets of clinical notes differ, and how.
