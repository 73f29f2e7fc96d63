//! The request's body, in the form that a given server takes.

use noteshift_core::ChatRequest;
use serde_json::{Map, Value, json};

/// `max_completion_tokens` counts hidden reasoning too, so the answer's limit is raised by this much.
const REASONING_TOKENS: u32 = 8192;

/// Which optional fields a server takes. The default suits most, and each refusal takes one field away.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    /// Tried before its successor, `max_completion_tokens`, which Ollama ignores without a word.
    max_tokens: bool,
    temperature: bool,
    seed: bool,
    json_schema: bool,
}

impl Default for Dialect {
    fn default() -> Self {
        Self { max_tokens: true, temperature: true, seed: true, json_schema: true }
    }
}

impl Dialect {
    pub(super) fn body(self, model: &str, request: &ChatRequest) -> Vec<u8> {
        let messages = json!([
            {"role": "system", "content": request.system.as_str()},
            {"role": "user", "content": request.user.as_str()},
        ]);
        let limit = |limit: u32| match self.max_tokens {
            true => ("max_tokens", json!(limit)),
            false => ("max_completion_tokens", json!(limit.saturating_add(REASONING_TOKENS))),
        };
        let format = |schema: &Value| {
            ("response_format", json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}))
        };
        let fields = [
            Some(("model", json!(model))),
            Some(("messages", messages)),
            request.max_tokens.map(limit),
            self.temperature.then(|| ("temperature", json!(0.0))),
            // llama.cpp keeps 32 bits, and takes all ones to mean "random".
            self.seed.then(|| ("seed", json!(request.seed % (1 << 31)))),
            request.json_schema.as_ref().filter(|_| self.json_schema).map(format),
        ];
        let body: Map<_, _> = fields.into_iter().flatten().map(|(name, value)| (name.to_owned(), value)).collect();
        Value::from(body).to_string().into_bytes()
    }

    /// Gives up one field that was sent and that `complaint` names. False if there is none.
    pub(super) fn concede(&mut self, request: &ChatRequest, complaint: &str) -> bool {
        let names = |words: &[&str]| words.iter().any(|word| complaint.contains(word));
        let fields = [
            (&mut self.max_tokens, request.max_tokens.is_some() && names(&["max_completion_tokens"])),
            (&mut self.json_schema, request.json_schema.is_some() && names(&["response_format", "schema", "grammar"])),
            (&mut self.temperature, names(&["temperature"])),
            (&mut self.seed, names(&["seed"])),
        ];
        fields.into_iter().any(|(in_use, named)| named && std::mem::take(in_use))
    }
}
