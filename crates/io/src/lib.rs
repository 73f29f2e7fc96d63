//! Reads files of notes, and stores embeddings.
