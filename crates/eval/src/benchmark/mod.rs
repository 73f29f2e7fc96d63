//! The SIReNs benchmark.
