//! Comparing like with like, and what that accounts for.

use noteshift_core::{
    Adjustment, Comparison, ExplainedFinding, Figures, Finding, Gist, Interval, Pool, Result, Side, Verdict,
};
use noteshift_find::{Findings, Gauge};
use noteshift_math::Design;
use rand::seq::SliceRandom;

use super::strata;
use crate::Pipeline;

impl Pipeline {
    /// The columns of [`PipelineBuilder::adjust`](crate::PipelineBuilder::adjust).
    pub fn adjusted_for(&self) -> &[String] {
        &self.adjusted_for
    }

    /// Gives a pool strata by those columns, unless there are none or it has strata already.
    /// [`prepare`](Self::prepare) and [`compare`](Self::compare) do this themselves.
    pub fn stratify<'a>(&self, pool: Pool<'a>) -> Result<Pool<'a>> {
        if self.adjusted_for.is_empty() || pool.strata().is_some() {
            return Ok(pool);
        }
        let strata = strata::fit(pool.notes(), pool.rows(Side::A).len(), &self.adjusted_for, None)?;
        Ok(pool.with_strata(strata))
    }

    /// Adds to `adjusted` what the pool's strata did to it, if there are any.
    pub(crate) fn account_for_strata(&self, pool: &Pool<'_>, adjusted: &mut Comparison) -> Result<()> {
        let Some(strata) = pool.strata() else { return Ok(()) };
        self.warn_of_spanning_groups(pool, adjusted);
        let (unadjusted, findings) = self.gist(&pool.clone().with_strata(None))?;
        let mut adjustment = Adjustment::new(strata.columns().to_vec(), unadjusted);
        for &[a, b] in Design::of(pool).strata() {
            match (a, b) {
                (_, 0) => adjustment.unmatched_a += a,
                (0, _) => adjustment.unmatched_b += b,
                _ => adjustment.strata += 1,
            }
        }
        if unadjusted.verdict == Verdict::Shifted && adjusted.verdict != Verdict::TooFewNotes {
            let whole = unadjusted.size.value;
            adjustment.accounts_for = (whole > 0.0).then(|| (1.0 - adjusted.size.value / whole).max(0.0));
            let confirmed = findings.list().iter().zip(findings.properties()).filter(|(own, _)| own.confirmed);
            let explained = confirmed.filter_map(|(finding, property)| {
                let (left, interval) = Gauge::new(pool, property).among(|_| true)?;
                is_explained(finding, &left, interval).then(|| ExplainedFinding::new(finding.clone(), left, interval))
            });
            adjustment.explained = explained.collect();
        }
        adjusted.adjustment = Some(adjustment);
        Ok(())
    }

    /// Warns if the test loses over a quarter of its notes because their groups lie in several strata.
    fn warn_of_spanning_groups(&self, pool: &Pool<'_>, adjusted: &mut Comparison) {
        let design = Design::of(pool);
        let Ok(matched) = pool.filter(|row| design.is_matched(row)) else { return };
        let [tested, unadjusted] = [&design, &Design::of(&matched.with_strata(None))].map(|design| {
            design
                .contrasts(0, self.settings.seed)
                .real()
                .first_weights()
                .iter()
                .filter(|&&weight| weight != 0.0)
                .count()
        });
        if 4 * tested < 3 * unadjusted {
            let warning = format!(
                "a group's notes lie in many strata, so the adjusted p-values rest on {tested} notes and not \
                 {unadjusted}; a coarser column, or one that is the same for all of a patient's notes, finds more"
            );
            self.warn(adjusted, warning);
        }
    }

    pub(super) fn gist(&self, pool: &Pool<'_>) -> Result<(Gist, Findings)> {
        let (verdict, detection) = self.test(pool)?;
        let findings = self.find(pool, verdict)?;
        Ok((Gist::new(verdict, detection.p_value, findings.size()), findings))
    }

    /// As many notes of A as of B from each stratum, so that no selector can pick notes for their strata. `None` if no
    /// note has a like.
    pub(crate) fn evened<'a>(&self, pool: &Pool<'a>) -> Option<Pool<'a>> {
        let design = Design::of(pool);
        if !design.is_stratified() {
            return Some(pool.clone());
        }
        let mut wanted = Vec::from_iter(design.strata().iter().map(|&[a, b]| [a.min(b); 2]));
        let mut rows = Vec::from_iter(0..pool.notes().len());
        rows.shuffle(&mut noteshift_math::rng(self.settings.seed, "evened notes"));
        let mut is_drawn = vec![false; rows.len()];
        for row in rows {
            let wanted = &mut wanted[design.stratum_of()[row]][usize::from(pool.side(row) == Side::B)];
            is_drawn[row] = *wanted > 0;
            *wanted = wanted.saturating_sub(1);
        }
        pool.filter(|row| is_drawn[row]).ok()
    }
}

/// Whether less than half of a finding's difference is `left`, and surely not the whole.
pub(super) fn is_explained(finding: &Finding, left: &Figures, interval: Interval) -> bool {
    let whole = finding.value_a - finding.value_b;
    (left.value_a - left.value_b) / whole < 0.5 && !(interval.low..=interval.high).contains(&whole)
}
