//! ICD codes, and the stage that maps them.

mod icd;
mod mapper;

pub use icd::{Code, CodeError, CodeKind, Grouping, IcdVersion};
pub use mapper::{CodeMapper, CodeStanding, MappedCode, MappedCodes, Resolution};
