//! An encoder that needs no model.

use ndarray::{Array2, ArrayViewMut1};
use noteshift_core::{Embeddings, Encoder, EncoderInfo, Error, Progress, Result, task};
use rayon::prelude::*;

use crate::Document;
use crate::token::Revision;

const WIDTH: usize = 1024;

/// Encodes a text by the words it uses: each stem, negated or not, is hashed to a signed place in a vector of length 1
/// with the weight 1 + ln(count). It knows no synonyms, but is fast and needs no download.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lexical {
    revision: Revision,
}

impl Lexical {
    /// The name that results record, and by which it is asked for.
    pub const NAME: &str = "lexical";

    /// The encoder, which has no settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The encoder that gave `info`, so that a stored model still gets the vectors that it was trained on.
    pub fn recorded_as(info: &EncoderInfo) -> Option<Self> {
        [Revision::First, Revision::Second]
            .into_iter()
            .map(|revision| Self { revision })
            .find(|own| own.info() == *info)
    }
}

impl Encoder for Lexical {
    fn info(&self) -> EncoderInfo {
        // Raise the revision whenever a text's vector changes, or stored vectors would be mixed with new ones.
        EncoderInfo::new(Self::NAME).with_setting("revision", self.revision as u8).with_setting("width", WIDTH)
    }

    fn encode(&self, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings> {
        let mut vectors = Array2::zeros((texts.len(), WIDTH));
        let rows: Vec<_> = vectors.outer_iter_mut().zip(texts).collect();
        let read = if self.revision == Revision::First { Document::of_first_revision } else { Document::new };
        task(progress, "Encoding notes", texts.len(), || {
            rows.into_par_iter().try_for_each(|(vector, text)| {
                hash_words(&read(text), vector);
                progress.advance(1);
                Error::check_cancelled(progress)
            })
        })?;
        Embeddings::new(vectors)
    }
}

fn hash_words(document: &Document<'_>, mut vector: ArrayViewMut1<'_, f32>) {
    let mut words: Vec<_> = document.terms().filter(|term| term.tokens.len() == 1).map(|term| term.key).collect();
    words.sort_unstable();
    for uses in words.chunk_by(|x, y| x == y) {
        let bits = uses[0].bits();
        let sign = if bits >> 63 == 0 { 1.0 } else { -1.0 };
        vector[(bits % WIDTH as u64) as usize] += sign * (1.0 + (uses.len() as f32).ln());
    }
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    if length > 0.0 {
        vector /= length;
    }
}
