//! Putting a shift into words, and checking what an explainer says.

use noteshift_core::{Brief, Comparison, Error, Explainer, Pool, Representative, Result, Side, Verdict, task};
use noteshift_math::Design;
use rand::seq::SliceRandom;

use crate::Pipeline;

/// With fewer held-out notes than this on a side, a claim would fail for want of notes.
const FEWEST_HELD_OUT: usize = 10;

impl Pipeline {
    /// Fills in the representatives, the explanation and any claims.
    pub(crate) fn put_into_words(&self, pool: &Pool<'_>, comparison: &mut Comparison) -> Result<()> {
        if let Some(explainer) = &self.explainer
            && comparison.verdict == Verdict::Shifted
        {
            self.ask(explainer, pool, comparison)?;
        }
        if comparison.explained_by.is_none() {
            comparison.representatives = self.representatives(pool)?;
            comparison.explanation = noteshift_find::describe(comparison.verdict, &comparison.findings).into();
        }
        Ok(())
    }

    fn ask(&self, explainer: &dyn Explainer, pool: &Pool<'_>, comparison: &mut Comparison) -> Result<()> {
        let (seed, split) = (self.settings.seed, self.hold_out(pool));
        // Findings and picks made from all the notes would tell the explainer about the held-out ones.
        let (representatives, findings) = match &split {
            Some((shown, _)) => {
                let findings = self.find(shown, Verdict::Shifted)?;
                (self.representatives(shown)?, findings.list().to_vec())
            }
            None => (self.representatives(pool)?, comparison.findings.clone()),
        };
        let texts = |side: &[Representative]| side.iter().map(|note| note.text.clone()).collect();
        let brief =
            Brief::new(texts(&representatives.a), texts(&representatives.b)).with_findings(findings).with_seed(seed);

        Error::check_cancelled(&self.progress)?;
        let explanation = match task(&self.progress, "Asking for an explanation", 0, || explainer.explain(&brief)) {
            Ok(explanation) => explanation,
            Err(error) => {
                self.warn(
                    comparison,
                    format!("the explanation is written from the findings, because the explainer failed: {error}"),
                );
                return Ok(());
            }
        };
        Error::check_cancelled(&self.progress)?;
        match split {
            None => self.warn(
                comparison,
                "there are too few notes to hold some out, so the explanation was not checked".to_owned(),
            ),
            Some((_, held_out)) => match task(&self.progress, "Asking for claims to check", 0, || {
                explainer.claims(&brief, &explanation)
            }) {
                Ok(claims) => {
                    comparison.claims = noteshift_find::check_claims(&held_out, claims, self.settings.alpha, seed)?
                }
                Err(error) => self
                    .warn(comparison, format!("the explanation was not checked, because it gave no claims: {error}")),
            },
        }
        comparison.representatives = representatives;
        comparison.explanation = explanation.into();
        comparison.explained_by = Some(explainer.name().to_owned());
        Ok(())
    }

    /// Two thirds of the groups to show, and one third to hold out.
    fn hold_out<'a>(&self, pool: &Pool<'a>) -> Option<(Pool<'a>, Pool<'a>)> {
        let design = Design::of(pool);
        let mut is_held: Vec<bool> = (0..design.unit_count()).map(|unit| unit % 3 == 0).collect();
        is_held.shuffle(&mut noteshift_math::rng(self.settings.seed, "held-out notes"));
        let part = |held: bool| {
            let part = pool.filter(|row| is_held[design.unit_of()[row]] == held).ok()?;
            (part.rows(Side::A).len().min(part.rows(Side::B).len()) >= FEWEST_HELD_OUT).then_some(part)
        };
        part(false).zip(part(true))
    }
}
