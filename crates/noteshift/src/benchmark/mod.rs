//! The SIReNs benchmark, wired to our methods.
