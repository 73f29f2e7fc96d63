//! Why a model does worse on some notes than on others.

mod balance;
mod contest;
mod path;
mod problems;

use std::sync::Arc;

use ndarray::{Array1, Array2, Array3, Axis, s};
use noteshift_core::{Error, FindingKind, OutcomeError, Progress, Property, Quote, Result, Texts};
use rayon::prelude::*;
use serde::Serialize;

use self::balance::{Balance, Sample};
use self::path::{FIRST_PROPERTY, MEASURE, PREVALENCE, Problem};
use super::bootstrap::{Bootstrap, Draws, Estimate};
use super::metrics::{Measure, Scored};

const MEASURES: [Measure; 4] = [Measure::Auroc, Measure::Auprc, Measure::Precision, Measure::Recall];
/// Weights that leave a smaller share of the notes than this rest on too few of them.
const LEAST_OVERLAP: f64 = 0.1;
/// So do weights that leave fewer notes of a class than this, unless they cost less than half.
const FEWEST_EFFECTIVE_NOTES: f64 = 10.0;
/// Sides that stay more standard deviations apart than this were not balanced.
const MOST_IMBALANCE: f64 = 0.25;
/// Each label of a multi-label task is fitted in every resample, so the labels divide the resamples, down to this many.
const FEWEST_RESAMPLES: usize = 100;

/// A model's drop from reference notes to new ones, split among label prevalence, some properties, and the rest.
///
/// Both sides are reweighted until they have the same prevalence and, within each class, the same mean of every
/// property. The gap that is left is unexplained. The gap that closed is shared among the causes by their
/// Aumann–Shapley values, which depend on no order. A part says where the drop sits; it does not prove a cause.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Attribution {
    /// The labels whose mean is split: the commonest ten that five notes on each side have, and five lack.
    pub labels: Vec<String>,
    /// The properties, in the order given.
    pub causes: Vec<Cause>,
    /// The smallest share of any class and side that the weights in effect keep: 1 where the sides are alike.
    pub overlap: f64,
    /// Whether the sides overlap too little for the parts to be trusted.
    pub too_little_overlap: bool,
    /// AUROC, AUPRC, precision and recall, where they are defined. Empty if no label is common enough.
    pub breakdowns: Vec<Breakdown>,
}

/// A property that may be to blame.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// The sort of property.
    pub kind: FindingKind,
    /// Its name.
    pub label: Quote,
    /// Whether it alone all but separates the sides. No notes can then be compared, so its part stays unexplained.
    pub separates: bool,
}

/// One measure's drop, and the parts that sum to it. A positive part hurt the model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// The measure.
    pub measure: Measure,
    /// Its value on the reference notes less that on the new ones.
    pub drop: Estimate,
    /// The part due to how common the labels are. For AUROC and recall it is always 0.
    pub prevalence: Estimate,
    /// The part due to each of the [causes](Attribution::causes); `None` for one that separates the sides.
    pub causes: Vec<Option<Estimate>>,
    /// The gap between notes that agree in label and in every cause.
    pub unexplained: Estimate,
}

impl Attribution {
    /// Splits the drop. `properties` are usually those of the confirmed findings between the two sets of notes.
    ///
    /// Each resample fits the weights anew, so the intervals allow for them, though not for the choice of properties.
    pub fn new(
        reference: Scored<'_>,
        new: Scored<'_>,
        properties: &[Arc<dyn Property>],
        bootstrap: Bootstrap,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (sides, task) = ([reference, new], reference.truth.task());
        if task != new.truth.task() {
            return Err(OutcomeError::other_task(task).into());
        }
        let labels = problems::usable_labels(sides);
        if labels.is_empty() {
            let (labels, causes, breakdowns) = Default::default();
            return Ok(Self { labels, causes, overlap: 1.0, too_little_overlap: false, breakdowns });
        }
        let strengths = standardised([strengths(reference, properties)?, strengths(new, properties)?]);
        let cause = |(index, property): (usize, &Arc<dyn Property>)| Cause {
            kind: property.kind(),
            label: property.label(),
            separates: separates(&strengths, index),
        };
        let causes: Vec<Cause> = properties.iter().enumerate().map(cause).collect();
        let used: Vec<usize> = (0..causes.len()).filter(|&index| !causes[index].separates).collect();
        let problems = problems::problems(sides, &strengths.map(|side| side.select(Axis(1), &used)), &labels);

        let resamples = sides.map(|side| bootstrap.resample(side.truth));
        let counts = |draw: usize| resamples.each_ref().map(|side| side.draw(draw));
        let balances: Vec<Vec<Balance>> = problems.iter().map(|problem| problem.balance(counts(0))).collect();
        let in_draw = |draw: usize| {
            let mut parts = problems.iter().zip(&balances).map(|(problem, near)| problem.parts(counts(draw), near));
            let first = parts.next()?;
            let sum = parts.fold(first, |sum, parts| Some(sum? + parts?));
            progress.advance(1);
            sum
        };
        let draws = 1 + (bootstrap.resamples() / problems.len()).max(bootstrap.resamples().min(FEWEST_RESAMPLES));
        let in_draw = |draw: usize| noteshift_core::Error::check_cancelled(progress).map(|()| in_draw(draw));
        let draws: Vec<Option<Array3<f64>>> = noteshift_core::task(progress, "Splitting the drop", draws, || {
            (0..draws).into_par_iter().map(in_draw).collect::<Result<_>>()
        })?;

        let shares = balances.iter().flatten().flat_map(Balance::effective_notes).map(|(_, share)| share);
        Ok(Self {
            labels: labels.iter().map(|&label| task.labels()[label].clone()).collect(),
            overlap: shares.fold(1.0, f64::min),
            too_little_overlap: balances.iter().flatten().any(is_strained),
            breakdowns: (0..MEASURES.len()).filter_map(|index| breakdown(index, &problems, &draws, &causes)).collect(),
            causes,
        })
    }
}

/// A row for each note and a column for each property.
fn strengths(side: Scored<'_>, properties: &[Arc<dyn Property>]) -> Result<Array2<f64>> {
    const TEXTS_AT_ONCE: usize = 64;
    let read = |batch: &[&str]| {
        let texts = &Texts::new(batch.to_vec());
        let row = |row| properties.iter().map(move |property| f64::from(property.read(texts, row).strength));
        (0..batch.len()).flat_map(row).collect::<Vec<_>>()
    };
    let values: Vec<f64> = side.truth.corpus().texts().par_chunks(TEXTS_AT_ONCE).flat_map_iter(read).collect();
    if !values.iter().all(|value| value.is_finite()) {
        return Err(Error::setting("properties", "must give every note a finite strength"));
    }
    Array2::from_shape_vec((side.truth.len(), properties.len()), values).map_err(Error::stage)
}

/// Puts each property in standard deviations of an even mix of the sides.
fn standardised(sides: [Array2<f64>; 2]) -> [Array2<f64>; 2] {
    let mix = |[a, b]: [&Array2<f64>; 2]| {
        (a.sum_axis(Axis(0)) / a.nrows() as f64 + b.sum_axis(Axis(0)) / b.nrows() as f64) / 2.0
    };
    let centre = mix(sides.each_ref());
    let [a, b] = sides.map(|side| side - &centre);
    let spread = mix([&a.pow2(), &b.pow2()]).mapv(|variance| if variance > 1e-18 { variance.sqrt() } else { 1.0 });
    [a / &spread, b / &spread]
}

fn separates(strengths: &[Array2<f64>; 2], property: usize) -> bool {
    let columns = strengths.each_ref().map(|side| side.select(Axis(1), &[property]));
    let sides = columns.each_ref().map(|properties| Sample { properties, counts: Array1::ones(properties.nrows()) });
    is_strained(&Balance::solve(&sides, Array1::zeros(1)))
}

fn is_strained(balance: &Balance) -> bool {
    let is_thin = |(notes, share)| share < LEAST_OVERLAP || (notes < FEWEST_EFFECTIVE_NOTES && share < 0.5);
    balance.effective_notes().into_iter().any(is_thin) || balance.imbalance().iter().any(|x| x.abs() > MOST_IMBALANCE)
}

fn breakdown(
    measure: usize,
    problems: &[Problem],
    draws: &[Option<Array3<f64>>],
    causes: &[Cause],
) -> Option<Breakdown> {
    let contests: usize = problems.iter().map(|problem| problem.sides[0].contests[measure].len()).sum();
    // What reweighting adds to the new side, or takes from the reference, closes the gap.
    let closed = |columns: std::ops::Range<usize>| -> Draws {
        let on = |parts: &Array3<f64>, side: usize| parts.slice(s![side, measure, columns.clone()]).sum();
        let closed = |parts: &Array3<f64>| (on(parts, 1) - on(parts, 0)) / contests as f64;
        // Rounding would otherwise give a part that is 0 by construction a sign.
        let tidy = |part: f64| if part.abs() < 1e-12 { 0.0 } else { part };
        draws.iter().map(|parts| parts.as_ref().map_or(f64::NAN, closed)).map(tidy).collect()
    };
    let part = |column: usize| Estimate::of(&closed(column..column + 1));
    let mut columns = FIRST_PROPERTY..;
    let parts = causes.iter().map(|cause| if cause.separates { None } else { part(columns.next()?) }).collect();
    Some(Breakdown {
        measure: MEASURES[measure],
        drop: Estimate::of(&(0.0 - closed(MEASURE..MEASURE + 1)))?,
        prevalence: part(PREVALENCE)?,
        causes: parts,
        unexplained: Estimate::of(&(0.0 - closed(MEASURE..columns.start)))?,
    })
}
