//! A drift study as a page.

use noteshift_core::{Interval, TaskKind};
use noteshift_eval::outcome::Estimate;
use noteshift_report::{Chart, Page};

use crate::{DriftReport, ModelDrift, SplitResult, summary, tables};

impl DriftReport {
    /// The results for people: in a terminal, as Markdown or as HTML.
    ///
    /// Headings give the number of the matching table in Grundmann et al., *Data Drift in Clinical Outcome Prediction*.
    pub fn page(&self) -> Page {
        let sentences = self.models.iter().flat_map(summary::verdicts);
        let page = sentences.fold(Page::new("Outcome models under drift"), Page::with_paragraph);
        let page = self.with_reasons(self.with_classes(self.with_auroc(page)));
        let page = page.with_heading("Average precision and calibration");
        let mut page = self.models.iter().map(tables::calibration).fold(page, Page::with_table);
        if !self.warnings.is_empty() {
            page = self.warnings.iter().fold(page.with_heading("Warnings"), Page::with_paragraph);
        }
        page
    }

    fn with_auroc(&self, page: Page) -> Page {
        let splits = self.models.iter().flat_map(|model| &model.splits);
        let mut grouped_by: Vec<String> = splits.map(|split| split.grouped_by.to_string()).collect();
        grouped_by.retain(|phrase| !phrase.is_empty());
        grouped_by.sort_unstable();
        grouped_by.dedup();
        let mut page = page.with_heading("Macro AUROC (Table 2)").with_paragraph(format!(
            "All figures are in percent, and changes are from the first set. Brackets hold 95% intervals from {} \
             resamples of the groups{}, with seed {}.",
            self.bootstrap.resamples(),
            grouped_by.join(" or"),
            self.bootstrap.seed()
        ));
        for (number, model) in (1..).zip(&self.models) {
            let points = model.splits.iter().filter_map(|split| Some((split.name.clone(), split.metrics.auroc?)));
            page = page.with_table(tables::auroc(model));
            if let Some(chart) = chart(model.title(), "AUROC, %", points) {
                page = page.with_chart(format!("auroc-{number}.svg"), chart);
            }
        }
        let codings = tables::codings(&self.models);
        if codings.is_empty() {
            page
        } else {
            page.with_heading("ICD-9 beside mapped ICD-10 (Table 3)").with_table(codings)
        }
    }

    fn with_classes(&self, mut page: Page) -> Page {
        let sections = [
            (TaskKind::Binary, "Each class of a binary task (Table 4)"),
            (TaskKind::MultiClass, "Each class of a multi-class task (Table 5)"),
        ];
        for (kind, heading) in sections {
            let mut models = self.models.iter().filter(|model| model.card.task().kind() == kind).peekable();
            if models.peek().is_some() {
                page = models.map(tables::classes).fold(page.with_heading(heading), Page::with_table);
            }
        }
        page
    }

    fn with_reasons(&self, mut page: Page) -> Page {
        let pairs = self.models.iter().flat_map(|model| model.splits.iter().map(move |split| (model, split)));
        let dropped = |(model, split): (&ModelDrift, &SplitResult)| {
            let reasons = split.reasons.as_ref()?;
            let why = &reasons.attribution;
            let worst = summary::worst_fall(model, split).map(|(measure, ..)| measure);
            let breakdown = why.breakdowns.iter().find(|of| Some(of.measure) == worst).or(why.breakdowns.first())?;
            let title = format!("{} on {}", model.title(), split.name);
            let chart = chart(
                title,
                &format!("points of the drop in {}", breakdown.measure),
                summary::parts(reasons, breakdown),
            )?;
            Some((tables::reasons(model, split, reasons), chart.with_reference(0.0)))
        };
        for (number, (table, chart)) in (1..).zip(pairs.filter_map(dropped)) {
            if number == 1 {
                page = page.with_heading("Why it dropped").with_paragraph(
                    "The parts sum to the drop, and a positive part hurt the model. A finding shows its value in the \
                     first set and in this one; one with dashes separates the sets too well to be judged.",
                );
            }
            page = page.with_table(table).with_chart(format!("why-{number}.svg"), chart);
        }
        page
    }
}

/// `None` if there is not more than one point.
fn chart(title: String, measure: &str, points: impl Iterator<Item = (String, Estimate)>) -> Option<Chart> {
    let (names, values): (Vec<String>, Vec<(f64, Interval)>) =
        points.map(|(name, x)| (name, tables::in_percent(x))).unzip();
    (names.len() > 1).then(|| Chart::points(title, names).with_intervals("", values).with_y_label(measure))
}
