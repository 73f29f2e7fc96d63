//! The encoder through its public API. scripts/reference/encoders.py made the fixtures.

mod calls;
mod hub;
mod identity;
mod loading;
mod reference;
mod support;
