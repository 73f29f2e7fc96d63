//! The rationale selector of SIReNs (Vaez-Ghaemi, Jia and Agrawal, *Interpreting Dataset Shift in Clinical Notes*).

pub(crate) mod head;
mod study;

use std::sync::{Arc, Mutex, PoisonError};

use noteshift_core::{Encoder, EncoderInfo, Pick, Pool, Progress, Result, Selection, Selector, Side};

use self::study::Study;
use crate::{Bert, Error, Recipe};

const CONTEXT_TOKENS: usize = 20;

/// Trains a model to tell A from B by a few of each note's tokens, and picks the notes that it is surest of, each with
/// the spans that decided. The score is P(A).
///
/// A pool remembers a training. So [`snippet`](Self::snippet) and [`context`](Self::context) on one pool, with the same
/// encoder, recipe and seed, train once, whatever `k` is.
///
/// ```no_run
/// use noteshift_torch::{Bert, DEFAULT_MODEL, Rationale};
///
/// let selector = Rationale::context(Bert::pretrained(DEFAULT_MODEL)?);
/// let longer = selector.with_recipe(Rationale::recipe().with_epochs(5))?;
/// # Ok::<(), noteshift_torch::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rationale {
    bert: Arc<Bert>,
    recipe: Recipe,
    context: usize,
}

/// What a pool remembers: each study with the encoder, recipe and seed that made it.
#[derive(Default)]
struct Studies(Mutex<Vec<(Key, Arc<Study>)>>);

type Key = (EncoderInfo, Recipe, u64);

impl Rationale {
    /// Its spans are the words of the fifth of a note's tokens that the selector head likes best.
    pub fn snippet(bert: impl Into<Arc<Bert>>) -> Self {
        Self { bert: bert.into(), recipe: Self::recipe(), context: 0 }
    }

    /// Its spans are those of [`snippet`](Self::snippet), with 20 more tokens on each side.
    pub fn context(bert: impl Into<Arc<Bert>>) -> Self {
        Self { context: CONTEXT_TOKENS, ..Self::snippet(bert) }
    }

    /// The default recipe: 2 gentle epochs, in which the sides weigh the same.
    pub fn recipe() -> Recipe {
        Recipe::new()
            .with_epochs(2)
            .with_learning_rate(3e-5)
            .with_head_learning_rate(1e-3)
            .with_class_weights(true)
            .with_patience(2)
    }

    /// The same selector with another recipe.
    pub fn with_recipe(self, recipe: Recipe) -> Result<Self, Error> {
        Ok(Self { recipe: recipe.checked()?, ..self })
    }

    fn study(&self, pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Arc<Study>> {
        let key = (self.bert.info(), self.recipe.clone(), seed);
        let studies = pool.texts().shared(Studies::default);
        let studies = || studies.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, study)) = studies().iter().find(|known| known.0 == key) {
            return Ok(Arc::clone(study));
        }
        // The lock is not held meanwhile: a rayon thread that waits for the training may take up another selection.
        let study = Arc::new(Study::new(&self.bert, &self.recipe, pool, seed, progress)?);
        studies().push((key, Arc::clone(&study)));
        Ok(study)
    }
}

impl Selector for Rationale {
    fn name(&self) -> &str {
        if self.context == 0 { "rationale-snippet" } else { "rationale-context" }
    }

    fn select(&self, pool: &Pool<'_>, k: usize, seed: u64, progress: &dyn Progress) -> Result<Selection> {
        let study = self.study(pool, seed, progress)?;
        let whole = Selection::from_scores(pool, &study.scores(), k)?;
        let narrow = |pick: &Pick| {
            Ok(pick.clone().with_spans(study.spans(pick.row(), pool.notes()[pick.row()].text(), self.context)?))
        };
        let picks = |side| whole.picks(side).iter().map(narrow).collect::<Result<_>>();
        Ok(Selection::new(picks(Side::A)?, picks(Side::B)?))
    }
}
