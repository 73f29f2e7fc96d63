//! The tables of Grundmann et al., with intervals, and those that go beyond them.

use noteshift_core::{Interval, TaskKind};
use noteshift_eval::outcome::{Breakdown, Estimate};
use noteshift_report::{Cell, Table};

use crate::{ModelDrift, Reasons, SplitResult};

pub(crate) fn in_percent(Estimate { value, interval, .. }: Estimate) -> (f64, Interval) {
    (100.0 * value, Interval::new(100.0 * interval.low, 100.0 * interval.high))
}

fn cell(estimate: Option<Estimate>) -> Cell {
    estimate.map(in_percent).map(|(value, interval)| Cell::interval(value, interval, 1)).into()
}

/// The paper's Table 2.
pub(crate) fn auroc(model: &ModelDrift) -> Table {
    let has_other_labels = |split: &SplitResult| split.change.as_ref().is_some_and(|x| x.auroc != x.shared_auroc);
    let shows_shared = model.splits.iter().any(has_other_labels);
    let header = ["set", "notes", "labels", "AUROC", "change", "on shared labels"];
    let columns = header.len() - usize::from(!shows_shared);
    let row = |SplitResult { name, metrics, change, .. }: &SplitResult| {
        let (all, shared) = change.as_ref().map(|change| (change.auroc, change.shared_auroc)).unwrap_or_default();
        let cells = [
            name.as_str().into(),
            metrics.notes.into(),
            metrics.labels_scored.into(),
            cell(metrics.auroc),
            cell(all),
            cell(shared),
        ];
        cells.into_iter().take(columns)
    };
    Table::new(model.title(), header.into_iter().take(columns)).with_rows(model.splits.iter().map(row))
}

/// The paper's Table 3.
pub(crate) fn codings(models: &[ModelDrift]) -> Table {
    let row = |model: &ModelDrift| {
        let contrast = model.codings.as_ref()?;
        let on = |name: &str| cell(model.splits.iter().find(|split| split.name == name).and_then(|x| x.metrics.auroc));
        Some([model.title().into(), on(&contrast.from), on(&contrast.to), cell(contrast.change.shared_auroc)])
    };
    Table::new("", ["task", "ICD-9", "ICD-10 mapped to 9", "change on shared labels"])
        .with_rows(models.iter().filter_map(row))
}

/// The paper's Tables 4 and 5.
pub(crate) fn classes(model: &ModelDrift) -> Table {
    let mut table = Table::new(model.title(), ["set", "class", "notes", "precision", "recall", "F1"]);
    for split in &model.splits {
        for (index, class) in split.metrics.classes.iter().enumerate() {
            let name = if index == 0 { split.name.as_str() } else { "" };
            let figures = [class.precision, class.recall, class.f1].map(cell);
            table.push([name.into(), class.label.as_str().into(), class.notes.into()].into_iter().chain(figures));
        }
    }
    table.with_note(match model.card.task().kind() {
        TaskKind::MultiClass => "The likeliest class is predicted.".to_owned(),
        _ => format!("The outcome is predicted from a probability of {:.3}.", model.threshold.probability()),
    })
}

pub(crate) fn calibration(model: &ModelDrift) -> Table {
    let row = |SplitResult { name, metrics, .. }: &SplitResult| {
        let error = metrics.calibration_error.map(|error| Cell::number(100.0 * error, 1));
        [name.as_str().into(), cell(metrics.auprc), cell(metrics.f1), cell(metrics.brier), error.into()]
    };
    Table::new(model.title(), ["set", "AUPRC", "macro F1", "Brier score", "ECE"])
        .with_rows(model.splits.iter().map(row))
}

pub(crate) fn reasons(model: &ModelDrift, split: &SplitResult, reasons: &Reasons) -> Table {
    let why = &reasons.attribution;
    let header = ["part".to_owned()].into_iter().chain(why.breakdowns.iter().map(|of| of.measure.to_string()));
    let mut table = Table::new(format!("{} on {}", model.title(), split.name), header);
    let mut push = |name: String, part: &dyn Fn(&Breakdown) -> Option<Estimate>| {
        table.push([name.into()].into_iter().chain(why.breakdowns.iter().map(part).map(cell)));
    };
    push("the whole drop".to_owned(), &|of| Some(of.drop));
    push("label prevalence".to_owned(), &|of| Some(of.prevalence));
    let harm =
        |index: usize| why.breakdowns.first().and_then(|of| of.causes[index]).map_or(f64::MIN, |part| part.value);
    let mut order: Vec<usize> = (0..reasons.findings.len()).collect();
    order.sort_by(|&x, &y| harm(y).total_cmp(&harm(x)));
    for index in order {
        let figures = reasons.findings[index].figures();
        let [a, b] = [figures.value_a, figures.value_b].map(|value| figures.unit.format(value));
        push(format!("{}: {a} → {b}", figures.title()), &|of| of.causes[index]);
    }
    push("unexplained".to_owned(), &|of| Some(of.unexplained));

    let mut note = format!("Overlap: {:.0}%.", 100.0 * why.overlap);
    if model.card.task().kind() != TaskKind::Binary && why.labels.len() < model.card.task().labels().len() {
        note += &format!(" These are means over the commonest labels alone: {}.", why.labels.join(", "));
    }
    table.with_note(note)
}
