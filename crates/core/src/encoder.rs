//! The stage that turns texts into vectors.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Embeddings, Progress, Result};

/// Turns texts into vectors.
///
/// A text's vector must not depend on the other texts of the call, because vectors are stored and reused.
///
/// ```
/// use noteshift_core::{Embeddings, Encoder, EncoderInfo, Progress, Result, Silent, ndarray::Array2};
///
/// /// Counts each letter.
/// struct Letters;
///
/// impl Encoder for Letters {
///     fn info(&self) -> EncoderInfo {
///         EncoderInfo::new("letters").with_setting("version", 1)
///     }
///
///     fn encode(&self, texts: &[&str], _progress: &dyn Progress) -> Result<Embeddings> {
///         let count = |(row, letter): (usize, usize)| texts[row].matches((b'a' + letter as u8) as char).count() as f32;
///         Embeddings::new(Array2::from_shape_fn((texts.len(), 26), count))
///     }
/// }
///
/// assert_eq!(Letters.encode(&["nausea"], &Silent)?.view()[[0, 0]], 2.0);
/// # Ok::<(), noteshift_core::Error>(())
/// ```
pub trait Encoder: Send + Sync {
    /// The model and every setting that changes its vectors.
    fn info(&self) -> EncoderInfo;

    /// One row for each text, in order. A blank text gets a row too, and no texts give no rows.
    fn encode(&self, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings>;
}

/// What identifies an encoder. Results record it, and stored vectors are reused only when all of it is equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct EncoderInfo {
    name: String,
    settings: BTreeMap<String, String>,
}

impl EncoderInfo {
    /// An encoder with no settings.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), settings: BTreeMap::new() }
    }

    /// Records something that changes the vectors, such as a digest of the weights or a token limit.
    pub fn with_setting(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.settings.insert(name.into(), value.to_string());
        self
    }

    /// The model's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The settings, ordered by name.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.settings.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}
