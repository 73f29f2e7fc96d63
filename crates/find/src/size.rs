//! The size of a shift: the total variation between the sides.
//!
//! Any set of notes that B has more of than A bounds it from below. A classifier picks that set, and is judged on notes
//! that it was not fitted to, so that chance differences add nothing.

use ndarray::{Array2, Axis, concatenate};
use noteshift_core::{Error, Feed, Finding, FindingKind, Interval, Pool, Result, Side, Size, Strata, Unit};
use noteshift_math::{Design, Logistic, difference_interval, principal_components, rng};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::search::{Flaws, Tested, Tests};

const FOLDS: usize = 5;
/// The classifier reads this many of the candidates that differ most, and this many directions of the embeddings.
const MOST_CANDIDATES: usize = 200;
const DIRECTIONS: usize = 30;
const PENALTY: f32 = 30.0;
/// A feature counts by how far its |z| passes this share of what chance gives the best of its kind.
const LUCK: f32 = 0.7;
/// The z-score by which a test that has 80% power passes its bar.
const POWER_Z: f64 = 0.84;

pub(crate) struct Sizer<'a> {
    pub(crate) pool: &'a Pool<'a>,
    pub(crate) design: &'a Design,
    pub(crate) tests: &'a Tests,
    pub(crate) seed: u64,
}

impl Sizer<'_> {
    /// With no shift found: 0, up to the change in a word of half the notes that would be found four times in five.
    pub(crate) fn missed(&self, alpha: f64) -> Size {
        let units = |side: Side| {
            let mut units = self.design.unit_of()[self.pool.rows(side)].to_vec();
            units.sort_unstable();
            units.dedup();
            units.len() as f64
        };
        let error = 0.5 * ((units(Side::A).recip() + units(Side::B).recip()) / self.design.overlap()).sqrt();
        Size::new(0.0, 0.0, (f64::from(self.tests.critical_z(alpha)(FindingKind::Term)) + POWER_Z) * error)
    }

    /// The rows with a flaw differ, and of the others the share that a classifier shows. No confirmed finding is surely
    /// larger than the whole.
    pub(crate) fn measure(&self, feed: Option<&Feed<'_>>, flaws: &Flaws, findings: &[Finding]) -> Result<Size> {
        let is_sound =
            |&row: &usize| flaws.found.iter().all(|(_, flaw)| flaw.read(self.pool.texts(), row).strength == 0.0);
        let sound: Vec<usize> =
            (0..self.pool.notes().len()).filter(|&row| self.design.is_matched(row)).filter(is_sound).collect();
        let (mut of_text, mut text) = self.held_out(&sound)?.unwrap_or_default();
        // The verdict may rest on the feed alone. What the classifier sees beside it is then only what could be missed.
        let of_notes = |finding: &Finding| finding.confirmed && finding.kind != FindingKind::Flaw;
        if !flaws.found.is_empty() && !findings.iter().any(of_notes) {
            (of_text, text.low, text.high) = (0.0, 0.0, text.high.max(0.0));
        }
        let (of_feed, feed) = feed.and_then(|feed| flawed_share(feed, self.pool.strata(), flaws)).unwrap_or_default();

        let value = of_feed + (1.0 - of_feed) * of_text.max(0.0);
        let low = value - (of_feed - feed.low).hypot((1.0 - of_feed) * (of_text - text.low));
        let high = value + (feed.high - of_feed).hypot((1.0 - of_feed) * (text.high - of_text));
        // A number's share is of the notes that have one, not of all.
        let shares =
            findings.iter().filter(|one| one.confirmed && one.unit == Unit::Share && one.kind != FindingKind::Number);
        let surely = shares.map(|one| (1.0 - of_feed) * one.interval.low.max(-one.interval.high)).fold(0.0, f64::max);
        Ok(Size::new(value.max(surely), low, high))
    }

    /// How many more of B's `rows` than of A's are taken for B's, each by a classifier and a threshold that did not see it.
    fn held_out(&self, rows: &[usize]) -> Result<Option<(f64, Interval)>> {
        let mut folds: Vec<usize> = (0..self.design.unit_count()).map(|unit| unit % FOLDS).collect();
        folds.shuffle(&mut rng(self.seed, "size"));
        let fold_of = |row: usize| folds[self.design.unit_of()[row]];
        let is_b = |row: usize| self.pool.side(row) == Side::B;
        let directions = principal_components(self.pool.embeddings().view(), DIRECTIONS, self.seed)?;

        let mut scores = vec![0.0; self.pool.notes().len()];
        for fold in 0..FOLDS {
            let (held, fitted): (Vec<usize>, Vec<usize>) = rows.iter().partition(|&&row| fold_of(row) == fold);
            let labels: Vec<bool> = fitted.iter().map(|&row| is_b(row)).collect();
            if !(labels.contains(&true) && labels.contains(&false)) {
                return Ok(None);
            }
            let features = self.features(&fitted, &directions)?;
            let model = Logistic::fit(features.select(Axis(0), &fitted).view(), &labels, PENALTY)?;
            let logits = features.select(Axis(0), &held).dot(&model.weights());
            held.iter().zip(logits).for_each(|(&row, logit)| scores[row] = logit);
        }
        let mut ascending = rows.to_vec();
        ascending.sort_by(|&x, &y| scores[x].total_cmp(&scores[y]));
        let threshold = |fold: usize| {
            best_threshold(
                &ascending
                    .iter()
                    .filter(|&&row| fold_of(row) != fold)
                    .map(|&row| (scores[row], is_b(row), f64::from(self.design.weights()[row])))
                    .collect::<Vec<_>>(),
            )
        };
        let thresholds: Vec<f32> = (0..FOLDS).map(threshold).collect();
        let mut taken_for_a = vec![None; scores.len()];
        rows.iter().for_each(|&row| taken_for_a[row] = Some(f64::from(scores[row] < thresholds[fold_of(row)])));
        Ok(difference_interval(self.design, &taken_for_a, Unit::Share).map(|([a, b], interval)| (a - b, interval)))
    }

    /// For the `fitted` rows, the weights of length 1 that measure how much more of something B has within strata.
    fn contrast(&self, fitted: &[usize]) -> Vec<Option<f32>> {
        let mut contrast = vec![None; self.pool.notes().len()];
        fitted.iter().for_each(|&row| contrast[row] = Some(f32::from(self.pool.side(row) == Side::B)));
        let strata = self.design.count_in_strata(|row| contrast[row].is_some());
        let share_b = |[a, b]: [usize; 2]| b as f32 / (a + b).max(1) as f32;
        let spread = |&[a, b]: &[usize; 2]| (a + b) as f32 * share_b([a, b]) * (1.0 - share_b([a, b]));
        let length = strata.iter().map(spread).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        let centred = |(is_b, &stratum): (Option<f32>, &usize)| Some((is_b? - share_b(strata[stratum])) / length);
        contrast.into_iter().zip(self.design.stratum_of()).map(centred).collect()
    }

    /// A row for every note: the candidates that differ most among the `fitted` rows, and the embeddings' `directions`.
    /// Each is scaled by how far it differs there, so that the penalty falls on the doubtful ones.
    fn features(&self, fitted: &[usize], directions: &Array2<f32>) -> Result<Array2<f32>> {
        let (notes, count) = (self.pool.notes().len(), fitted.len() as f32);
        let contrast = self.contrast(fitted);
        // A column's |z|, mean and standard deviation.
        let describe = |values: &mut dyn Iterator<Item = (usize, f32)>| {
            let add = |[difference, sum, squares]: [f32; 3], (weight, x): (f32, f32)| {
                [difference + weight * x, sum + x, squares + x * x]
            };
            let [difference, sum, squares] =
                values.filter_map(|(row, x)| Some((contrast[row]?, x))).fold([0.0; 3], add);
            let spread = (squares / count - (sum / count).powi(2)).max(1e-6).sqrt();
            (difference.abs() / spread, sum / count, spread)
        };
        let described = |tested: &'_ Tested| describe(&mut tested.strengths().iter());
        let mut ranked: Vec<_> = self.tests.all.par_iter().map(described).zip(&self.tests.all).collect();
        ranked.sort_by(|x, y| (y.0.0 - y.1.chance).total_cmp(&(x.0.0 - x.1.chance)));
        // Topics overlap so much that they would leave no room for the rest.
        let of = |topics: bool| ranked.iter().filter(move |(_, tested)| (tested.kind == FindingKind::Theme) == topics);
        let chosen: Vec<_> = of(true).take(MOST_CANDIDATES / 2).chain(of(false).take(MOST_CANDIDATES / 2)).collect();

        let mut strengths = Array2::zeros((notes, chosen.len()));
        for (mut column, (_, tested)) in strengths.columns_mut().into_iter().zip(&chosen) {
            tested.strengths().iter().for_each(|(row, strength)| column[row] = strength);
        }
        let mut features = concatenate(Axis(1), &[strengths.view(), directions.view()]).map_err(Error::stage)?;
        features.columns_mut().into_iter().for_each(|column| self.design.centre_in_strata(column));
        let chances = chosen.iter().map(|(_, tested)| tested.chance).chain(std::iter::repeat(2.0));
        let described: Vec<_> =
            features.columns().into_iter().map(|column| describe(&mut column.iter().copied().enumerate())).collect();
        let surplus: Vec<f32> =
            described.iter().zip(chances).map(|((z, ..), chance)| (z - LUCK * chance).max(0.0)).collect();
        let largest = surplus.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for ((mut column, (_, mean, spread)), surplus) in features.columns_mut().into_iter().zip(described).zip(surplus)
        {
            let scale = surplus / largest / spread;
            column.mapv_inplace(|x| (x - mean) * scale);
        }
        Ok(features)
    }
}

/// The score from which B most surely has more notes than A. `scores` ascend, each with whether its note is B's, and
/// its weight.
fn best_threshold(scores: &[(f32, bool, f64)]) -> f32 {
    let total = |is_b: bool| scores.iter().filter(|own| own.1 == is_b).map(|own| own.2).sum::<f64>().max(1.0);
    let totals = [false, true].map(total);
    let (mut below, mut best) = ([0.0; 2], (0.0, f32::INFINITY));
    for pair in scores.windows(2) {
        below[usize::from(pair[0].1)] += pair[0].2;
        let [a, b] = [0, 1].map(|side| below[side] / totals[side]);
        let surely = a - b - (a * (1.0 - a) / totals[0] + b * (1.0 - b) / totals[1]).sqrt();
        if pair[0].0 < pair[1].0 && surely > best.0 {
            best = (surely, pair[0].0.midpoint(pair[1].0));
        }
    }
    best.1
}

/// The larger excess of flawed rows that either side has.
fn flawed_share(feed: &Feed<'_>, strata: Option<&Strata>, flaws: &Flaws) -> Option<(f64, Interval)> {
    let design = Design::of_feed_within(feed, strata, &Vec::from_iter(0..flaws.rows.len()));
    // Either way, the rows that count are those that A has more of.
    let excess = |side: usize| {
        let values: Vec<_> = flaws.rows.iter().map(|row| Some(f64::from(row[side] == (side == 0)))).collect();
        difference_interval(&design, &values, Unit::Share).map(|([a, b], interval)| (a - b, interval))
    };
    (0..2).filter_map(excess).max_by(|x, y| x.0.total_cmp(&y.0))
}
