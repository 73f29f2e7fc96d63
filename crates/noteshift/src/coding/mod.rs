//! What a change of ICD version does to a set of admissions.
