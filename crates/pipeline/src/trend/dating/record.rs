//! All the dated rows, and what properties read in them.

use std::ops::Range;
use std::sync::Arc;

use noteshift_core::{Column, Error, FindingKind, Progress, Property, Reading, Result, Strata, Texts, Unit};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::seasons::Seasons;
use crate::trend::Calendar;
use crate::trend::rows::{Aspect, Row, Rows};

pub(in crate::trend) struct Record<'a> {
    /// By period, then stratum, then unit.
    pub(in crate::trend) rows: Vec<Row<'a>>,
    pub(super) names: &'a [String],
    pub(super) seasons: Option<Seasons>,
    pub(super) strata: Option<&'a Strata>,
    /// The stratum of each note of the corpus.
    stratum_of: Vec<usize>,
    /// The share of the significance level that tests on it may use.
    pub(super) share_of_alpha: f64,
    /// For each aspect, one row of each unit, drawn at random.
    homes: [Vec<usize>; 2],
}

/// A property as it shows in every row that counts for it.
pub(super) struct Readings {
    pub(super) property: Arc<dyn Property>,
    pub(super) unit: Unit,
    pub(super) strengths: Column,
    /// The rows whose value is not the [`usual`] one. NaN is no value.
    values: Vec<(u32, f32)>,
}

/// One unit's notes in one period and stratum, which are as one observation.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) period: usize,
    pub(super) stratum: usize,
    /// A share's mean value, or a quantity's mean strength, which typos do not sway.
    pub(super) value: f64,
    /// Whether it stands for its unit in a test. Those that do are independent of each other.
    pub(super) is_home: bool,
}

fn usual(property: &dyn Property) -> f32 {
    if property.unit() == Unit::Share { 0.0 } else { f32::NAN }
}

pub(super) fn aspect(property: &dyn Property) -> Aspect {
    if property.kind() == FindingKind::Flaw { Aspect::Feed } else { Aspect::Text }
}

impl<'a> Record<'a> {
    pub(in crate::trend) fn of(
        all: &Rows<'a>,
        calendar: &'a Calendar,
        strata: Option<&'a Strata>,
        share_of_alpha: f64,
        seed: u64,
    ) -> Self {
        let (mut rows, units) = all.at(&calendar.rows);
        let notes = all.corpus.notes();
        let stratum_of = strata.map_or_else(|| vec![0; notes.len()], |strata| strata.number(notes));
        rows.sort_by_key(|row| (row.period, stratum_of[row.place], row.unit(Aspect::Feed)));
        let mut turns = Vec::from_iter(0..rows.len());
        turns.shuffle(&mut noteshift_math::rng(seed, "homes of units"));
        let homes = [Aspect::Text, Aspect::Feed].map(|aspect| {
            let mut homes = vec![0; units];
            turns
                .iter()
                .filter_map(|&row| Some((rows[row].unit(aspect)?, row)))
                .for_each(|(unit, row)| homes[unit] = row);
            homes
        });
        Self { rows, names: &calendar.names, seasons: Seasons::of(calendar), strata, stratum_of, share_of_alpha, homes }
    }

    pub(super) fn stratum(&self, row: &Row<'_>) -> usize {
        self.stratum_of[row.place]
    }

    /// The rows of some periods.
    pub(super) fn within(&self, periods: Range<usize>) -> Range<usize> {
        let before = |period: usize| self.rows.partition_point(|row| row.period < period);
        before(periods.start)..before(periods.end)
    }

    /// Reads each property in every row. `progress` advances by a step for each row.
    pub(super) fn read(&self, properties: &[Arc<dyn Property>], progress: &dyn Progress) -> Result<Vec<Readings>> {
        let texts: Vec<&str> = self.rows.iter().map(|row| row.note.text()).collect();
        let read = |run: Range<usize>, wanted: Aspect| {
            Error::check_cancelled(progress)?;
            let own = Texts::of_notes(self.rows[run.clone()].iter().map(|row| row.note));
            let of = |property: &Arc<dyn Property>| {
                let rows =
                    run.clone().filter(|&row| aspect(property) == wanted && self.rows[row].unit(wanted).is_some());
                let readings = rows.map(|row| {
                    let Reading { value, strength, .. } = property.read(&own, row - run.start);
                    (row, value.filter(|value| value.is_finite()).map_or(f32::NAN, |value| value as f32), strength)
                });
                Vec::from_iter(readings.filter(|own| own.2 != 0.0 || own.1.to_bits() != usual(property).to_bits()))
            };
            let found: Vec<_> = properties.iter().map(of).collect();
            progress.advance(if wanted == Aspect::Text { run.len() as u64 } else { 0 });
            Ok(found)
        };
        // A row is a repeat only of its own period's.
        let periods = (0..self.names.len()).map(|period| (self.within(period..period + 1), Aspect::Feed));
        let runs: Vec<_> = noteshift_find::runs(&Texts::new(texts))
            .into_iter()
            .map(|run| (run, Aspect::Text))
            .chain(periods)
            .collect();
        let mut found: Vec<_> = runs.into_par_iter().map(|(run, aspect)| read(run, aspect)).collect::<Result<_>>()?;

        let join = |(place, property): (usize, &Arc<dyn Property>)| {
            let (mut strengths, mut values) = (Column::default(), Vec::new());
            for (row, value, strength) in found.iter_mut().flat_map(|run| std::mem::take(&mut run[place])) {
                strengths.push(row, if strength.is_finite() { strength } else { 0.0 });
                values.push((row as u32, value));
            }
            let could_be_shares = values.iter().all(|(_, value)| !(*value < 0.0 || *value > 1.0));
            let unit = if could_be_shares { property.unit() } else { Unit::Mean };
            Readings { property: Arc::clone(property), unit, strengths, values }
        };
        Ok(properties.iter().enumerate().map(join).collect())
    }

    /// The value of each row, or NaN.
    pub(super) fn values(&self, readings: &Readings) -> Vec<f32> {
        let (aspect, usual) = (aspect(&readings.property), usual(&readings.property));
        let mut values: Vec<f32> = self.rows.iter().map(|row| row.unit(aspect).map_or(f32::NAN, |_| usual)).collect();
        readings.values.iter().for_each(|&(row, value)| values[row as usize] = value);
        values
    }

    pub(super) fn visits(&self, readings: &Readings) -> Vec<Visit> {
        let (aspect, values) = (aspect(&readings.property), self.values(readings));
        let strengths = (readings.unit != Unit::Share).then(|| readings.strengths.to_dense(values.len()));
        let (tested, rows) =
            (strengths.as_ref().unwrap_or(&values), (0..values.len()).filter(|&row| !values[row].is_nan()));
        let key = |row: usize| (self.rows[row].period, self.stratum(&self.rows[row]), self.rows[row].unit(aspect));
        let visit = |rows: &[usize]| {
            let (period, stratum, unit) = key(rows[0]);
            let value = rows.iter().map(|&row| f64::from(tested[row])).sum::<f64>() / rows.len() as f64;
            let is_home = unit.is_some_and(|unit| key(self.homes[aspect as usize][unit]) == key(rows[0]));
            Visit { period, stratum, value, is_home }
        };
        Vec::from_iter(rows).chunk_by(|&x, &y| key(x) == key(y)).map(visit).collect()
    }
}
