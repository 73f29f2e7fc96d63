//! One request for embeddings, and what its reply means.

use noteshift_core::ndarray::Array1;
use serde_json::{Value, json};

use super::EmbeddingClient;
use crate::Error;
use crate::client::may_pass;
use crate::client::transport::{Fault, Reply};

/// How llama.cpp (with status 500), TEI and OpenAI say that an input is too long, besides the words that chat uses.
const OVERFLOW_SIGNS: [&str; 4] =
    ["too large to process", "physical batch size", "must have less than", "maximum input length"];

pub(super) struct Answer {
    /// In the order of the inputs.
    pub(super) vectors: Vec<Array1<f32>>,
    /// How many tokens the server read, if it says.
    pub(super) tokens: Option<usize>,
}

impl EmbeddingClient {
    pub(super) fn exchange(&self, inputs: &[&str]) -> Result<Answer, Error> {
        let body = json!({"model": self.model, "input": inputs, "encoding_format": "float"}).to_string();
        let mut retries = 0;
        loop {
            let (fault, asked_wait) = match self.transport.post(body.as_bytes()) {
                Err(fault) => (fault, None),
                Ok(reply) if (200..300).contains(&reply.status) => return answer(&reply.body, inputs.len()),
                Ok(reply) => {
                    let error = self.failure(&reply, retries + 1);
                    (Fault { may_pass: may_pass(&error), error }, reply.retry_after)
                }
            };
            if !fault.may_pass || retries == self.retries {
                return Err(fault.error);
            }
            self.transport.wait(retries, asked_wait);
            retries += 1;
        }
    }

    fn failure(&self, reply: &Reply, tries: u32) -> Error {
        let complaint = reply.complaint();
        match reply.failure(&self.transport.endpoint, tries) {
            Error::Rejected { status } | Error::Server { status, .. }
                if OVERFLOW_SIGNS.iter().any(|sign| complaint.contains(sign)) =>
            {
                Error::PromptTooLong { status }
            }
            error => error,
        }
    }
}

fn answer(body: &[u8], inputs: usize) -> Result<Answer, Error> {
    let reply: Value = serde_json::from_slice(body).map_err(|_| bad("is not JSON"))?;
    let data = reply["data"].as_array().ok_or(bad("has no list of embeddings"))?;
    let index = |item: &Value, place| item.get("index").map_or(Some(place), Value::as_u64);
    let mut items: Vec<_> = data.iter().zip(0..).map(|(item, place)| (index(item, place), item)).collect();
    items.sort_by_key(|&(index, _)| index);
    if !items.iter().map(|&(index, _)| index).eq((0..inputs as u64).map(Some)) {
        return Err(bad("does not have one embedding for each input"));
    }
    let vectors: Option<_> = items.iter().map(|(_, item)| vector(&item["embedding"])).collect();
    Ok(Answer {
        vectors: vectors.ok_or(bad("has an embedding that is not a list of finite numbers"))?,
        tokens: reply["usage"]["prompt_tokens"].as_u64().filter(|&count| count > 0).map(|count| count as usize),
    })
}

fn vector(numbers: &Value) -> Option<Array1<f32>> {
    let finite = |number: &Value| number.as_f64().map(|number| number as f32).filter(|number| number.is_finite());
    numbers.as_array().filter(|numbers| !numbers.is_empty())?.iter().map(finite).collect()
}

pub(super) fn bad(problem: &'static str) -> Error {
    Error::BadEmbeddings { problem }
}
