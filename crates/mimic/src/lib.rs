//! Reads MIMIC-III and MIMIC-IV into admissions, notes, labels and splits.
