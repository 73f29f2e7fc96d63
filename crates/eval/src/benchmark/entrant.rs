//! The three sorts of method, and what each hands over.

use noteshift_core::{Account, Method, Pool, Progress, Result, Selection, Selector, Side};

use super::oracle;
use super::trial::Trial;

pub(super) enum Entrant {
    Selector(Box<dyn Selector>),
    Method(Box<dyn Method>),
    Oracle,
}

impl Entrant {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Selector(selector) => selector.name(),
            Self::Method(method) => method.name(),
            Self::Oracle => "oracle",
        }
    }

    pub(super) fn is_selector(&self) -> bool {
        matches!(self, Self::Selector(_))
    }

    /// The account, and a selector's picks. Only the oracle is shown more than the pool.
    pub(super) fn account(
        &self,
        trial: &Trial,
        pool: &Pool<'_>,
        k: Option<usize>,
        progress: &dyn Progress,
    ) -> Result<(Account, Option<Selection>)> {
        let progress = &OnlyWarnings(progress);
        match self {
            Self::Selector(selector) => {
                let selection = selector.select(pool, k.unwrap_or_default(), trial.seed, progress)?;
                let passages =
                    |side: Side| selection.picks(side).iter().map(|pick| pick.text(pool)).collect::<Result<_>>();
                Ok((Account::new().with_passages(passages(Side::A)?, passages(Side::B)?), Some(selection)))
            }
            Self::Method(method) => Ok((method.account(pool, trial.seed, progress)?, None)),
            Self::Oracle => Ok((oracle::account(pool, &trial.levels(), trial.draw.truth())?, None)),
        }
    }
}

/// Tasks do not nest, so a method's own are not passed on.
struct OnlyWarnings<'a>(&'a dyn Progress);

impl Progress for OnlyWarnings<'_> {
    fn warn(&self, message: &str) {
        self.0.warn(message);
    }
}
