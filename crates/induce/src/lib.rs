//! Draws two sets of notes with a known shift.
