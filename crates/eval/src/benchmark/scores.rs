//! One method's scores in one trial.

use noteshift_core::{Account, Brief, Encoder, Error, Pool, Result, Selection, Side};
use serde::{Deserialize, Serialize};

use super::Benchmark;
use super::trial::Trial;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Scores {
    /// The held-out notes that were assigned rightly.
    pub(super) right: Option<usize>,
    pub(super) rubric: Option<i8>,
    /// The judge's replies that could not be used.
    pub(super) unusable: usize,
    /// How many picks for A and for B came from that side, then how many are like it in the feature.
    pub(super) purity: Option<[usize; 4]>,
}

pub(super) fn purity(trial: &Trial, pool: &Pool<'_>, selection: &Selection) -> [usize; 4] {
    let levels = trial.levels();
    let count = |side: Side, is_right: &dyn Fn(usize) -> bool| {
        selection.picks(side).iter().filter(|pick| is_right(pick.row())).count()
    };
    let [from_a, from_b] = [Side::A, Side::B].map(|side| count(side, &|row| pool.side(row) == side));
    [from_a, from_b, count(Side::A, &|row| levels[row] > 0.5), count(Side::B, &|row| levels[row] <= 0.5)]
}

impl Benchmark {
    /// The judge's scores of an account.
    pub(super) fn judged(&self, account: Account, trial: &Trial, encoder: &dyn Encoder) -> Result<Scores> {
        let account = if self.judge.is_language_model() { self.in_words(account, trial.seed)? } else { account };
        let (notes, like_a) = trial.held_out();
        let right = match self.judge.assign(&account, &notes, encoder, trial.seed)? {
            Some(in_a) => {
                Error::check_shape("notes assigned by the judge", notes.len(), in_a.len())?;
                Some(in_a.iter().zip(&like_a).filter(|(said, truth)| said == truth).count())
            }
            None => None,
        };
        let mut scores = Scores { right, rubric: None, unusable: usize::from(right.is_none()), purity: None };

        // The rubric has no place for a draw with no shift.
        if self.judge.is_language_model()
            && let Some((explanation, truth)) = account.explanation().zip(trial.draw.truth())
        {
            scores.rubric = self.judge.grade(explanation, truth, trial.seed)?;
            scores.unusable += usize::from(scores.rubric.is_none());
        }
        match scores.rubric {
            Some(grade) if !(-3..=3).contains(&grade) => Err(Error::contract(
                "judge",
                Some(self.judge.name()),
                format!("gave the grade {grade}, and the rubric runs from -3 to 3"),
            )),
            _ => Ok(scores),
        }
    }

    fn in_words(&self, account: Account, seed: u64) -> Result<Account> {
        if account.explanation().is_some() {
            return Ok(account);
        }
        let [a, b] = [Side::A, Side::B].map(|side| account.passages(side).to_vec());
        match &self.explainer {
            Some(explainer) if !(a.is_empty() && b.is_empty()) => {
                Ok(account.with_explanation(explainer.explain(&Brief::new(a, b).with_seed(seed))?))
            }
            _ => Err(Error::setting("judge", "needs an explanation from each method, or passages and an explainer")),
        }
    }
}
