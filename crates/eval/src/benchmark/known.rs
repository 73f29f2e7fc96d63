//! Embeddings held in memory for a whole run.

use std::collections::HashMap;

use noteshift_core::{Embeddings, Encoder, EncoderInfo, Error, Progress, Quote, Result};

/// An encoder that already has the vectors of some texts.
pub(super) struct Known<'a> {
    encoder: &'a dyn Encoder,
    rows: HashMap<&'a str, usize>,
    embeddings: Embeddings,
}

impl<'a> Known<'a> {
    pub(super) fn new(
        encoder: &'a dyn Encoder,
        texts: impl Iterator<Item = &'a Quote>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let texts: Vec<&str> = texts.map(Quote::as_str).collect();
        let embeddings = checked(encoder, &texts, progress)?;
        Ok(Self { encoder, rows: texts.into_iter().zip(0..).collect(), embeddings })
    }

    pub(super) fn truncated(&self) -> usize {
        self.embeddings.truncated().iter().filter(|&&cut| cut).count()
    }
}

impl Encoder for Known<'_> {
    fn info(&self) -> EncoderInfo {
        self.encoder.info()
    }

    fn encode(&self, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings> {
        match texts.iter().map(|text| self.rows.get(text).copied()).collect::<Option<Vec<usize>>>() {
            Some(rows) => Ok(self.embeddings.select(&rows)),
            None => checked(self.encoder, texts, progress),
        }
    }
}

fn checked(encoder: &dyn Encoder, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings> {
    let embeddings = encoder.encode(texts, progress)?;
    Error::check_shape("embeddings from the encoder", texts.len(), embeddings.len())?;
    Ok(embeddings)
}
