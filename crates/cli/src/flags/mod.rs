//! Flags that several subcommands take.

mod columns;
mod dates;
mod embeddings;
mod encoder;
mod input;
mod llm;
mod policy;
mod search;
mod selector;

pub(crate) use self::columns::ColumnFlags;
pub(crate) use self::dates::DateOrderFlags;
pub(crate) use self::embeddings::{ReadyMadeFlags, ServerFlags, with_api_key};
pub(crate) use self::encoder::{EncoderFlags, open_store};
pub(crate) use self::input::{GroupFlags, InputFlags};
pub(crate) use self::llm::LlmFlags;
pub(crate) use self::policy::PolicyName;
pub(crate) use self::search::{ReportFlags, SearchFlags};
pub(crate) use self::selector::{selector_names, selectors};
