//! What a shift does to an outcome model.
