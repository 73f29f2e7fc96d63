//! Tests of the MIMIC readers, on tables written here and on the open demos.

mod real_data;
