//! Testing the scouts' boundaries on the other notes.
//!
//! Each boundary gets an equal share of what the dated findings leave of the significance level. Its pinpointing test runs only after its first test
//! has succeeded, so it can use the same share.

use std::sync::Arc;

use noteshift_core::{ChangePoint, Pool, Property, Result, Side, Verdict, Window};
use noteshift_find::Findings;
use noteshift_math::Design;

use super::rows::Aspect;
use super::sample::Sample;
use crate::Pipeline;

/// A boundary that was tested.
pub(super) struct Trial {
    pub(super) verdict: Verdict,
    pub(super) change: ChangePoint,
    /// The property behind each of the change's findings.
    pub(super) properties: Vec<Arc<dyn Property>>,
    /// How many of the notes had no like on the other side, and of how many.
    pub(super) unmatched: [usize; 2],
}

/// Compares the runs of periods on either side of each boundary. If none differ, the closest call gets leads.
pub(super) fn try_boundaries(
    pipeline: &Pipeline,
    sample: &Sample<'_>,
    boundaries: &[usize],
    share: f64,
) -> Result<Vec<Trial>> {
    let tester = Tester { pipeline, sample, tests: boundaries.len() as f64 / share };
    let edges = [&[0], boundaries, &[sample.periods.len()]].concat();
    let mut trials = Vec::new();
    for edges in edges.windows(3) {
        trials.push(tester.trial(Window::new(edges[0], edges[1], edges[2]))?);
    }
    let tested = trials.iter_mut().filter(|trial| trial.verdict != Verdict::TooFewNotes);
    if let Some(closest) = tested.min_by(|x, y| x.change.p_value.total_cmp(&y.change.p_value))
        && closest.verdict == Verdict::NoShiftFound
        && let Some(pool) = sample.pool(pipeline, closest.change.window)
    {
        tester.search(&pool, closest)?;
    }
    Ok(trials)
}

struct Tester<'a> {
    pipeline: &'a Pipeline,
    sample: &'a Sample<'a>,
    /// How many times the significance level is a test's share of it.
    tests: f64,
}

impl Tester<'_> {
    fn trial(&self, window: Window) -> Result<Trial> {
        let pool = self.sample.pool(self.pipeline, window);
        let (verdict, p_value) = self.test(pool.as_ref())?;
        let unmatched = pool.as_ref().map_or([0; 2], |pool| {
            let (design, notes) = (Design::of(pool), pool.notes().len());
            [(0..notes).filter(|&row| !design.is_matched(row)).count(), notes]
        });
        let mut trial = Trial { verdict, change: ChangePoint::new(window, p_value), properties: Vec::new(), unmatched };
        if let (Verdict::Shifted, Some(pool)) = (verdict, &pool) {
            let narrowest = Window::new(window.boundary - 1, window.boundary, window.boundary + 1);
            trial.change.pinpointed = window == narrowest
                || self.test(self.sample.pool(self.pipeline, narrowest).as_ref())?.0 == Verdict::Shifted;
            let findings = self.search(pool, &mut trial)?;
            trial.change.separation = self.separation(window, &findings);
        }
        Ok(trial)
    }

    /// The verdict and p-value, both allowing for the other boundaries.
    fn test(&self, pool: Option<&Pool<'_>>) -> Result<(Verdict, f64)> {
        let Some(pool) = pool else { return Ok((Verdict::TooFewNotes, 1.0)) };
        let (alone, detection) = self.pipeline.test(pool)?;
        let (p_value, alpha) = (self.adjusted(detection.p_value), self.pipeline.settings().alpha);
        Ok(if alone == Verdict::TooFewNotes || self.adjusted(detection.smallest_possible_p_value) > alpha {
            (Verdict::TooFewNotes, 1.0)
        } else {
            (if p_value <= alpha { Verdict::Shifted } else { Verdict::NoShiftFound }, p_value)
        })
    }

    fn adjusted(&self, p_value: f64) -> f64 {
        (p_value * self.tests).min(1.0)
    }

    fn search(&self, pool: &Pool<'_>, trial: &mut Trial) -> Result<Findings> {
        let findings = self.pipeline.find(pool, trial.verdict)?;
        (trial.change.findings, trial.properties) = (findings.list().to_vec(), findings.properties().to_vec());
        trial.change.size = findings.size();
        for finding in &mut trial.change.findings {
            finding.p_value = self.adjusted(finding.p_value);
            finding.confirmed &= finding.p_value <= self.pipeline.settings().alpha;
            finding.novelty = finding.novelty.filter(|_| finding.confirmed);
        }
        Ok(findings)
    }

    /// How well the findings tell the sides apart among the scouts, which the search did not see.
    fn separation(&self, window: Window, findings: &Findings) -> Option<f64> {
        let [earlier, later] = [Side::A, Side::B].map(|side| self.sample.side(window, side, Aspect::Feed, true));
        let texts: Vec<&str> = earlier.iter().chain(&later).map(|row| row.note.text()).collect();
        let scores = findings.score(&texts).into_iter().enumerate();
        noteshift_math::auroc(scores.map(|(place, score)| (score as f32, place < earlier.len())))
    }
}
