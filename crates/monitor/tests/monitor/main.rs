//! The monitor, on feeds whose truth is known.

mod alerts;
mod feed;
mod history;
mod real_data;
mod state;
