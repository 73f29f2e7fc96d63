//! The three sorts of method, and what each hands over.

use noteshift_core::{Account, Method, Pick, Pool, Progress, Quote, Result, Selection, Selector, Side};

use super::trial::Trial;
use super::{Error, oracle};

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
                let passages = |side: Side| {
                    let passages: Option<_> = selection.picks(side).iter().map(|pick| passage(pool, pick)).collect();
                    passages.ok_or_else(|| Error::BadPick { method: selector.name().to_owned() })
                };
                Ok((Account::new().with_passages(passages(Side::A)?, passages(Side::B)?), Some(selection)))
            }
            Self::Method(method) => Ok((method.account(pool, trial.seed, progress)?, None)),
            Self::Oracle => Ok((oracle::account(pool, &trial.levels(), trial.draw.truth())?, None)),
        }
    }
}

fn passage(pool: &Pool<'_>, pick: &Pick) -> Option<Quote> {
    let text = pool.notes().get(pick.row())?.text();
    if pick.spans().is_empty() {
        return Some(text.into());
    }
    let parts: Option<Vec<&str>> = pick.spans().iter().map(|span| span.slice(text)).collect();
    Some(parts?.join(" … ").into())
}

/// Tasks do not nest, so a method's own are not passed on.
struct OnlyWarnings<'a>(&'a dyn Progress);

impl Progress for OnlyWarnings<'_> {
    fn warn(&self, message: &str) {
        self.0.warn(message);
    }
}
