//! The studies as tables, charts and JSON.

use noteshift_report::{Cell, Chart, Page, Table};
use serde_json::{Value, json};

use super::{Depression, RealShifts};
use crate::study::titled;

impl RealShifts {
    /// Both studies, with their charts. It quotes the notes' commonest headings and the explanation, but no passage.
    pub fn page(&self) -> Page {
        let years = || self.years.iter().map(|row| row.year.to_string());
        let length = Chart::lines("Length of the hospital course", years())
            .with_series("", self.years.iter().map(|row| row.words))
            .with_y_label("mean words");
        let issues = Chart::lines("Sections of the hospital course", years())
            .with_series("any Issues heading", self.years.iter().map(|row| row.issues))
            .with_y_label("share of notes")
            .with_percentages();
        let sections =
            self.headings.iter().fold(issues, |chart, trend| chart.with_series(&*trend.heading, trend.shares.clone()));
        let page = titled("Shifts in the Brief Hospital Course", self.is_synthetic)
            .with_heading("Structure by year")
            .with_table(self.year_table())
            .with_chart("length.svg", length.with_x_label("earliest possible year"))
            .with_chart("sections.svg", sections.with_x_label("earliest possible year"));
        self.depression.iter().fold(page, |page, depression| depression.add_to(page))
    }

    /// The same as JSON. Its `shift` is what `explain` gives, passages of notes included.
    pub fn json(&self) -> String {
        let depression = self.depression.as_ref().map(|study| {
            let shift: Option<Value> = serde_json::from_str(&noteshift_report::json(&study.shift)).ok();
            json!({"cohorts": study.cohorts, "distances": study.distances, "shift": shift})
        });
        noteshift_report::versioned_json(
            1,
            &json!({
                "synthetic": self.is_synthetic,
                "years": self.years,
                "headings": self.headings,
                "without_course": self.without_course,
                "depression": depression,
            }),
        )
    }

    fn year_table(&self) -> Table {
        let header = ["year", "notes", "words", "Issues"].into_iter();
        let mut table = Table::new("", header.chain(self.headings.iter().map(|trend| &*trend.heading)));
        for (index, row) in self.years.iter().enumerate() {
            let shares = [row.issues].into_iter().chain(self.headings.iter().map(|trend| trend.shares[index]));
            let counts = [row.year.to_string().into(), row.notes.into(), Cell::number(row.words, 0)];
            table.push(counts.into_iter().chain(shares.map(|share| Cell::percent(share, 1))));
        }
        table.with_note(format!(
            "The year is the earliest possible; the real one is up to two years later. After Issues of any kind come \
             the headings that changed most. Summaries with no hospital course: {}.",
            self.without_course
        ))
    }
}

impl Depression {
    fn add_to(&self, page: Page) -> Page {
        let sizes: Vec<_> =
            self.cohorts.iter().map(|cohort| format!("{} of {}", cohort.points.len(), cohort.name)).collect();
        let rows = self.distances.iter().map(|row| {
            let [a, b] = row.between.map(Cell::from);
            [a, b, Cell::number(row.mmd_unbiased, 4), Cell::number(row.mmd_biased, 4), Cell::p_value(row.p_value)]
        });
        let (encoder, seed) = (self.shift.settings.encoder.name(), self.shift.settings.seed);
        let distances = Table::new("", ["cohort", "cohort", "MMD²", "biased MMD²", "p"])
            .with_rows(rows)
            .with_note(format!("Notes: {}. Encoder {encoder}, seed {seed}.", sizes.join(", ")));
        let map =
            Chart::scatter("The four cohorts", self.cohorts.iter().map(|cohort| (cohort.name, cohort.points.clone())))
                .with_x_label("first principal component")
                .with_y_label("second principal component");
        page.with_heading("Depression before and after ICD-10")
            .with_table(distances)
            .with_chart("cohorts.svg", map)
            .with_paragraph(format!(
                "A is {} and B is {}. {}",
                self.cohorts[0].name, self.cohorts[1].name, self.shift.explanation
            ))
    }
}
