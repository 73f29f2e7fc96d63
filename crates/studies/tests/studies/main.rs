//! The papers' experiments, from end to end.

mod benchmark;
mod coding;
mod study;
