//! `mimic splits`.

use std::path::PathBuf;

use noteshift::gem::Gem;
use noteshift::io::OutputFolder;
use noteshift::mimic::Error;
use noteshift::study::{Databases, Dataset};

use super::columns::LabelFlags;
use super::link::DatabaseFlags;
use crate::bars::Bars;
use crate::output::{Outcome, print, tell, terminal};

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
        let out = self.out.as_ref().map(|folder| OutputFolder::open(folder, Dataset::file_names())).transpose()?;
        let databases = self.databases.databases().with_normalised_redactions(self.normalise_redactions);
        let databases = self.patient_lists.iter().fold(databases, Databases::with_patient_lists);
        let dataset =
            if self.no_notes { databases.without_notes() } else { databases }.split(&bars).map_err(with_hint)?;
        if let Some(out) = &out {
            self.write(&dataset, out, tables, &bars)?;
        }
        print(if self.databases.json { dataset.json() } else { terminal().page(&dataset.page()) })
    }

    fn write(&self, dataset: &Dataset, out: &OutputFolder, tables: Option<Vec<Gem>>, bars: &Bars) -> Outcome {
        let mapper = tables.map(|tables| self.labels.mapper(tables, dataset.training_codes())).transpose()?;
        let export = self.labels.export(dataset.linkage().iii(), mapper.as_ref(), bars)?;
        for (name, done) in Dataset::file_names().zip(dataset.write(out, export)?) {
            let path = out.path().join(name);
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
