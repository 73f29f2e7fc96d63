//! `mimic splits`.

use std::path::PathBuf;

use noteshift::gem::Gem;
use noteshift::io::{OutputFolder, write_atomic};
use noteshift::mimic::{Error, Split};
use noteshift::study::{Databases, Dataset};
use noteshift_examples::{Bars, Outcome, print, tell};

use crate::columns::LabelFlags;
use crate::link::DatabaseFlags;

const SUMMARY_FILE: &str = "splits.json";

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    databases: DatabaseFlags,
    /// A folder to write a CSV file of admission notes for each split into
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The folder of van Aken et al.'s mimic_train.csv, mimic_val.csv and mimic_test.csv [default: a seeded split]
    #[arg(long, value_name = "DIR")]
    patient_lists: Option<PathBuf>,
    /// Read no notes, and divide every admission
    #[arg(long, conflicts_with_all = ["notes", "normalise_redactions"])]
    no_notes: bool,
    /// Write every redaction mark as ___
    #[arg(long)]
    normalise_redactions: bool,
    #[command(flatten)]
    labels: LabelFlags,
}

impl Flags {
    pub(crate) fn run(&self) -> Outcome {
        let bars = Bars::default();
        let tables = self.labels.tables()?;
        if self.out.is_none() && (self.labels.task.is_some() || tables.is_some()) {
            return Err("--task and --gems need --out".into());
        }
        let names = || Split::ALL.iter().map(|&split| file_name(split)).chain([SUMMARY_FILE.to_owned()]);
        let out = self.out.as_ref().map(|folder| OutputFolder::open(folder, names())).transpose()?;
        let databases = self.databases.databases().with_normalised_redactions(self.normalise_redactions);
        let databases = self.patient_lists.iter().fold(databases, Databases::with_patient_lists);
        let dataset =
            if self.no_notes { databases.without_notes() } else { databases }.split(&bars).map_err(with_hint)?;
        if let Some(out) = &out {
            self.write(&dataset, out, tables, &bars)?;
        }
        print(if self.databases.json { dataset.json() } else { dataset.page().terminal() })
    }

    fn write(&self, dataset: &Dataset, out: &OutputFolder, tables: Option<Vec<Gem>>, bars: &Bars) -> Outcome {
        let mapper = tables.map(|tables| self.labels.mapper(tables, dataset.training_codes())).transpose()?;
        let export = self.labels.export(dataset.linkage().iii(), mapper.as_ref(), bars)?.with_capped_ages(true);
        // Splits of two runs side by side would share patients.
        let mut written = Vec::new();
        out.write(|draft| -> Outcome {
            for &split in Split::ALL {
                let path = draft.join(file_name(split));
                written.push(if self.no_notes {
                    export.write_admissions(&path, dataset.admissions(split))?
                } else {
                    export.write_notes(&path, dataset.notes(split)?)?
                });
            }
            Ok(write_atomic(draft.join(SUMMARY_FILE), (dataset.json() + "\n").as_bytes())?)
        })?;
        for (&split, done) in Split::ALL.iter().zip(written) {
            let path = out.path().join(file_name(split));
            tell(format_args!("Wrote {} rows to {}.{}", done.rows, path.display(), self.labels.remarks(&done)));
        }
        Ok(())
    }
}

fn with_hint(error: noteshift::Error) -> String {
    match error.downcast_ref() {
        Some(Error::NoNotes { .. } | Error::MissingTable { table: "discharge" | "noteevents", .. }) => {
            format!("{error} (--notes names MIMIC-IV-Note's folder; --no-notes divides the admissions without notes)")
        }
        _ => error.to_string(),
    }
}

fn file_name(split: Split) -> String {
    format!("{}.csv", split.name())
}
