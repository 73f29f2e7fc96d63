//! `mimic splits`.

use std::fs;
use std::path::{Path, PathBuf};

use noteshift::gem::Gem;
use noteshift::io::{write_atomic, write_together};
use noteshift::mimic::{Error, Split};
use noteshift::study::{Databases, Dataset};
use noteshift_examples::{Bars, Outcome, print, tell};

use crate::columns::LabelFlags;
use crate::link::DatabaseFlags;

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
        match &self.out {
            Some(folder) => {
                fs::create_dir_all(folder).map_err(|cause| format!("cannot create {}: {cause}", folder.display()))?;
                Split::ALL.iter().try_for_each(|&split| self.databases.check_output(&file_of(folder, split)))?;
            }
            None if self.labels.task.is_some() || tables.is_some() => return Err("--task and --gems need --out".into()),
            None => {}
        }
        let databases = self.databases.databases().with_normalised_redactions(self.normalise_redactions);
        let databases = self.patient_lists.iter().fold(databases, Databases::with_patient_lists);
        let dataset =
            if self.no_notes { databases.without_notes() } else { databases }.split(&bars).map_err(with_hint)?;
        if let Some(folder) = &self.out {
            self.write(&dataset, folder, tables, &bars)?;
        }
        print(if self.databases.json { dataset.json() } else { dataset.page().terminal() })
    }

    fn write(&self, dataset: &Dataset, folder: &Path, tables: Option<Vec<Gem>>, bars: &Bars) -> Outcome {
        let mapper = tables.map(|tables| self.labels.mapper(tables, dataset.training_codes())).transpose()?;
        let export = self.labels.export(dataset.linkage().iii(), mapper.as_ref(), bars)?.with_capped_ages(true);
        // Splits of two runs side by side would share patients.
        let mut written = Vec::new();
        write_together(folder, |draft| -> Outcome {
            for &split in Split::ALL {
                let path = file_of(draft, split);
                written.push(if self.no_notes {
                    export.write_admissions(&path, dataset.admissions(split))?
                } else {
                    export.write_notes(&path, dataset.notes(split)?)?
                });
            }
            Ok(write_atomic(draft.join("splits.json"), (dataset.json() + "\n").as_bytes())?)
        })?;
        for (&split, done) in Split::ALL.iter().zip(written) {
            let path = file_of(folder, split);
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

fn file_of(folder: &Path, split: Split) -> PathBuf {
    folder.join(split.name()).with_extension("csv")
}
