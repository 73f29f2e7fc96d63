//! Maps codes between ICD-9 and ICD-10 with the General Equivalence Mappings.
