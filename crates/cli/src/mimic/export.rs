//! `mimic admissions` and `mimic notes`.

use std::path::PathBuf;

use noteshift::mimic::{Database, Export, Part, Summaries};

use super::columns::{LabelFlags, listed};
use crate::bars::Bars;
use crate::output::{Outcome, tell};

#[derive(clap::Args)]
pub(crate) struct AdmissionFlags {
    /// The folder of MIMIC-III or MIMIC-IV
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The CSV file to write, gzipped if its name ends in .gz
    #[arg(long, value_name = "F.csv")]
    out: PathBuf,
    /// Add a lab test's first value in the admission, by its item id or label; may be repeated
    #[arg(long, value_name = "TEST")]
    lab: Vec<String>,
    /// Cap ages at 91, for comparing MIMIC-III with MIMIC-IV
    #[arg(long)]
    cap_ages: bool,
}

impl AdmissionFlags {
    pub(crate) fn run(&self) -> Outcome {
        let bars = Bars::default();
        noteshift::mimic::check_output(&self.out, [&*self.folder])?;
        let database = Database::open(&self.folder, &bars)?;
        let done =
            self.add_columns(Export::new(), &database, &bars)?.write_admissions(&self.out, database.admissions())?;
        let skipped = listed("Skipped", &[(database.skipped().without_code, "rows with no code")]);
        tell(format_args!(
            "Wrote {} admissions of {} to {}.{skipped}",
            done.rows,
            name_of(&database),
            self.out.display()
        ));
        Ok(())
    }

    fn add_columns<'a>(&self, export: Export<'a>, database: &Database, bars: &Bars) -> Outcome<Export<'a>> {
        Ok(export.with_labs(database.labs(&self.lab, bars)?).with_capped_ages(self.cap_ages))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PartName {
    /// The Brief Hospital Course
    Course,
    /// The eight sections that were known on admission
    Admission,
    /// Every report and addendum
    Whole,
}

#[derive(clap::Args)]
pub(crate) struct NoteFlags {
    #[command(flatten)]
    admissions: AdmissionFlags,
    /// The folder of MIMIC-IV-Note, or a table of notes [default: DIR]
    #[arg(long, value_name = "PATH")]
    notes: Option<PathBuf>,
    /// What to take from each summary [default: course, or admission with --task]
    #[arg(long, value_name = "NAME")]
    part: Option<PartName>,
    /// Write every redaction mark as ___, for comparing MIMIC-III with MIMIC-IV
    #[arg(long)]
    normalise_redactions: bool,
    #[command(flatten)]
    labels: LabelFlags,
}

impl NoteFlags {
    pub(crate) fn run(&self) -> Outcome {
        let (bars, AdmissionFlags { folder, out, .. }) = (Bars::default(), &self.admissions);
        noteshift::mimic::check_output(out, [&**folder].into_iter().chain(self.notes.as_deref()))?;
        let tables = self.labels.tables()?;
        let database = Database::open(folder, &bars)?;
        let codes =
            database.admissions().iter().flat_map(|stay| stay.diagnoses.iter().chain(&stay.procedures)).copied();
        let mapper = tables.map(|tables| self.labels.mapper(tables, codes)).transpose()?;
        let export =
            self.admissions.add_columns(self.labels.export(&database, mapper.as_ref(), &bars)?, &database, &bars)?;

        let summaries = Summaries::open(&database, self.notes.as_deref(), &bars)?;
        let summaries = summaries.with_normalised_redactions(self.normalise_redactions);
        let done = export.write_summaries(out, &summaries, self.part(), &bars)?;
        let counts = summaries.counts();
        let skipped = [
            (counts.blank + counts.in_error, "blank or marked in error"),
            (counts.without_admission, "with no admission"),
            (counts.newborn, "of newborns"),
            (counts.duplicates, "duplicates"),
            (counts.without_report, "addenda with no report"),
            (done.without_part, "without this part"),
        ];
        let remarks = listed("Skipped notes", &skipped) + &self.labels.remarks(&done);
        tell(format_args!("Wrote {} notes of {} to {}.{remarks}", done.rows, name_of(&database), out.display()));
        Ok(())
    }

    fn part(&self) -> Part {
        match self.part {
            None => Part::for_task(self.labels.task),
            Some(PartName::Course) => Part::HospitalCourse,
            Some(PartName::Admission) => Part::AdmissionNote,
            Some(PartName::Whole) => Part::Whole,
        }
    }
}

fn name_of(database: &Database) -> String {
    format!("{}{}", if database.is_synthetic() { "a synthetic " } else { "" }, database.version())
}
