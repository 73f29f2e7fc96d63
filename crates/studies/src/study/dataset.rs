//! The splits, with their admission notes.

use std::collections::HashMap;

use noteshift_core::{Admission, Code, CodeMapper, Error, Progress, Result};
use noteshift_mimic::{Database, MimicTask, MimicVersion, NoteCounts, Part, PatientSplit, Split, Splits, Summaries};

use super::{Databases, Linkage, TaskSplits};

/// One database's admission notes. Each is held once, however many splits it is in.
pub(super) struct Notes {
    pub(super) texts: HashMap<u64, Box<str>>,
    pub(super) counts: NoteCounts,
}

impl Notes {
    fn cut(summaries: Summaries<'_>, normalise: bool, progress: &dyn Progress) -> Result<Self> {
        let counts = summaries.counts();
        let mut texts = HashMap::with_capacity(counts.summaries);
        summaries.with_normalised_redactions(normalise).for_each(progress, |admission, summary| {
            texts.extend(summary.text(Part::AdmissionNote).map(|text| (admission.id, text.into())));
            Ok::<_, Error>(())
        })?;
        Ok(Self { texts, counts })
    }
}

/// Grundmann et al.'s data set: every [`Split`], with its admissions and their admission notes.
pub struct Dataset {
    pub(super) linkage: Linkage,
    pub(super) splits: Splits,
    /// Of MIMIC-III, then of MIMIC-IV.
    pub(super) notes: Option<[Notes; 2]>,
    pub(super) seed: u64,
}

impl Dataset {
    pub(super) fn new(
        linkage: Linkage,
        patients: &PatientSplit,
        from: &Databases,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let read = || {
            // MIMIC-IV's notes are a download of their own, and so the likelier to be missing.
            let iv = Summaries::open(linkage.iv(), from.notes.as_deref(), progress)?;
            let iii = Summaries::open(linkage.iii(), None, progress)?;
            Ok::<_, Error>([Notes::cut(iii, from.normalise, progress)?, Notes::cut(iv, from.normalise, progress)?])
        };
        let notes = from.reads_notes.then(read).transpose()?;
        let [iii, iv] = [(0, linkage.iii()), (1, linkage.iv())].map(|(index, database)| {
            let has_note =
                |stay: &&Admission| notes.as_ref().is_none_or(|notes| notes[index].texts.contains_key(&stay.id));
            database.admissions().iter().filter(has_note).collect::<Vec<_>>()
        });
        let splits = Splits::new(&iii, &iv, linkage.matches(), patients);
        if let count @ 1.. = splits.unlisted() {
            progress
                .warn(&format!("{count} admissions of MIMIC-III are in no split, because no list has their patient"));
        }
        Ok(Self { linkage, splits, notes, seed: from.seed })
    }

    /// The databases and their match.
    pub fn linkage(&self) -> &Linkage {
        &self.linkage
    }

    /// The ids and statistics of each split.
    pub fn splits(&self) -> &Splits {
        &self.splits
    }

    /// A split's admissions, in order of id.
    pub fn admissions(&self, split: Split) -> impl Iterator<Item = &Admission> {
        self.splits.ids(split).iter().filter_map(move |&id| self.database(split).admission(id))
    }

    /// A split's admissions with their admission notes. It is an error if the notes were not read.
    pub fn notes(&self, split: Split) -> Result<impl Iterator<Item = (&Admission, &str)>> {
        let [iii, iv] =
            self.notes.as_ref().ok_or_else(|| Error::setting("without_notes", "leaves the splits no notes"))?;
        let texts = if split.version() == MimicVersion::Iii { &iii.texts } else { &iv.texts };
        Ok(self.admissions(split).map(|admission| (admission, &*texts[&admission.id])))
    }

    /// Every code of III-train, repeats included, for a mapper that chooses by frequency.
    pub fn training_codes(&self) -> impl Iterator<Item = Code> {
        self.admissions(Split::IiiTrain).flat_map(|stay| stay.diagnoses.iter().chain(&stay.procedures)).copied()
    }

    /// The splits, labelled for a task. `mapper` takes ICD-10 codes to ICD-9; without one, the tasks on codes leave out
    /// the admissions that have any. A ["plus" task](MimicTask::is_plus) needs it to give whole codes.
    pub fn task<'a>(
        &'a self,
        task: MimicTask,
        mapper: Option<&'a dyn CodeMapper>,
        progress: &dyn Progress,
    ) -> Result<TaskSplits<'a>> {
        TaskSplits::new(self, task, mapper, progress)
    }

    fn database(&self, split: Split) -> &Database {
        if split.version() == MimicVersion::Iii { self.linkage.iii() } else { self.linkage.iv() }
    }
}

impl std::fmt::Debug for Dataset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Dataset").field("splits", &self.splits).finish_non_exhaustive()
    }
}
