//! The harm that each change in the notes does.

use noteshift_core::{About, Error, Figures, FindingKind, Quote, Result, Unit};
use rayon::prelude::*;
use serde::Serialize;

use super::measure::{DecisionRule, Draw, Ranking, Sample, Values};
use super::text::Repair;
use super::world::{World, level};
use crate::reasons::Suspects;
use crate::{Metric, Outlook, Periods, Quality};

/// Whether a change does harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blame {
    /// It clearly costs a point of AUROC, two of AUPRC or F1, or three of precision or recall.
    Harmful,
    /// It may, or it separates the periods too well to be judged.
    Unclear,
    /// It is estimated to cost less than that, and cannot cost three times as much AUROC or F1.
    Harmless,
}

/// A way in which the notes changed, and what that costs the model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// Its name, in the notes' own words where it has any.
    pub label: Quote,
    /// The same, worded so that a reader knows what the values count.
    pub title: Quote,
    /// The sort of change.
    pub kind: FindingKind,
    /// Whether it is about the feed, the content or the writing.
    pub about: About,
    /// What the values measure.
    pub unit: Unit,
    /// Its value in the reference.
    pub reference: f64,
    /// Its value now.
    pub current: f64,
    /// Whether it does harm.
    pub blame: Blame,
    /// The metric of which it clearly costs the largest share, if it is harmful.
    pub worst: Option<Metric>,
    /// What undoing it would win back, so that harm is positive. `None` if it separates the periods too well.
    pub harm: Option<Quality>,
}

/// What the causes are weighed with.
#[derive(Clone, Copy)]
pub(super) struct Inquiry<'a> {
    pub(super) periods: &'a Periods<'a>,
    pub(super) rule: &'a DecisionRule,
    /// The reference, then the current notes.
    pub(super) samples: &'a [Sample; 2],
    pub(super) resamples: usize,
}

pub(super) struct Weighed {
    pub(super) causes: Vec<Cause>,
    pub(super) unexplained: Quality,
}

/// Both periods' notes, ranked and weighted in some way: the place of its rankings, and a weight for each note.
type View = (usize, Vec<f64>);

impl Inquiry<'_> {
    /// Each kind of damage is undone in turn. Then each finding that is still there is weighted away, alone.
    pub(super) fn weigh(&self, repairs: &[Repair], suspects: &Suspects, outlook: &Outlook) -> Result<Weighed> {
        let mut world = World::new(self.periods);
        let readings = world.read(&suspects.properties);
        let gaps: Vec<f64> = readings.iter().map(|reading| world.gap(reading)).collect();
        let mut rankings = vec![self.rule.rankings(&world.scores)];
        // Each change, with the views without it and with it.
        let mut changes: Vec<(Figures, About, Option<[View; 2]>)> = Vec::new();
        for repair in repairs {
            let with = (rankings.len() - 1, world.current.clone());
            world.undo(repair);
            rankings.push(self.rule.rankings(&world.scores));
            let figures = repair.damage.figures.clone();
            let about = figures.kind.about();
            changes.push((figures, about, Some([(rankings.len() - 1, world.current.clone()), with])));
        }

        let mended = rankings.len() - 1;
        let readings = if repairs.is_empty() { readings } else { world.read(&suspects.properties) };
        let mut all_undone = [world.reference.clone(), world.current.clone()];
        for ((finding, reading), gap) in suspects.findings.iter().zip(&readings).zip(gaps) {
            // A finding that went with the damage was an echo of it.
            if world.gap(reading) * gap.signum() < gap.abs() / 2.0 {
                continue;
            }
            let as_they_are = [world.reference.clone(), world.current.clone()];
            let pair = level(&as_they_are, reading).map(|(side, weights)| {
                let (tilted, own) = ((mended, weights), (mended, as_they_are[side].clone()));
                if side == 0 { [own, tilted] } else { [tilted, own] }
            });
            changes.push((finding.figures(), finding.about, pair));
            if let Some((side, weights)) = level(&all_undone, reading) {
                all_undone[side] = weights;
            }
        }

        let rest = all_undone.map(|weights| (mended, weights));
        let pairs: Vec<&[View; 2]> = [&rest].into_iter().chain(changes.iter().filter_map(|x| x.2.as_ref())).collect();
        let mut losses = self.losses(&rankings, &pairs)?;
        let (unexplained, mut losses) = (losses.remove(0), losses.into_iter());
        let cause = |(figures, about, pair): &(Figures, About, Option<[View; 2]>)| {
            Cause::new(figures, *about, pair.as_ref().and_then(|_| losses.next()), &outlook.reference)
        };
        let mut causes: Vec<Cause> = changes.iter().map(cause).collect();
        let size = |cause: &Cause| {
            let share = |metric: Metric| {
                Some(metric.share_lost(cause.harm.as_ref()?.get(metric)?.value, outlook.reference.get(metric)?.value))
            };
            [Metric::Auroc, Metric::F1].into_iter().filter_map(share).sum::<f64>()
        };
        causes.sort_by(|x, y| x.blame.cmp(&y.blame).then(size(y).total_cmp(&size(x))));
        Ok(Weighed { causes, unexplained })
    }

    /// For each pair, the first view's metrics less the second's.
    fn losses(&self, rankings: &[Vec<Ranking>], pairs: &[&[View; 2]]) -> Result<Vec<Quality>> {
        let in_draw = |index: usize| {
            Error::check_cancelled(self.periods.progress)?;
            let [reference, current] = self.samples.each_ref().map(|sample| sample.draw(index));
            let Draw { mut weights, mut positives, unseen } = reference;
            weights.extend(current.weights);
            positives.iter_mut().zip(current.positives).for_each(|(all, own)| all.extend(own));
            let measure = |(place, factors): &View| {
                let of_label = |(label, ranking): (usize, &Ranking)| {
                    ranking.measure(
                        |row| (factors[row] * weights[row], factors[row] * positives[label][row]),
                        unseen[label],
                    )
                };
                Values::mean(&Vec::from_iter(rankings[*place].iter().enumerate().map(of_label)))
            };
            Ok(pairs.iter().map(|[without, with]| measure(without).minus(measure(with))).collect())
        };
        let draws: Vec<Vec<Values>> = (0..=self.resamples).into_par_iter().map(in_draw).collect::<Result<_>>()?;
        let loss = |pair: usize| Quality::of(&Metric::OF_MERIT, &Vec::from_iter(draws.iter().map(|draw| draw[pair])));
        Ok((0..pairs.len()).map(loss).collect())
    }
}

impl Cause {
    fn new(figures: &Figures, about: About, harm: Option<Quality>, reference: &Quality) -> Self {
        let is_slight = |harm: &Quality| {
            let is_small = |metric: Metric| harm.get(metric).is_none_or(|loss| loss.value < metric.least_harm());
            let is_bounded =
                |metric: Metric| harm.get(metric).is_some_and(|loss| loss.high < 3.0 * metric.least_harm());
            Metric::OF_MERIT.into_iter().all(is_small) && [Metric::Auroc, Metric::F1].into_iter().all(is_bounded)
        };
        let worst = Quality::worst(|metric| harm.as_ref()?.get(metric), reference, 1.0).map(|(metric, _)| metric);
        let blame = match &harm {
            _ if worst.is_some() => Blame::Harmful,
            Some(harm) if is_slight(harm) => Blame::Harmless,
            _ => Blame::Unclear,
        };
        let Figures { kind, unit, value_a: reference, value_b: current, .. } = *figures;
        Self {
            label: figures.label.clone(),
            title: figures.title(),
            kind,
            about,
            unit,
            reference,
            current,
            blame,
            worst,
            harm,
        }
    }
}
