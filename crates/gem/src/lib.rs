//! Maps codes between ICD-9 and ICD-10 with CMS's General Equivalence Mappings (GEMs).
//!
//! | To | Use |
//! |---|---|
//! | Read a table, in CMS's or NBER's form | [`Gem`] |
//! | See a code's [`MappingType`] and its options | [`Gem::entry`], or [`Gem::stand_in`] if it is not listed |
//! | Map an admission's codes, by a [`Policy`] for the ambiguous ones | [`GemMapper`] |
//! | Count what a policy costs, and the codes responsible | [`Impact`] |
//!
//! The crate needs no other stage, and re-exports the types of `noteshift-core` that it uses.
//!
//! ```
//! use noteshift_gem::{Code, CodeMapper, TableId, Gem, GemMapper, Grouping, IcdVersion::{Icd9, Icd10}, Policy};
//!
//! // A whole table comes from `Gem::read("2018_I10gem.txt")?`.
//! let gem = Gem::parse("F329    29620 10000\nF329    311   10000\n", TableId::DiagnosesTo9)?;
//! let depression = Code::diagnosis(Icd10, "F32.9")?;
//! assert_eq!(gem.entry(depression).unwrap().options(Grouping::Full).len(), 2);
//!
//! let training = [Code::diagnosis(Icd9, "311")?];
//! let mapper = GemMapper::new([gem], Icd9, Policy::MostFrequent(training.into_iter().collect()))?;
//! assert_eq!(mapper.map(&[depression])?.targets(), Some(training.to_vec()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod entry;
mod error;
mod files;
mod impact;
mod mapper;
mod parse;
mod policy;
mod table;
mod table_id;

pub use entry::{Entry, MappingType};
pub use error::{Error, Fault};
pub use impact::{Culprit, Impact};
pub use mapper::GemMapper;
pub use noteshift_core::{
    Code, CodeError, CodeKind, CodeMapper, CodeStanding, Grouping, IcdVersion, MappedCode, MappedCodes, Resolution,
};
pub use policy::{Frequencies, Policy};
pub use table::{Gem, StandIn};
pub use table_id::TableId;
