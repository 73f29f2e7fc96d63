//! Tests of the matchers and the passage check.

mod matchers;
mod passages;
