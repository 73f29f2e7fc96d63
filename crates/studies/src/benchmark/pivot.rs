//! Estimates laid out by two of their labels, as a table or a chart.

use noteshift_core::Interval;
use noteshift_eval::benchmark::Mean;
use noteshift_report::{self as report, Chart, Table};

/// Estimates, each with its row and column. Those that share both are averaged.
pub(super) struct Pivot(Vec<([String; 2], Option<Mean>)>);

impl FromIterator<([String; 2], Option<Mean>)> for Pivot {
    fn from_iter<I: IntoIterator<Item = ([String; 2], Option<Mean>)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl Pivot {
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|(_, estimate)| estimate.is_none())
    }

    /// The labels of the rows (0) or columns (1), in order of first appearance.
    fn labels(&self, axis: usize) -> Vec<&str> {
        let mut labels = Vec::new();
        for (place, _) in &self.0 {
            if !labels.contains(&place[axis].as_str()) {
                labels.push(&place[axis]);
            }
        }
        labels
    }

    /// The mean in a row and column, or over the whole row.
    fn at(&self, row: &str, column: Option<&str>) -> Option<Mean> {
        let here = self.0.iter().filter(|([r, c], _)| r == row && column.is_none_or(|column| c == column));
        Mean::average(here.filter_map(|(_, estimate)| *estimate))
    }

    /// `with_mean` adds a column for the whole of each row.
    pub(super) fn table(&self, title: &str, with_mean: bool, decimals: usize) -> Table {
        let mut columns: Vec<Option<&str>> = self.labels(1).into_iter().map(Some).collect();
        if with_mean && columns.len() > 1 {
            columns.push(None);
        }
        let header = ["method"].into_iter().chain(columns.iter().map(|column| column.unwrap_or("all")));
        let mut table = Table::new(title, header);
        for row in self.labels(0) {
            table.push(
                [row.into()].into_iter().chain(columns.iter().map(|&column| shown(self.at(row, column), decimals))),
            );
        }
        table
    }

    /// A series for each row, with one standard error either way.
    pub(super) fn chart(&self, title: &str) -> Chart {
        let columns = self.labels(1);
        self.labels(0).into_iter().fold(Chart::points(title, columns.clone()), |chart, row| {
            let mark = |&column: &&str| {
                let (mean, se) =
                    self.at(row, Some(column)).map_or((f64::NAN, 0.0), |at| (at.mean, at.se.unwrap_or(0.0)));
                (mean, Interval::new(mean - se, mean + se))
            };
            chart.with_intervals(row, columns.iter().map(mark))
        })
    }
}

pub(super) fn shown(estimate: Option<Mean>, decimals: usize) -> report::Cell {
    estimate.map(|estimate| report::Cell::plus_minus(estimate.mean, estimate.se.unwrap_or(f64::NAN), decimals)).into()
}
