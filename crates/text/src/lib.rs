//! Words, sentences and sections of clinical notes, and a model-free encoder.
