//! Rules that hold for the workspace as a whole.

mod layering;
mod manual;
