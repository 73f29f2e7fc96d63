//! The results for people and for programs.

use noteshift_eval::benchmark::{Mean, MethodScores, Results};
use noteshift_report::Page;

use super::pivot::Pivot;
use super::tables;

/// The [`files`] that every report has. Its plots vary.
pub const FILE_NAMES: [&str; 5] = ["results.json", "results.csv", "separations.csv", "results.html", "results.md"];

/// The results as indented JSON, with `"schema": 1` first.
pub fn json(results: &Results) -> String {
    noteshift_report::versioned_json(1, results)
}

/// The name and content of each file of a full report: JSON, CSV, Markdown with its plots, and HTML.
pub fn files(results: &Results) -> Vec<(String, String)> {
    let (page, cells) = (page(results), tables::cells(results));
    let plots: Vec<_> = page.charts().map(|(name, chart)| (name.to_owned(), chart.svg())).collect();
    let contents = [
        json(results) + "\n",
        cells.csv(),
        tables::separations(results).csv(),
        page.html(),
        page.with_table(cells).markdown(),
    ];
    FILE_NAMES.map(str::to_owned).into_iter().zip(contents).chain(plots).collect()
}

/// Tables and plots of the means by feature and by shift, of purity, and of the separation that was realised.
pub fn page(results: &Results) -> Page {
    let mut page = Page::new("Benchmark").with_paragraph(setting(results));
    let (unusable, failed) =
        results.cells.iter().fold((0, 0), |sum, cell| (sum.0 + cell.unusable, sum.1 + cell.failed));
    if unusable + failed > 0 {
        page = page.with_paragraph(format!(
            "Not scored: {unusable} unusable replies of the judge, and {failed} failed trials."
        ));
    }
    page = with_score(page, results, "Accuracy", |cell| cell.accuracy, 0.5);
    page = with_score(page, results, "Rubric", |cell| cell.rubric, 0.0);

    let purity = purity(results);
    if !purity.is_empty() {
        let table = purity.table("Purity: how many of the k picks were right", false, 2);
        page = page.with_table(table.with_note("Counted from the truth, with no judge."));
    }
    let mmd: Pivot =
        results.shifts.iter().map(|on| ([on.feature.clone(), on.shift.clone()], on.mmd_unbiased)).collect();
    let chart = mmd.chart("MMD by shift").with_y_label("unbiased MMD², ± one standard error").with_reference(0.0);
    page.with_table(tables::separations(results)).with_chart("mmd.svg", chart)
}

fn setting(results: &Results) -> String {
    let Results { tally: notes, settings, shifts, .. } = results;
    let sizes = shifts.first().map(|on| format!(" of {} + {} notes", on.notes_a, on.notes_b));
    let explainer = settings.explainer.as_ref().map(|name| format!(" Explainer: {name}."));
    let groups = notes.groups.map(|groups| format!(", in {groups} groups{}", notes.grouped_by));
    format!(
        "{}: {} notes ({} repeated, {} truncated) and {} blank{}. Trials of each shift: {}{}. Seed: {}. Encoder: {}.{}",
        notes.name.as_deref().unwrap_or("The corpus"),
        notes.notes,
        notes.duplicates,
        notes.truncated,
        notes.skipped,
        groups.unwrap_or_default(),
        settings.trials,
        sizes.unwrap_or_default(),
        settings.seed,
        settings.encoder.name(),
        explainer.unwrap_or_default(),
    )
}

fn method(cell: &MethodScores) -> String {
    cell.k.map_or_else(|| cell.method.clone(), |k| format!("{}, k = {k}", cell.method))
}

fn with_score(
    mut page: Page,
    results: &Results,
    name: &str,
    score: fn(&MethodScores) -> Option<Mean>,
    chance: f64,
) -> Page {
    let judge = &results.settings.judge;
    let pivot =
        |place: fn(&MethodScores) -> [String; 2]| results.cells.iter().map(|cell| (place(cell), score(cell))).collect();
    let mut pivots: Vec<(&str, Pivot)> = vec![
        ("feature", pivot(|cell| [method(cell), cell.feature.clone()])),
        ("shift", pivot(|cell| [method(cell), cell.shift.clone()])),
    ];
    let by_k = || results.cells.iter().filter_map(|cell| Some((cell, cell.k?)));
    if by_k().zip(by_k().skip(1)).any(|(one, next)| one.1 != next.1) {
        pivots.push(("k", by_k().map(|(cell, k)| ([cell.method.clone(), format!("k = {k}")], score(cell))).collect()));
    }
    for (by, pivot) in pivots.iter().filter(|(_, pivot)| !pivot.is_empty()) {
        let (title, note) = (format!("{name} by {by}"), format!("Mean ± standard error. Judge: {judge}."));
        let chart = pivot.chart(&title).with_y_label(&note).with_reference(chance);
        page = page
            .with_table(pivot.table(&title, *by == "feature", 3).with_note(note))
            .with_chart(format!("{}-by-{by}.svg", name.to_lowercase()), chart);
    }
    page
}

fn purity(results: &Results) -> Pivot {
    let entries = |cell: &MethodScores| {
        let purity = cell.purity?;
        let columns = ["from A", "from B", "like A in the feature", "like B in the feature"];
        let means = [purity.by_side, purity.by_feature].concat();
        Some(
            columns
                .into_iter()
                .zip(means)
                .map(|(column, at)| ([method(cell), column.to_owned()], Some(at)))
                .collect::<Vec<_>>(),
        )
    };
    results.cells.iter().filter_map(entries).flatten().collect()
}
