//! The result as a page.

use noteshift_core::Interval;
use noteshift_report::{Cell, Chart, Page, Table};

use crate::{Basis, Cause, Figure, ImpactReport, Metric, Quality};

const LIMIT: &str = "No estimate without labels can see a change in what the label means.";

impl ImpactReport {
    /// The result for people: in a terminal, as Markdown or as HTML. Causes quote notes' words.
    pub fn page(&self) -> Page {
        let mut page = Page::new(format!("Impact on the model of {}", self.task.name()))
            .with_paragraph(&self.headline)
            .with_table(self.metrics())
            .with_chart("metrics.svg", self.metrics_chart());
        if self.outlook.labels.len() > 1 {
            page = page.with_heading("Each label").with_table(self.each_label());
        }
        page = self.with_causes(page).with_heading("What this rests on").with_paragraph(self.grounds());
        if self.basis != Basis::Measured {
            page = page.with_paragraph(LIMIT);
        }
        if !self.warnings.is_empty() {
            page = self.warnings.iter().fold(page.with_heading("Warnings"), Page::with_paragraph);
        }
        page
    }

    fn now(&self) -> &'static str {
        if self.basis == Basis::Measured { "current" } else { "current, estimated" }
    }

    fn metrics(&self) -> Table {
        let sides = [&self.outlook.reference, &self.outlook.current, &self.outlook.change];
        let row =
            |metric: Metric| [metric.to_string().into()].into_iter().chain(sides.map(|side| cell(side.get(metric))));
        let count = |x: Figure| format!("{:.0} ({:.0} to {:.0})", x.value, x.low, x.high);
        let mut note = "In percent, with 95% intervals.".to_owned();
        if self.outlook.labels.len() > 1 {
            note += &format!(" Each is the mean over {} labels.", self.outlook.labels.len());
        }
        // A multi-class model makes one choice for every note.
        if let (Some(now), Some(then), false) = (self.alerts, self.alerts_at_reference_rate, self.thresholds.is_empty())
        {
            note +=
                &format!(" The model raises {} alerts, where the reference's rate gives {}.", count(now), count(then));
        }
        Table::new("", ["", "reference", self.now(), "change"]).with_rows(Metric::ALL.map(row)).with_note(note)
    }

    fn metrics_chart(&self) -> Chart {
        let points = |side: &Quality| Metric::OF_MERIT.map(|metric| point(side.get(metric)));
        Chart::points("The model then and now", Metric::OF_MERIT.map(|metric| metric.to_string()))
            .with_intervals("reference", points(&self.outlook.reference))
            .with_intervals(self.now(), points(&self.outlook.current))
            .with_y_label("percent")
    }

    fn each_label(&self) -> Table {
        let mut table = Table::new("", ["label", "AUROC then", "AUROC now", "F1 then", "F1 now", "worst harm"]);
        for of in &self.outlook.labels {
            let then = |metric: Metric| of.reference.get(metric).map(|x| Cell::number(100.0 * x.value, 1)).into();
            let now = |metric: Metric| cell(of.current.get(metric));
            let worst = of.worst.map(|metric| metric.to_string()).into();
            table.push([
                of.label.as_str().into(),
                then(Metric::Auroc),
                now(Metric::Auroc),
                then(Metric::F1),
                now(Metric::F1),
                worst,
            ]);
        }
        table
    }

    fn with_causes(&self, mut page: Page) -> Page {
        let other = self.outlook.worst.filter(|&worst| worst != Metric::Auroc).unwrap_or(Metric::F1);
        let loss = |cause: &Cause, metric: Metric| cause.harm.as_ref()?.get(metric);
        if !self.causes.is_empty() {
            let mut table = Table::new(
                "",
                ["change".to_owned(), "hurts most".into(), "AUROC lost".into(), format!("{other} lost")],
            );
            for cause in &self.causes {
                let blame = cause.worst.map_or("unclear".to_owned(), |metric| metric.to_string());
                table.push([
                    described(cause).into(),
                    blame.into(),
                    cell(loss(cause, Metric::Auroc)),
                    cell(loss(cause, other)),
                ]);
            }
            let rest = [Metric::Auroc, other].map(|metric| cell(self.unexplained.get(metric)));
            table.push(["left when all are undone".into(), "".into()].into_iter().chain(rest));
            let note = "In points: what undoing each change would win back. Changes overlap, so these need not sum to the \
                        drop. One with dashes separates the periods too well to be judged.";
            let points = |metric: Metric| Vec::from_iter(self.causes.iter().map(|cause| point(loss(cause, metric))));
            let chart =
                Chart::points("What each change costs", self.causes.iter().map(|cause| cause.title.to_string()))
                    .with_intervals("AUROC", points(Metric::Auroc))
                    .with_intervals(other.to_string(), points(other))
                    .with_y_label("points lost")
                    .with_reference(0.0);
            page = page.with_heading("Causes").with_table(table.with_note(note)).with_chart("causes.svg", chart);
        }
        if !self.harmless.is_empty() {
            let row =
                |cause: &Cause| [described(cause).into(), cell(loss(cause, Metric::Auroc)), cell(loss(cause, other))];
            let table = Table::new("", ["change".to_owned(), "AUROC lost".into(), format!("{other} lost")]);
            page = page.with_heading("Harmless changes").with_table(table.with_rows(self.harmless.iter().map(row)));
        }
        page
    }

    fn grounds(&self) -> String {
        let (reference, current) = (&self.reference_notes, &self.current_notes);
        let mut text = format!(
            "{} labelled reference notes{}, and {} current notes{}.",
            reference.notes, reference.grouped_by, current.notes, current.grouped_by
        );
        text += &match &self.thresholds[..] {
            [] => " The highest score is the model's choice.".to_owned(),
            [first, rest @ ..] if rest.iter().all(|other| other == first) => {
                format!(" A score of {first} or more raises an alert.")
            }
            _ => " Each label has its own threshold.".to_owned(),
        };
        if let Some(sheet) = self.sheet {
            text += &format!(" The sheet has {} rows filled in, and {} unfilled.", sheet.filled, sheet.unfilled);
        }
        text
    }
}

fn described(cause: &Cause) -> String {
    format!("{}: {} → {}", cause.title, cause.unit.format(cause.reference), cause.unit.format(cause.current))
}

/// In percent. A chart leaves a gap for one that is undefined.
fn point(figure: Option<Figure>) -> (f64, Interval) {
    figure.map(|x| x.times(100.0)).map_or((f64::NAN, Interval::default()), |x| (x.value, x.interval()))
}

fn cell(figure: Option<Figure>) -> Cell {
    figure.map(|x| x.times(100.0)).map(|x| Cell::interval(x.value, x.interval(), 1)).into()
}
