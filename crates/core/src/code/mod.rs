//! ICD codes, and the stage that maps them.
