//! Admissions and notes as CSV files.

use std::borrow::Cow;
use std::path::Path;

use noteshift_core::{Admission, CodeMapper, Progress, Result};
use noteshift_io::{CsvWriter, write_csv};
use serde::Serialize;

use crate::{AdmissionFeature, Database, Lab, LabelCounts, Labeller, MimicTask, Part, Summaries};

/// What an [`Export`] wrote and left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The rows that were written.
    pub rows: usize,
    /// The summaries that lack the part asked for.
    pub without_part: usize,
    /// Why rows are missing or cells of labels are empty, added up over the tasks.
    pub labels: LabelCounts,
}

/// Writes a CSV file with a row for each admission, gzipped if its name ends in `.gz`.
///
/// Every file has the admission's id, `subject_id`, the six [`AdmissionFeature`]s and `icu`. A file of notes calls the id `id`,
/// and adds `year` (the earliest possible year of admission), `icd_version` and `text`.
#[derive(Debug, Default)]
pub struct Export<'a> {
    labs: Vec<Lab>,
    labellers: Vec<Labeller<'a>>,
    /// Whether the first labeller's task decides which rows there are.
    is_for_task: bool,
    cap_ages: bool,
}

impl<'a> Export<'a> {
    /// An export with no labs or labels.
    pub fn new() -> Self {
        Self::default()
    }

    /// An export of one task's data set. It has that task's column, only its admissions, and its filters on the text.
    pub fn for_task(labeller: Labeller<'a>) -> Self {
        Self { labellers: vec![labeller], is_for_task: true, ..Self::default() }
    }

    /// [`for_task`](Self::for_task), or with no task every row, labelled with its diagnoses, procedures and length of
    /// stay. The other arguments are a [`Labeller`]'s.
    pub fn labelled(
        task: Option<MimicTask>,
        titles: &Database,
        mapper: Option<&'a dyn CodeMapper>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let labeller = |task| Labeller::new(task, titles, mapper, progress);
        let Some(task) = task else {
            let tasks = [MimicTask::Diagnoses, MimicTask::Procedures, MimicTask::LengthOfStay];
            return tasks.into_iter().try_fold(Self::new(), |export, task| Ok(export.with_labels(labeller(task)?)));
        };
        Ok(Self::for_task(labeller(task)?))
    }

    /// Adds a task's column, with `;` between labels. It is empty for an admission that is no part of the task.
    #[must_use]
    pub fn with_labels(mut self, labeller: Labeller<'a>) -> Self {
        self.labellers.push(labeller);
        self
    }

    /// Adds a column `lab_ITEMID` for each test. It is empty for an admission with no result.
    #[must_use]
    pub fn with_labs(mut self, labs: impl IntoIterator<Item = Lab>) -> Self {
        for lab in labs {
            if self.labs.iter().all(|other| other.item() != lab.item()) {
                self.labs.push(lab);
            }
        }
        self
    }

    /// Whether to write [capped ages](Admission::capped_age), for comparing MIMIC-III with MIMIC-IV.
    #[must_use]
    pub fn with_capped_ages(mut self, cap: bool) -> Self {
        self.cap_ages = cap;
        self
    }

    /// Writes admissions with no text.
    pub fn write_admissions<'r>(
        &self,
        path: impl AsRef<Path>,
        admissions: impl IntoIterator<Item = &'r Admission>,
    ) -> Result<Exported> {
        self.write(path.as_ref(), false, |file, done| {
            admissions.into_iter().try_for_each(|admission| self.write_row(file, admission, None, done))
        })
    }

    /// Writes admissions with their notes.
    pub fn write_notes<'r>(
        &self,
        path: impl AsRef<Path>,
        notes: impl IntoIterator<Item = (&'r Admission, &'r str)>,
    ) -> Result<Exported> {
        self.write(path.as_ref(), true, |file, done| {
            notes.into_iter().try_for_each(|(admission, text)| self.write_row(file, admission, Some(text), done))
        })
    }

    /// Writes one part of each summary as it is read, so that the notes need not fit in memory.
    pub fn write_summaries(
        &self,
        path: impl AsRef<Path>,
        summaries: &Summaries<'_>,
        part: Part,
        progress: &dyn Progress,
    ) -> Result<Exported> {
        self.write(path.as_ref(), true, |file, done| {
            summaries.for_each(progress, |admission, summary| {
                let text = summary.text(part);
                done.without_part += usize::from(text.is_none());
                text.map_or(Ok(()), |text| self.write_row(file, admission, Some(&text), done))
            })
        })
    }

    fn write(
        &self,
        path: &Path,
        has_text: bool,
        fill: impl FnOnce(&mut CsvWriter<'_>, &mut Exported) -> Result<()>,
    ) -> Result<Exported> {
        let labs: Vec<_> = self.labs.iter().map(|lab| format!("lab_{}", lab.item())).collect();
        let mut header = vec![if has_text { "id" } else { "hadm_id" }, "subject_id"];
        header.extend(AdmissionFeature::ALL.iter().map(|feature| feature.name()).chain(["icu"]));
        header.extend(labs.iter().map(String::as_str));
        header.extend(self.labellers.iter().map(|labeller| labeller.task().name()));
        header.extend(["year", "icd_version", "text"].into_iter().filter(|_| has_text));
        let mut done = Exported::default();
        write_csv(path, |file| {
            file.row(header)?;
            fill(file, &mut done)
        })?;
        Ok(done)
    }

    fn write_row(
        &self,
        file: &mut CsvWriter<'_>,
        admission: &Admission,
        text: Option<&str>,
        done: &mut Exported,
    ) -> Result<()> {
        let labels = self.labellers.iter().map(|labeller| labeller.labels(admission, &mut done.labels));
        let labels = labels.collect::<Result<Vec<_>>>()?;
        let mut text = text.map(Cow::from);
        if self.is_for_task {
            let filtered = text.as_deref().map(|text| self.labellers[0].note(text, &mut done.labels).map(String::from));
            if labels[0].is_none() || filtered == Some(None) {
                return Ok(());
            }
            text = filtered.flatten().map(Cow::from);
        }

        let mut cells = vec![admission.id.to_string(), admission.patient.to_string()];
        cells.extend(AdmissionFeature::ALL.iter().map(|&feature| match feature {
            AdmissionFeature::Age if self.cap_ages => admission.capped_age().to_string(),
            _ => feature.of(admission).to_string(),
        }));
        cells.push(u8::from(admission.icu_stays > 0).to_string());
        cells.extend(self.labs.iter().map(|lab| or_empty(lab.value(admission.id))));
        cells.extend(labels.into_iter().map(|labels| labels.unwrap_or_default().join(";")));
        if text.is_some() {
            cells.push(or_empty(admission.earliest_admission_year));
            cells.push(or_empty(admission.icd_version().map(|version| version.number())));
        }
        done.rows += 1;
        Ok(file.row(cells.iter().map(String::as_str).chain(text.as_deref()))?)
    }
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
