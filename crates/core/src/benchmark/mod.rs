//! The stages of a benchmark: an [`Inducer`] draws a known shift, a [`Method`] gives its [`Account`] of it, and a
//! [`Judge`] scores that.

mod account;
mod draw;
mod stages;

pub use account::Account;
pub use draw::{Draw, Separation};
pub use stages::{Inducer, Judge, Method};
