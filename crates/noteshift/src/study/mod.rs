//! Workflows on MIMIC.
