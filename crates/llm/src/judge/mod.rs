//! The judge that asks a language model.

mod prompts;

use std::fmt;

use noteshift_core::{Account, ChatModel, ChatRequest, Encoder, Judge, Result};

use self::prompts::Question;
use crate::error::{did_not_fit, model_strayed};
use crate::{Error, tokens};

const MIN_CONTEXT_TOKENS: usize = 768;
/// The answers are short, but a model may reason first.
const MAX_ANSWER_TOKENS: usize = 4096;
/// The chat template's own tokens.
const FRAMING_TOKENS: usize = 32;
const MAX_SHRINKS: usize = 4;

/// SIReNs's two scores of an explanation, each by one call to a language model.
///
/// For accuracy the model reads the explanation and the held-out notes, and lists those of A. For the rubric it reads
/// the explanation and the truth. It sees no passage or scorer. A reply that is cut off, declined, empty or not in the form
/// asked for is unusable, and gives no score.
///
/// A quarter of the context is kept for the answer, and the notes share the rest. If the server finds the prompt too
/// long, the notes are cut by a third, up to four times.
pub struct LlmJudge {
    model: Box<dyn ChatModel>,
    name: String,
    context_tokens: usize,
}

impl LlmJudge {
    /// A judge that asks `model`, whose context is taken to be 4,096 tokens.
    pub fn new(model: impl ChatModel + 'static) -> Self {
        Self {
            name: format!("LLM ({})", model.name()),
            model: Box::new(model),
            context_tokens: crate::DEFAULT_CONTEXT_TOKENS,
        }
    }

    /// The server's context size, for the prompt and the answer together.
    pub fn with_context_tokens(self, tokens: usize) -> Result<Self, Error> {
        if tokens < MIN_CONTEXT_TOKENS {
            return Err(Error::setting(
                "context_tokens",
                format!("must be at least {MIN_CONTEXT_TOKENS}, not {tokens}"),
            ));
        }
        Ok(Self { context_tokens: tokens, ..self })
    }

    fn answer_tokens(&self) -> usize {
        (self.context_tokens / 4).min(MAX_ANSWER_TOKENS)
    }

    fn prompt_tokens(&self) -> usize {
        self.context_tokens - self.answer_tokens() - tokens::estimate(prompts::SYSTEM) - FRAMING_TOKENS
    }

    /// `None` if the model was reached, and gave no whole answer.
    fn ask(&self, question: &Question, seed: u64) -> Result<Option<String>> {
        let mut request = ChatRequest::new(prompts::SYSTEM, question.text.as_str());
        request.max_tokens = u32::try_from(self.answer_tokens()).ok();
        request.json_schema = Some(question.schema.clone());
        request.seed = seed;
        match self.model.chat(&request) {
            Err(error) if model_strayed(&error) || matches!(error.downcast_ref(), Some(Error::Declined { .. })) => {
                Ok(None)
            }
            answer => answer.map(Some),
        }
    }
}

impl Judge for LlmJudge {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_language_model(&self) -> bool {
        true
    }

    fn assign(&self, account: &Account, notes: &[&str], _: &dyn Encoder, seed: u64) -> Result<Option<Vec<bool>>> {
        let refused = |name, problem: &str| noteshift_core::Error::setting(name, problem);
        let explanation = account.explanation().ok_or_else(|| refused("judge", "needs an explanation to read"))?;
        let mut question = prompts::assign(explanation, notes, self.prompt_tokens()).ok_or_else(|| {
            let (notes, tokens) = (notes.len(), self.context_tokens);
            refused("held_out", &format!("is {notes}, too many notes for an LLM context of {tokens} tokens"))
        })?;
        let mut shrinks = 0;
        loop {
            match self.ask(&question, seed) {
                Err(error) if did_not_fit(&error) && shrinks < MAX_SHRINKS => {
                    question =
                        prompts::assign(explanation, notes, tokens::estimate(&question.text) * 2 / 3).ok_or(error)?;
                    shrinks += 1;
                }
                answer => return Ok(answer?.and_then(|answer| prompts::read_assignment(&answer, notes.len()))),
            }
        }
    }

    fn grade(&self, explanation: &str, truth: &str, seed: u64) -> Result<Option<i8>> {
        let answer = self.ask(&prompts::grade(explanation, truth, self.prompt_tokens()), seed)?;
        Ok(answer.and_then(|answer| prompts::read_grade(&answer)))
    }
}

impl fmt::Debug for LlmJudge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LlmJudge")
            .field("model", &self.model.name())
            .field("context_tokens", &self.context_tokens)
            .finish()
    }
}
