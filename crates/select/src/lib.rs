//! Picks the notes that best show a shift.
