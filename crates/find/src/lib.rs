//! Finds and confirms the ways in which two sets of notes differ.
