//! Tells whether two sets of clinical notes differ, and how.

pub use noteshift_core::*;
pub use noteshift_detect as detect;
pub use noteshift_find as find;
pub use noteshift_io as io;
#[cfg(feature = "llm")]
pub use noteshift_llm as llm;
pub use noteshift_report as report;
pub use noteshift_select as select;
pub use noteshift_synth as synth;
pub use noteshift_text as text;
pub use noteshift_text::Lexical;
#[cfg(feature = "torch")]
pub use noteshift_torch::{self as torch, Bert, DEFAULT_MODEL};
