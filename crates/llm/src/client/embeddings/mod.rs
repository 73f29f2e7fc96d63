//! An encoder behind an OpenAI-compatible `/embeddings` endpoint.

mod builder;
mod exchange;
mod pieces;

use std::fmt;
use std::sync::OnceLock;

use noteshift_core::ndarray::{Array1, Array2};
use noteshift_core::{Embeddings, Encoder, EncoderInfo, Progress};

pub use self::builder::EmbeddingClientBuilder;
use self::exchange::bad;
use self::pieces::Piece;
use super::transport::Transport;
use crate::Error;

/// More tokens than any model puts round an input.
const SPECIAL_TOKENS: usize = 8;

/// An [`Encoder`] that sends notes to an embedding server, such as llama.cpp, vLLM, TEI, Ollama or OpenAI.
///
/// A long note is read whole, in pieces, and its vector is their weighted mean. A request that the server refuses for
/// its size is halved, and so is a piece that the server cuts short.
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
    /// The number of tokens at which the server cuts an input without saying so, if a piece could reach it.
    silent_cut: OnceLock<Option<usize>>,
}

impl EmbeddingClient {
    /// The default of [`EmbeddingClientBuilder::batch`].
    pub const BATCH: usize = 32;
    /// The default of [`EmbeddingClientBuilder::context_tokens`].
    pub const CONTEXT_TOKENS: usize = 256;

    /// A client for `model` at a base URL, which is as for [`ChatClient::builder`](crate::ChatClient::builder).
    pub fn builder(base_url: impl Into<String>, model: impl Into<String>) -> EmbeddingClientBuilder {
        EmbeddingClientBuilder::new(base_url.into(), model.into())
    }

    /// TEI and Ollama cut long inputs, and show it only in their count of tokens. So the first request is a filler with
    /// more tokens than any piece can have.
    fn find_silent_cut(&self, progress: &dyn Progress) -> Result<Option<usize>, Error> {
        if let Some(&known) = self.silent_cut.get() {
            return Ok(known);
        }
        let words = pieces::MOST_BYTES_PER_TOKEN * self.context_tokens;
        let cut = match self.exchange(&["a ".repeat(words).trim_end()]).map(|answer| answer.tokens) {
            Ok(Some(tokens)) => (tokens < words).then_some(tokens),
            Ok(None) => {
                progress.warn(
                    "the embedding server does not count tokens, so it could cut a note unseen; set the context size \
                     (--embed-context) well within the model's",
                );
                None
            }
            Err(Error::PromptTooLong { .. } | Error::Rejected { .. }) => None,
            Err(error) => return Err(error),
        };
        Ok(*self.silent_cut.get_or_init(|| cut))
    }

    /// Adds the vector of each piece to its note's sum.
    fn embed(&self, pieces: &[Piece<'_>], cut: Option<usize>, sums: &mut Sums) -> Result<(), Error> {
        // The count is for a whole request, so a piece with enough bytes to reach the cut goes alone.
        let may_be_cut = |piece: &Piece<'_>| cut.is_some_and(|cut| piece.text.len() + SPECIAL_TOKENS >= cut);
        if pieces.len() > 1 && pieces.iter().any(may_be_cut) {
            return self.embed_halves(pieces, cut, sums);
        }
        let answer = self.exchange(&pieces.iter().map(|piece| piece.text).collect::<Vec<_>>());
        let too_long = match (answer, pieces) {
            (Ok(answer), [_]) if cut.is_some() && answer.tokens >= cut => {
                bad("shows that it reads too little of a text")
            }
            (Ok(answer), _) => {
                return pieces.iter().zip(answer.vectors).try_for_each(|(p, vector)| sums.add(p, vector));
            }
            (Err(error @ Error::PromptTooLong { .. }), [_]) => error,
            (Err(Error::PromptTooLong { .. } | Error::Rejected { .. } | Error::TooLarge { .. }), [_, _, ..]) => {
                return self.embed_halves(pieces, cut, sums);
            }
            (Err(error), _) => return Err(error),
        };
        pieces[0].shorter().ok_or(too_long)?.chunks(1).try_for_each(|piece| self.embed(piece, cut, sums))
    }

    fn embed_halves(&self, pieces: &[Piece<'_>], cut: Option<usize>, sums: &mut Sums) -> Result<(), Error> {
        pieces.chunks(pieces.len().div_ceil(2)).try_for_each(|half| self.embed(half, cut, sums))
    }

    fn sums(&self, texts: &[&str], progress: &dyn Progress) -> noteshift_core::Result<Sums> {
        let mut sums = Sums { vectors: Array2::zeros((texts.len(), 0)), weights: vec![[0.0; 2]; texts.len()] };
        let tokens = self.context_tokens - SPECIAL_TOKENS;
        let pieces: Vec<_> = texts.iter().enumerate().flat_map(|(row, text)| pieces::of(row, text, tokens)).collect();
        let mut notes_done = 0;
        for (number, batch) in pieces.chunks(self.batch).enumerate() {
            noteshift_core::Error::check_cancelled(progress)?;
            self.embed(batch, self.find_silent_cut(progress)?, &mut sums)?;
            let done = pieces.get((number + 1) * self.batch).map_or(texts.len(), |next| next.row);
            progress.advance((done - notes_done) as u64);
            notes_done = done;
        }
        Ok(sums)
    }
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
        let sums = noteshift_core::task(progress, "Encoding notes", texts.len(), || self.sums(texts, progress))?;
        Embeddings::new(sums.into_means())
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

/// Each note's pieces so far, weighted by their lengths in bytes.
struct Sums {
    vectors: Array2<f32>,
    /// For each note, the sum of the weights, and the weighted sum of the vectors' lengths.
    weights: Vec<[f32; 2]>,
}

impl Sums {
    fn add(&mut self, piece: &Piece<'_>, vector: Array1<f32>) -> Result<(), Error> {
        if self.vectors.ncols() == 0 {
            self.vectors = Array2::zeros((self.vectors.nrows(), vector.len()));
        }
        if vector.len() != self.vectors.ncols() {
            return Err(bad("has vectors of different lengths"));
        }
        let weight = piece.text.len() as f32;
        self.vectors.row_mut(piece.row).scaled_add(weight, &vector);
        let [weights, lengths] = &mut self.weights[piece.row];
        *weights += weight;
        *lengths += weight * length(&vector);
        Ok(())
    }

    /// Each mean is made as long as its pieces' vectors, or long notes would stand out by having short ones.
    fn into_means(mut self) -> Array2<f32> {
        for (mut sum, [weights, lengths]) in self.vectors.outer_iter_mut().zip(self.weights) {
            let own = length(sum.iter());
            if own > 0.0 {
                sum *= lengths / weights / own;
            }
        }
        self.vectors
    }
}

fn length<'a>(vector: impl IntoIterator<Item = &'a f32>) -> f32 {
    vector.into_iter().map(|x| x * x).sum::<f32>().sqrt()
}
