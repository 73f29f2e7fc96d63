//! Each page that has Rust in it. A test fails if one is missing.

#[doc = include_str!("../../../README.md")]
struct Readme;
#[doc = include_str!("../../../docs/encoders.md")]
struct Encoders;
#[doc = include_str!("../../../docs/icd.md")]
struct Icd;
#[doc = include_str!("../../../docs/library.md")]
struct Library;
#[doc = include_str!("../../../docs/llm.md")]
struct Llm;
#[doc = include_str!("../../../docs/rationale.md")]
struct Rationale;
#[doc = include_str!("../../../docs/training.md")]
struct Training;
