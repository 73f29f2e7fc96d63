//! The findings as a method of the benchmark.

use noteshift_core::{Account, Method, Pool, Progress, Result};

use crate::Pipeline;

/// The method `findings`. It hands over the explanation that is written from the findings, and the scorer behind
/// [`Shift::score`](crate::Shift::score). The pipeline's detector and finders are used, on the benchmark's embeddings.
impl Method for Pipeline {
    fn name(&self) -> &str {
        "findings"
    }

    fn account(&self, pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Account> {
        let (verdict, _) = self.test(pool)?;
        let findings = self.search.run(pool, verdict, seed, progress)?;
        let account = Account::new().with_explanation(noteshift_find::describe(verdict, findings.list()));
        Ok(account.with_scorer(move |texts, _embeddings| Ok(findings.score(texts))))
    }
}
