//! Finds the admissions that MIMIC-III and MIMIC-IV share.
