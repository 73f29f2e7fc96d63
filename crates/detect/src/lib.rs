//! Two-sample tests for sets of notes.
