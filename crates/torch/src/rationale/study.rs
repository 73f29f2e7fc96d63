//! One training on a pool, and what it makes of each note.

use std::sync::Arc;

use noteshift_core::{Corpus, Labelled, Note, Pool, Progress, Result, Side, Span, Training, task};

use super::head::{self, Judgement, Sides};
use crate::Bert;
use crate::tokenizer::Tokenizer;
use crate::train::{Inputs, Network, Recipe, Run, Targets};
use crate::workers::workers;

/// The heads alone train on about this many notes, which takes several epochs of a small pool.
const HEAD_NOTES: usize = 6400;
const HEAD_LEARNING_RATE: f64 = 0.01;

pub(super) struct Study {
    tokenizer: Arc<Tokenizer>,
    note_tokens: usize,
    judgements: Vec<Judgement>,
}

impl Study {
    pub(super) fn new(
        bert: &Bert,
        recipe: &Recipe,
        pool: &Pool<'_>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let notes = labelled(pool)?;
        let (rows, validation) = split(&notes, seed);
        let objective = Sides { targets: Targets::new(&notes, recipe.class_weights), validation: &validation };
        workers(bert.plan().backend)?.install(|| {
            let network = Network::load(bert, progress)?;
            let network = network.with(&head::start(network.config.width)?)?;
            let inputs = Inputs::read(&network, pool.texts().rows(), |_| Vec::new())?;
            inputs.warn_if_truncated(&network, progress);
            let inputs = inputs.frozen(&network, recipe.layers, progress)?;
            let train = |name: &str, network: &Network, inputs: &Inputs, recipe: &Recipe| -> Result<Network> {
                let run = Run { network, inputs, rows: &rows, objective: &objective, recipe, seed };
                Ok(network.with(&run.train(name, None, progress)?.weights)?)
            };

            // Trained layers soon spread the answer over every token, after which any selection predicts well. So the
            // heads first learn alone, while the evidence is still where the note has it.
            let epochs = HEAD_NOTES.div_ceil(rows.len().max(recipe.step_notes()));
            let heads_alone = recipe
                .clone()
                .with_layers(0)
                .with_epochs(epochs)
                .with_head_learning_rate(HEAD_LEARNING_RATE)
                .with_patience(usize::MAX);
            let network =
                train("Training the rationale heads", &network, &inputs.frozen(&network, 0, progress)?, &heads_alone)?;
            let network = train("Training the rationale selector", &network, &inputs, recipe)?;

            let judge = |_, states: &tch::Tensor| head::judge(&network.working, states);
            let judgements =
                task(progress, "Scoring notes", notes.len(), || network.map(&inputs, &inputs.rows(), progress, judge))?;
            Ok(Self { note_tokens: network.limits.note_tokens(), tokenizer: network.tokenizer, judgements })
        })
    }

    /// P(A) for each row.
    pub(super) fn scores(&self) -> Vec<f64> {
        self.judgements.iter().map(|judgement| 1.0 / (1.0 + (-f64::from(judgement.logit)).exp())).collect()
    }

    /// The words of a row's kept tokens and of `context` tokens on each side of them, with neighbours joined.
    pub(super) fn spans(&self, row: usize, text: &str, context: usize) -> Result<Vec<Span>> {
        let words = self.tokenizer.words(text, self.note_tokens.saturating_add(context))?;
        let mut covered: Vec<Span> = Vec::new();
        for &token in &self.judgements[row].kept {
            covered.extend(words.iter().take(token + context + 1).skip(token.saturating_sub(context)));
        }
        covered.retain(|word| word.start() < word.end());
        covered.sort_unstable();

        let mut spans: Vec<Span> = Vec::new();
        for word in covered {
            match spans.last_mut() {
                Some(last) if text.get(last.end()..word.start()).is_none_or(|gap| gap.trim().is_empty()) => {
                    *last = last.join(word)
                }
                _ => spans.push(word),
            }
        }
        Ok(spans)
    }
}

/// The pool as a binary task, in which a note's id is its row.
fn labelled(pool: &Pool<'_>) -> Result<Labelled> {
    let numbered =
        pool.notes().iter().enumerate().map(|(row, note)| {
            note.group().into_iter().fold(Note::new(row.to_string(), note.text()), Note::with_group)
        });
    Labelled::binary(
        "side A",
        numbered.collect::<Corpus>(),
        (0..pool.notes().len()).map(|row| pool.side(row) == Side::A),
    )
}

/// The training rows and the validation rows. A pool with nothing to spare on some side is both.
fn split(notes: &Labelled, seed: u64) -> (Vec<usize>, Vec<usize>) {
    let rows = |part: &Labelled| part.corpus().notes().iter().filter_map(|note| note.id().parse().ok()).collect();
    match Training::split(notes, Training::VALIDATION_SHARE, seed) {
        Ok(split) => (rows(split.train()), rows(split.validation())),
        Err(_) => (rows(notes), rows(notes)),
    }
}
