//! Benchmarks of noteshift.
