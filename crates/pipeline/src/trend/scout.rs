//! Choosing the times to test, by binary segmentation.
//!
//! Nothing here decides a p-value, so rough scores will do. Each is about −2 ln of a tail probability.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use noteshift_core::ndarray::{Array1, Array2, ArrayView1, Axis, s};
use noteshift_core::{Candidate, Column, Error, Finder, Property, Result, Texts, Window, task};
use noteshift_find::Terms;

use super::dating::best_of_each_time;
use super::flaws::Batches;
use super::rows::{Aspect, Row};
use super::sample::Sample;
use crate::Pipeline;

const MOST_BOUNDARIES: usize = 8;
const MOST_SCOUTS: usize = 6000;
const MOST_MOVERS: usize = 80;
const COMPONENTS: usize = 24;
/// With fewer scouts on a side, the notes that test it would be too few.
const FEWEST_SCOUTS_A_SIDE: f32 = 5.0;

/// What the scouts saw.
pub(super) struct Scouted {
    /// The first period after each likely change, earliest first. The likeliest is there however weak it is.
    pub(super) boundaries: Vec<usize>,
    /// Whether more stood out than can be tested.
    pub(super) has_more: bool,
    /// The candidates that moved most at each boundary between periods, other than terms and topics.
    pub(super) movers: Vec<Arc<dyn Property>>,
}

pub(super) fn scout(pipeline: &Pipeline, sample: &Sample<'_>, share_of_alpha: f64) -> Result<Scouted> {
    let periods = sample.periods.len();
    if periods == 2 {
        return Ok(Scouted { boundaries: vec![1], has_more: false, movers: Vec::new() });
    }
    let scan = Scan { text: Said::of(pipeline, sample)?, flaws: flaws(sample) };

    // The tests share the significance level, and each share must stay above the smallest p-value there can be.
    let settings = pipeline.settings();
    let most = ((share_of_alpha * settings.alpha * (settings.permutations + 1) as f64 / 2.0) as usize)
        .clamp(1, MOST_BOUNDARIES);
    let bar = 2.0 * (periods as f32).ln() + 2.0;
    let mut edges = vec![0, periods];
    let has_more = loop {
        let best = edges.windows(2).filter_map(|run| scan.best(run[0], run[1])).max_by(|x, y| x.0.total_cmp(&y.0));
        let Some((_, boundary)) = best.filter(|&(score, _)| score > bar || edges.len() == 2) else { break false };
        if edges.len() - 2 == most {
            break true;
        }
        edges.insert(edges.partition_point(|&edge| edge < boundary), boundary);
    };
    let movers = scan.text.map(|text| text.movers(periods, bar)).unwrap_or_default();
    Ok(Scouted { boundaries: edges[1..edges.len() - 1].to_vec(), has_more, movers })
}

/// The windows round a boundary, within a run of periods. Narrow ones see a change that is soon undone.
fn windows(start: usize, boundary: usize, end: usize) -> impl Iterator<Item = Window> {
    let reaches = (0..=(end - start).next_power_of_two().ilog2()).map(|power| 1usize << power);
    reaches
        .map(move |reach| Window::new(boundary.saturating_sub(reach).max(start), boundary, (boundary + reach).min(end)))
}

/// What the scouts say and how they arrive, summed over time.
struct Scan {
    text: Option<Said>,
    flaws: Sums,
}

struct Said {
    components: Sums,
    candidates: Sums,
    /// The candidates that can be listed as they are, each after its place among all.
    listable: Vec<(usize, Arc<dyn Property>)>,
}

impl Said {
    /// `None` if too few scouts have text.
    fn of(pipeline: &Pipeline, sample: &Sample<'_>) -> Result<Option<Self>> {
        // One note stands for a group in a period, so that a long stay does not pass for a change.
        let mut seen = HashSet::new();
        let scouts = sample.part(Aspect::Text, true).filter(|row| seen.insert((row.unit(Aspect::Text), row.period)));
        let scouts: Vec<&Row<'_>> = scouts.take(MOST_SCOUTS).collect();
        if (scouts.len() as f32) < 2.0 * FEWEST_SCOUTS_A_SIDE {
            return Ok(None);
        }
        let (finders, progress) = (pipeline.finders(), pipeline.progress());
        let texts = Texts::new(scouts.iter().map(|row| row.note.text()).collect());
        let embeddings = sample.embeddings(&scouts);
        let (mut candidates, mut listable) = (Vec::new(), Vec::new());
        task(progress, "Looking for times of change", finders.len(), || {
            finders.iter().try_for_each(|finder| {
                let name = finder.name();
                // A census has the terms of all the notes.
                let is_listed =
                    name != Terms::new().name() && pipeline.settings().finders.iter().any(|own| own == name);
                for candidate in Candidate::proposed_by(finder, &texts, &embeddings)? {
                    if is_listed && candidate.property().parts().is_empty() {
                        listable.push((candidates.len(), Arc::clone(candidate.property())));
                    }
                    candidates.push(candidate);
                }
                progress.advance(1);
                Error::check_cancelled(progress)
            })
        })?;
        let components = noteshift_math::principal_components(embeddings.view(), COMPONENTS, pipeline.settings().seed)?;
        let components: Vec<Column> =
            components.columns().into_iter().map(|all| Column::from_dense(all.to_vec())).collect();

        let period_of: Vec<usize> = scouts.iter().map(|row| row.period).collect();
        let periods = sample.periods.len();
        Ok(Some(Self {
            components: Sums::of(components.into_iter().map(Cow::Owned).collect(), &period_of, periods),
            candidates: Sums::of(candidates.iter().map(Candidate::strengths).collect(), &period_of, periods),
            listable,
        }))
    }

    fn movers(&self, periods: usize, bar: f32) -> Vec<Arc<dyn Property>> {
        let mut peaks = vec![(0.0, 0); self.listable.len()];
        for window in (1..periods).flat_map(|boundary| windows(0, boundary, periods)) {
            let Some(scores) = self.candidates.scores(window) else { continue };
            for (peak, (place, _)) in peaks.iter_mut().zip(&self.listable).filter(|(peak, own)| scores[own.0] > peak.0)
            {
                *peak = (scores[*place], window.boundary);
            }
        }
        let peaks = peaks.into_iter().zip(&self.listable).filter(|(peak, _)| peak.0 > bar);
        let movers = peaks.map(|((score, boundary), (_, property))| (f64::from(score), boundary, Arc::clone(property)));
        best_of_each_time(movers.collect(), MOST_MOVERS)
    }

    /// Many small differences: Chernoff's bound on a chi-squared sum.
    fn spread_out(&self, window: Window) -> Option<f32> {
        let (sum, count) = (self.components.scores(window)?.sum(), COMPONENTS as f32);
        let ratio = (sum / count).max(f32::MIN_POSITIVE);
        Some((count * (ratio - 1.0 - ratio.ln())).copysign(ratio - 1.0))
    }
}

/// For each flaw, the share of its rows that each unit has with it in each period.
fn flaws(sample: &Sample<'_>) -> Sums {
    let scouts: Vec<&Row<'_>> = sample.part(Aspect::Feed, true).collect();
    let mut units: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (place, row) in scouts.iter().enumerate() {
        units.entry((row.period, row.unit(Aspect::Feed))).or_default().push(place);
    }
    let batches = Batches::of(scouts, sample.periods.len());
    let column = |flaw: &dyn Property| {
        let has: Vec<f32> = batches.read(flaw).map(|reading| reading.strength).collect();
        Column::from_dense(units.values().map(|rows| rows.iter().map(|&row| has[row]).sum::<f32>() / rows.len() as f32))
    };
    let columns: Vec<Column> = batches.flaws().iter().map(|flaw| column(flaw)).collect();
    Sums::of(
        columns.into_iter().map(Cow::Owned).collect(),
        &Vec::from_iter(units.keys().map(|unit| unit.0)),
        sample.periods.len(),
    )
}

impl Scan {
    /// The best boundary within a run of periods, and its score.
    fn best(&self, start: usize, end: usize) -> Option<(f32, usize)> {
        let windows = (start + 1..end).flat_map(|boundary| windows(start, boundary, end));
        windows.filter_map(|window| Some((self.score(window)?, window.boundary))).max_by(|x, y| x.0.total_cmp(&y.0))
    }

    fn score(&self, window: Window) -> Option<f32> {
        let of_text = self.text.iter().flat_map(|text| [text.spread_out(window), text.candidates.single(window)]);
        of_text.chain([self.flaws.single(window)]).flatten().reduce(f32::max)
    }
}

/// For each column, its values and their squares, summed up to each period.
struct Sums {
    /// How many scouts come before each period, and before the end.
    counts: Vec<f32>,
    values: Array2<f32>,
    squares: Array2<f32>,
    largest: Array1<f32>,
}

impl Sums {
    fn of(columns: Vec<Cow<'_, Column>>, period_of: &[usize], periods: usize) -> Self {
        let mut values = Array2::zeros((periods + 1, columns.len()));
        let (mut squares, mut largest) = (values.clone(), Array1::<f32>::zeros(columns.len()));
        for (index, column) in columns.iter().enumerate() {
            for (row, value) in column.iter() {
                values[[period_of[row] + 1, index]] += value;
                squares[[period_of[row] + 1, index]] += value * value;
                largest[index] = largest[index].max(value.abs());
            }
        }
        for sums in [&mut values, &mut squares] {
            sums.accumulate_axis_inplace(Axis(0), |&before, own| *own += before);
        }
        let before = |edge: usize| period_of.iter().filter(|&&period| period < edge).count() as f32;
        Self { counts: (0..=periods).map(before).collect(), values, squares, largest }
    }

    /// One large difference, less what the best of so many reaches by chance.
    fn single(&self, window: Window) -> Option<f32> {
        let scores = self.scores(window)?;
        Some(scores.fold(0.0f32, |most, &score| most.max(score)) - 2.0 * (scores.len().max(1) as f32).ln())
    }

    /// Each column's z², tempered as in Bernstein's inequality, so that a rare word in a thin period does not win.
    fn scores(&self, window: Window) -> Option<Array1<f32>> {
        let [start, boundary, end] = [window.start, window.boundary, window.end].map(|edge| self.counts[edge]);
        let (earlier, later) = (boundary - start, end - boundary);
        if earlier.min(later) < FEWEST_SCOUTS_A_SIDE {
            return None;
        }
        let between = |sums: &Array2<f32>, end: usize| {
            let at = |edge: usize| -> ArrayView1<'_, f32> { sums.slice(s![edge, ..]) };
            &at(end) - &at(window.start)
        };
        let (before, total) = (between(&self.values, window.boundary), between(&self.values, window.end));
        let (squares, notes) = (between(&self.squares, window.end), earlier + later);
        let score = |column: usize| {
            let excess = (before[column] - total[column] * earlier / notes).abs();
            let variance = (squares[column] - total[column].powi(2) / notes).max(0.0) * earlier * later / notes.powi(2);
            // With equal sides a sum has no long tail to temper.
            let tail = self.largest[column] * (earlier - later).abs() / notes * excess / 3.0;
            if variance > 1e-4 * self.largest[column].powi(2) { excess * excess / (variance + tail) } else { 0.0 }
        };
        Some((0..self.largest.len()).map(score).collect())
    }
}
