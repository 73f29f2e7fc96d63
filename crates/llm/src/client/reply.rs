//! What a reply means. Only the fields that matter are read, since servers differ in all the rest.

use serde_json::Value;

use super::context::Usage;
use super::endpoint::Endpoint;
use super::transport::Reply;
use crate::Error;

/// How OpenAI, vLLM, llama.cpp, Ollama and gateways before them say that a prompt does not fit.
const OVERFLOW_SIGNS: [&str; 7] = [
    "context_length_exceeded",
    "exceed_context_size",
    "context length",
    "context size",
    "context window",
    "maximum model length",
    "prompt is too long",
];

impl Reply {
    /// The body in lower case, to search for known words.
    pub(super) fn complaint(&self) -> String {
        String::from_utf8_lossy(&self.body).to_lowercase()
    }

    /// The chat completion in the reply to a request that was sent `tries` times.
    pub(super) fn completion(&self, endpoint: &Endpoint, tries: u32) -> Result<Completion, Error> {
        let status = self.status;
        if !(200..300).contains(&status) {
            return Err(self.failure(endpoint, tries));
        }
        if self.body.trim_ascii().is_empty() {
            return Err(Error::EmptyBody { status });
        }
        let completion: Value = serde_json::from_slice(&self.body).map_err(|_| Error::Malformed { status })?;
        if !completion["choices"][0].is_object() {
            // Gateways that send their status early report a failure in the body.
            let failed = !completion["error"].is_null();
            return Err(if failed { self.failure(endpoint, tries) } else { Error::Malformed { status } });
        }
        Ok(Completion { status, body: completion })
    }

    pub(super) fn failure(&self, endpoint: &Endpoint, tries: u32) -> Error {
        let (status, complaint) = (self.status, self.complaint());
        match status {
            300..=399 => Error::Redirect { endpoint: endpoint.to_string(), status },
            401 | 403 => Error::Unauthorized { status },
            404 => Error::NotFound { endpoint: endpoint.to_string(), status },
            _ if status == 402 || complaint.contains("insufficient_quota") => Error::QuotaSpent { status },
            429 => Error::RateLimited { status, tries },
            _ if status == 413 || OVERFLOW_SIGNS.iter().any(|sign| complaint.contains(sign)) => {
                Error::PromptTooLong { status }
            }
            _ if complaint.contains("content_filter") => Error::Declined { status },
            408 | 500.. => Error::Server { status, tries },
            _ => Error::Rejected { status },
        }
    }
}

/// A reply that has a choice, which may still be unfinished or empty.
pub(super) struct Completion {
    status: u16,
    body: Value,
}

impl Completion {
    pub(super) fn usage(&self) -> Option<Usage> {
        Usage::of(&self.body)
    }

    pub(super) fn answer(&self) -> Result<String, Error> {
        let choice = &self.body["choices"][0];
        let message = &choice["message"];
        let refused = message["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty());
        match choice["finish_reason"].as_str() {
            Some("length" | "max_tokens" | "model_length" | "abort" | "error") => Err(Error::CutOff),
            reason if refused || reason == Some("content_filter") => Err(Error::Declined { status: self.status }),
            _ => without_reasoning(&text(&message["content"])).map(str::to_owned),
        }
    }
}

/// Content is a string, a list of parts, or null.
fn text(content: &Value) -> String {
    match content {
        Value::Array(parts) => {
            parts.iter().filter(|part| part["type"] == "text").filter_map(|part| part["text"].as_str()).collect()
        }
        _ => content.as_str().unwrap_or_default().to_owned(),
    }
}

/// Drops `<think>…</think>`, whose opening tag may have come from the chat template.
fn without_reasoning(content: &str) -> Result<&str, Error> {
    match content.rsplit_once("</think>").map_or(content, |(_, answer)| answer).trim() {
        "" => Err(Error::NoAnswer),
        answer if answer.contains("<think>") => Err(Error::CutOff),
        answer => Ok(answer),
    }
}
