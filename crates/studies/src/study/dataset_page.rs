//! The splits as tables and JSON.

use noteshift_mimic::{MimicVersion, Split};
use noteshift_report::{Cell, Page, Table, versioned_json};
use serde_json::json;

use super::Dataset;
use super::dataset::Notes;

impl Dataset {
    /// The paper's Table 1, what each split shares with III-train, and what became of the notes.
    pub fn page(&self) -> Page {
        let means = ["split", "admissions", "diagnoses", "procedures", "days", "ICU days", "age", "died"];
        let mut table = Table::new("Means for each admission", means)
            .with_note("Days are in hospital. ICU days are of the admissions that had any. Ages are capped at 91.");
        let mut shared =
            Table::new("Shared with III-train", ["split", "patients", "training stays", "their patients' stays"]);
        for &split in Split::ALL {
            let row = self.splits.statistics(split);
            let means = [row.diagnoses, row.procedures, row.hospital_days, row.icu_days, row.age];
            let means = means.map(|mean| mean.map(|mean| Cell::number(mean, 2)).into());
            let died = row.mortality.map(|share| Cell::percent(share, 2)).into();
            table.push([split.to_string().into(), row.admissions.into()].into_iter().chain(means).chain([died]));
            if split.version() == MimicVersion::Iv {
                let counts = [row.patients, row.training_stays, row.stays_of_training_patients].map(Cell::from);
                shared.push([split.to_string().into()].into_iter().chain(counts));
            }
        }
        let page = super::titled("Splits", self.linkage.is_synthetic()).with_table(table).with_table(shared);
        self.notes.iter().map(note_table).fold(page, Page::with_table)
    }

    /// The same as JSON, with the match.
    pub fn json(&self) -> String {
        let row = |&split: &Split| json!({"split": split, "statistics": self.splits.statistics(split)});
        let counts = |notes: &Notes| json!({"table": notes.counts, "admission_notes": notes.texts.len()});
        versioned_json(
            1,
            &json!({
                "seed": self.seed,
                "splits": Split::ALL.iter().map(row).collect::<Vec<_>>(),
                "unlisted": self.splits.unlisted(),
                "notes": self.notes.as_ref().map(|[iii, iv]| json!({"iii": counts(iii), "iv": counts(iv)})),
                "matching": self.linkage.figures(),
            }),
        )
    }
}

fn note_table(notes: &[Notes; 2]) -> Table {
    let row = |name: &str, count: fn(&Notes) -> usize| [name.into(), count(&notes[0]).into(), count(&notes[1]).into()];
    Table::new("Discharge notes", ["count", "MIMIC-III", "MIMIC-IV"]).with_rows([
        row("notes", |notes| notes.counts.notes),
        row("blank or marked in error", |notes| notes.counts.blank + notes.counts.in_error),
        row("with no admission", |notes| notes.counts.without_admission),
        row("of newborns", |notes| notes.counts.newborn),
        row("duplicates", |notes| notes.counts.duplicates),
        row("addenda with no report", |notes| notes.counts.without_report),
        row("admissions with a summary", |notes| notes.counts.summaries),
        row("admissions with an admission note", |notes| notes.texts.len()),
    ])
}
