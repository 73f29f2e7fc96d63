//! The explainer that asks a language model.

mod answers;
mod material;
mod prompts;

use std::fmt;

use noteshift_core::{Brief, ChatModel, ChatRequest, Claim, Explainer, Result, Side};

use self::prompts::Task;
use crate::error::{did_not_fit, model_strayed};
use crate::fence::fence;
use crate::{Error, tokens};

const MAX_WORDS: usize = 1000;
/// Above this, hosted models refuse the output limit itself.
const MAX_ANSWER_TOKENS: usize = 4096;
const TOKENS_PER_WORD: usize = 3;
/// Room for one short note a side.
const MIN_MATERIAL_TOKENS: usize = 128;
/// The chat template's own tokens, and the JSON that a second try asks for.
const FRAMING_TOKENS: usize = 32;
const MAX_HALVINGS: usize = 4;

/// Has a language model read the notes that represent each side, and say how the sides differ.
///
/// This is the last step of SIReNs (Vaez-Ghaemi, Jia and Agrawal, "Interpreting Dataset Shift in Clinical Notes"), with
/// other prompts. Beyond the paper, the model also reads the findings, and can restate its explanation as [`Claim`]s to
/// test on other notes. That matters: it sees only a few notes, and will name a difference whether or not there is one.
///
/// A quarter of the context is kept for the answer. The sides share the rest equally, as do the notes of a side, and
/// short ones leave their slack to long ones. If the server finds the prompt too long, the material is halved, up to four
/// times. If the model runs on until it is cut off, copies the prompt or says nothing, it gets one more try, held to a
/// length by a JSON schema.
pub struct SirensExplainer {
    model: Box<dyn ChatModel>,
    context_tokens: usize,
    words: usize,
}

/// The tokens allowed for the two parts of a call that can shrink.
struct Budget {
    material: usize,
    answer: usize,
    halvings: usize,
}

impl SirensExplainer {
    /// An explainer that asks `model`.
    pub fn builder(model: impl ChatModel + 'static) -> SirensExplainerBuilder {
        SirensExplainerBuilder(Self {
            model: Box::new(model),
            context_tokens: crate::DEFAULT_CONTEXT_TOKENS,
            words: 60,
        })
    }

    fn min_answer_tokens(&self) -> usize {
        self.words * TOKENS_PER_WORD
    }

    fn budget(&self, task: &Task) -> Budget {
        let answer = (self.context_tokens / 4).min(MAX_ANSWER_TOKENS).max(self.min_answer_tokens());
        // The same room for every task that fits it, so that the material is the same and a server's cache is hit.
        let task = tokens::estimate(&task.text).max(self.context_tokens / 10);
        let fixed = answer + task + tokens::estimate(prompts::SYSTEM) + FRAMING_TOKENS;
        Budget { material: self.context_tokens.saturating_sub(fixed), answer, halvings: 0 }
    }

    /// One answer, shrinking `budget` for as long as the server finds the prompt too long.
    fn ask(&self, brief: &Brief, task: &Task, budget: &mut Budget) -> Result<String> {
        if let Some(side) = [Side::A, Side::B].into_iter().find(|&side| material::passages(brief, side).count() == 0) {
            return Err(noteshift_core::Error::empty_side(side, None));
        }
        loop {
            let material = material::render(brief, budget.material);
            let mut request = ChatRequest::new(prompts::SYSTEM, format!("{material}{}", task.text));
            request.max_tokens = u32::try_from(budget.answer).ok();
            request.json_schema = task.schema.clone();
            request.seed = brief.seed();
            match self.model.chat(&request) {
                Ok(answer) if answer.trim().is_empty() => return Err(Error::NoAnswer.into()),
                Ok(answer) if material::is_copied_in(&answer) => {
                    return Err(Error::Unusable { problem: "it copies the prompt" }.into());
                }
                Ok(answer) => return Ok(answer.trim().to_owned()),
                Err(error) if did_not_fit(&error) && budget.halvings < MAX_HALVINGS => {
                    budget.material = budget.material.min(tokens::estimate(&material)) / 2;
                    // vLLM counts the output limit against the context.
                    budget.answer = (budget.answer / 2).max(self.min_answer_tokens());
                    budget.halvings += 1;
                }
                Err(error) => return Err(error),
            }
        }
    }
}

impl Explainer for SirensExplainer {
    fn name(&self) -> &str {
        self.model.name()
    }

    fn explain(&self, brief: &Brief) -> Result<String> {
        let task = prompts::explain(self.words);
        let mut budget = self.budget(&task);
        match self.ask(brief, &task, &mut budget) {
            Err(error) if model_strayed(&error) => {
                let answer = self.ask(brief, &prompts::explain_bounded(self.words), &mut budget)?;
                Ok(answers::explanation(&answer, prompts::explanation_chars(self.words))?)
            }
            outcome => outcome,
        }
    }

    fn claims(&self, brief: &Brief, explanation: &str) -> Result<Vec<Claim>> {
        let room = (self.context_tokens / 8).max(self.min_answer_tokens());
        let task = prompts::claims(&fence("explanation", explanation, room));
        Ok(answers::claims(&self.ask(brief, &task, &mut self.budget(&task))?)?)
    }
}

impl fmt::Debug for SirensExplainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SirensExplainer")
            .field("model", &self.model.name())
            .field("context_tokens", &self.context_tokens)
            .field("words", &self.words)
            .finish()
    }
}

/// The settings of a [`SirensExplainer`].
#[derive(Debug)]
#[must_use]
pub struct SirensExplainerBuilder(SirensExplainer);

impl SirensExplainerBuilder {
    /// The server's context size, for the prompt and the answer together. The default is 4,096.
    pub fn context_tokens(mut self, tokens: usize) -> Self {
        self.0.context_tokens = tokens;
        self
    }

    /// The word limit that the model is asked to keep to. The default is 60.
    pub fn words(mut self, words: usize) -> Self {
        self.0.words = words;
        self
    }

    /// Checks the settings.
    pub fn build(self) -> Result<SirensExplainer, Error> {
        let SirensExplainer { context_tokens, words, .. } = self.0;
        if !(1..=MAX_WORDS).contains(&words) {
            return Err(Error::setting("words", format!("must be from 1 to {MAX_WORDS}, not {words}")));
        }
        if self.0.budget(&prompts::explain(words)).material < MIN_MATERIAL_TOKENS {
            let problem =
                format!("is {context_tokens}, which leaves no room for notes beside an answer of {words} words");
            return Err(Error::setting("context_tokens", problem));
        }
        Ok(self.0)
    }
}
