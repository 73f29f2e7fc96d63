//! The request's body, in the form that a given server takes.

use async_openai::types::chat::{
    ChatCompletionRequestMessage as Message, CreateChatCompletionRequest, ResponseFormat, ResponseFormatJsonSchema,
};
use noteshift_core::ChatRequest;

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
    #[expect(deprecated, reason = "OpenAI is retiring `max_tokens` and `seed`, but local servers rely on them")]
    pub(super) fn body(self, model: &str, request: &ChatRequest) -> Vec<u8> {
        let schema = request.json_schema.clone().filter(|_| self.json_schema);
        let body = CreateChatCompletionRequest {
            model: model.to_owned(),
            messages: vec![
                Message::System(request.system.as_str().into()),
                Message::User(request.user.as_str().into()),
            ],
            max_tokens: request.max_tokens.filter(|_| self.max_tokens),
            max_completion_tokens: request
                .max_tokens
                .filter(|_| !self.max_tokens)
                .map(|limit| limit.saturating_add(REASONING_TOKENS)),
            temperature: self.temperature.then_some(0.0),
            // llama.cpp keeps 32 bits, and takes all ones to mean "random".
            seed: self.seed.then_some((request.seed % (1 << 31)) as i64),
            response_format: schema.map(|schema| ResponseFormat::JsonSchema {
                json_schema: ResponseFormatJsonSchema { name: "answer".to_owned(), schema, ..Default::default() },
            }),
            ..Default::default()
        };
        serde_json::to_vec(&body).expect("a request has only string keys")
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
