//! The results in full, a row for each cell or shift.

use noteshift_eval::benchmark::Results;
use noteshift_report::{Cell, Table};

use super::pivot::shown;

/// The columns are named as in JSON. Every row names the judge, since CSV has no place for a note.
pub(super) fn cells(results: &Results) -> Table {
    let means = results.cells.iter().take(1).flat_map(|cell| cell.means()).map(|(name, _)| name);
    let header = ["feature", "shift", "method", "k"].into_iter().chain(means);
    Table::new("Every cell", header.chain(["trials", "unusable", "failed", "judge"])).with_rows(
        results.cells.iter().map(|cell| {
            let mut row: Vec<Cell> = [&cell.feature, &cell.shift, &cell.method].map(|name| name.as_str().into()).into();
            row.push(cell.k.into());
            row.extend(cell.means().map(|(_, estimate)| shown(estimate, 3)));
            row.extend([cell.trials, cell.unusable, cell.failed].map(Cell::from));
            row.push(results.settings.judge.as_str().into());
            row
        }),
    )
}

pub(super) fn separations(results: &Results) -> Table {
    let header =
        ["feature", "shift", "missing", "held out", "mean A", "mean B", "AUROC", "MMD², biased", "MMD², unbiased"];
    let mut table = Table::new("The separation that was realised", header);
    for shift in &results.shifts {
        let mut row = vec![
            shift.feature.as_str().into(),
            shift.shift.as_str().into(),
            shift.missing.into(),
            shift.held_out.into(),
        ];
        let figures = shift.separations.first().map_or([f64::NAN; 3], |on| [on.mean_a, on.mean_b, on.auroc]);
        row.extend(figures.map(|figure| Cell::number(figure, 2)));
        row.extend([shift.mmd_biased, shift.mmd_unbiased].map(|estimate| shown(estimate, 4)));
        table.push(row);
    }
    let encoder = results.settings.encoder.name();
    table.with_note(format!(
        "AUROC is the chance that a note of A has more of the feature than one of B. MMD is on {encoder}."
    ))
}
