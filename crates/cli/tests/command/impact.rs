//! Runs the impact program as a user would.
