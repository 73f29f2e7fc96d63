//! An encoder behind an OpenAI-compatible `/embeddings` endpoint.

mod builder;
mod cut;
mod exchange;
mod flight;
mod pieces;
mod sums;

use std::fmt;
use std::sync::OnceLock;

use noteshift_core::ndarray::Array1;
use noteshift_core::{Embeddings, Encoder, EncoderInfo, Progress};

pub use self::builder::EmbeddingClientBuilder;
use self::cut::Cut;
use self::exchange::{Answer, bad};
use self::flight::in_flight;
use self::pieces::Piece;
use self::sums::Sums;
use super::transport::Transport;
use crate::Error;

/// More tokens than any model puts round an input.
const SPECIAL_TOKENS: usize = 8;
/// The vectors of so many pieces are held at once.
const WAVE_PIECES: usize = 8192;

/// An [`Encoder`] that sends notes to an embedding server, such as llama.cpp, vLLM, TEI, Ollama or OpenAI.
///
/// A long note is read whole, in pieces, and its vector is their weighted mean. A request that the server refuses for
/// its size is halved, and so is a piece that the server cuts short. Several requests are in flight at once.
///
/// ```no_run
/// use noteshift_core::{Encoder, Silent};
///
/// let encoder = noteshift_llm::EmbeddingClient::builder("http://127.0.0.1:8080/v1", "my-model").build()?;
/// let vectors = encoder.encode(&["No fever."], &Silent)?;
/// # Ok::<(), noteshift_core::Error>(())
/// ```
pub struct EmbeddingClient {
    transport: Transport,
    model: String,
    retries: u32,
    batch: usize,
    context_tokens: usize,
    in_flight: usize,
    cut: OnceLock<Option<Cut>>,
}

/// What became of a piece.
enum Reading<'a> {
    Whole(Array1<f32>),
    /// It was too long, and these are to be sent in its place.
    Parted(Vec<Piece<'a>>),
}

impl EmbeddingClient {
    /// The default of [`EmbeddingClientBuilder::batch`].
    pub const BATCH: usize = 32;
    /// The default of [`EmbeddingClientBuilder::context_tokens`].
    pub const CONTEXT_TOKENS: usize = 256;
    /// The default of [`EmbeddingClientBuilder::in_flight`].
    pub const IN_FLIGHT: usize = 4;

    /// A client for `model` at a base URL, which is as for [`ChatClient::builder`](crate::ChatClient::builder).
    pub fn builder(base_url: impl Into<String>, model: impl Into<String>) -> EmbeddingClientBuilder {
        EmbeddingClientBuilder::new(base_url.into(), model.into())
    }

    /// Sends the pieces in rounds: all of them, then the parts of those that were too long, and so on.
    fn sums(&self, mut pieces: Vec<Piece<'_>>, notes: usize, progress: &dyn Progress) -> noteshift_core::Result<Sums> {
        let (mut sums, mut is_first_round) = (Sums::new(notes), true);
        while !pieces.is_empty() {
            let cut = self.find_cut(progress)?;
            let reach = |piece: &Piece<'_>| cut.filter(|cut| cut.may_reach(piece));
            // Short pieces go together, so that their batches need no check.
            let (long, short): (Vec<_>, Vec<_>) = pieces.drain(..).partition(|piece| reach(piece).is_some());
            for wave in long.chunks(WAVE_PIECES).chain(short.chunks(WAVE_PIECES)) {
                let readings = in_flight(&Vec::from_iter(wave.chunks(self.batch)), self.in_flight, |batch| {
                    noteshift_core::Error::check_cancelled(progress)?;
                    let readings = self.read(batch, reach(&batch[0]))?;
                    progress.advance(if is_first_round { batch.len() as u64 } else { 0 });
                    Ok(readings)
                })?;
                for (piece, reading) in wave.iter().zip(readings.into_iter().flatten()) {
                    match reading {
                        Reading::Whole(vector) => sums.add(piece, vector)?,
                        Reading::Parted(parts) => pieces.extend(parts),
                    }
                }
            }
            is_first_round = false;
        }
        Ok(sums)
    }

    /// What becomes of each piece, which does not depend on the others. `cut` is given if they could reach it.
    fn read<'a>(&self, pieces: &[Piece<'a>], cut: Option<Cut>) -> Result<Vec<Reading<'a>>, Error> {
        let in_groups_of = |size| {
            let readings: Result<Vec<_>, _> = pieces.chunks(size).map(|group| self.read(group, cut)).collect();
            Ok(readings?.into_iter().flatten().collect())
        };
        let parted =
            |error| pieces.iter().map(|piece| piece.shorter().map(Reading::Parted)).collect::<Option<_>>().ok_or(error);
        let inputs: Vec<&str> = pieces.iter().map(|piece| piece.text).collect();
        let Answer { vectors, tokens } = match self.exchange(&inputs) {
            Err(error) if pieces.len() > 1 && is_about_size(&error) => return in_groups_of(pieces.len().div_ceil(2)),
            Err(error @ Error::PromptTooLong { .. }) => return parted(error),
            answer => answer?,
        };
        if let Some(cut) = cut {
            let tokens = tokens.ok_or(bad("has ceased to count tokens, so a cut could not be seen"))?;
            if tokens >= pieces.len() * cut.tokens {
                return parted(bad("shows that it reads too little of a text"));
            }
            if !self.were_read_whole(&inputs, tokens, cut)? {
                return in_groups_of(1);
            }
        }
        Ok(vectors.into_iter().map(Reading::Whole).collect())
    }
}

/// Whether a smaller request might be taken.
fn is_about_size(error: &Error) -> bool {
    matches!(error, Error::PromptTooLong { .. } | Error::Rejected { .. } | Error::TooLarge { .. })
}

impl Encoder for EmbeddingClient {
    fn info(&self) -> EncoderInfo {
        // Two servers may use one name for different models. The address is hashed because reports show these settings.
        let server = blake3::hash(self.transport.endpoint.to_string().as_bytes()).to_hex();
        EncoderInfo::new(&self.model)
            .with_setting("revision", 1)
            .with_setting("server", &server[..16])
            .with_setting("context_tokens", self.context_tokens)
    }

    fn encode(&self, texts: &[&str], progress: &dyn Progress) -> noteshift_core::Result<Embeddings> {
        let tokens = self.context_tokens - SPECIAL_TOKENS;
        let pieces: Vec<_> = texts.iter().enumerate().flat_map(|(row, text)| pieces::of(row, text, tokens)).collect();
        let sums =
            noteshift_core::task(progress, "Encoding notes", pieces.len(), || self.sums(pieces, texts.len(), progress));
        Embeddings::new(sums?.into_means())
    }
}

impl fmt::Debug for EmbeddingClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EmbeddingClient")
            .field("endpoint", &self.transport.endpoint)
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}
