//! The splits as labelled notes.

use std::collections::{BTreeSet, HashMap};

use noteshift_core::{Admission, CodeMapper, Corpus, Labelled, Note, Progress, Result, Task, TaskKind};
use noteshift_mimic::{LabelCounts, Labeller, MimicTask, Split};
use rand::seq::SliceRandom;

use super::Dataset;

/// A [`Dataset`] labelled for one task. Every split has the same [`Task`].
pub struct TaskSplits<'a> {
    dataset: &'a Dataset,
    labeller: Labeller<'a>,
    task: Task,
    indices: HashMap<String, usize>,
}

/// One split's labelled notes, and what was left out of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Examples {
    /// The admission notes. A note's id is its `hadm_id`, and its group is its patient.
    pub notes: Labelled,
    /// The admissions that are no part of the task, and the codes that gave no label.
    pub left_out: LabelCounts,
    /// How often a label was left off a note because no admission of MIMIC-III has it.
    pub unknown_labels: usize,
}

impl<'a> TaskSplits<'a> {
    pub(super) fn new(
        dataset: &'a Dataset,
        outcome: MimicTask,
        mapper: Option<&'a dyn CodeMapper>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let iii = dataset.linkage().iii();
        let labeller = Labeller::new(outcome, iii, mapper, progress)?;
        let task = match outcome {
            MimicTask::Mortality => Task::binary(outcome.name()),
            MimicTask::LengthOfStay => Task::new(outcome.name(), TaskKind::MultiClass, MimicTask::STAY_CLASSES)?,
            _ => {
                let mut labels = BTreeSet::new();
                for admission in iii.admissions() {
                    labels.extend(labeller.labels(admission, &mut LabelCounts::default())?.unwrap_or_default());
                }
                Task::new(outcome.name(), TaskKind::MultiLabel, labels)?
            }
        };
        let indices = task.labels().iter().cloned().zip(0..).collect();
        Ok(Self { dataset, labeller, task, indices })
    }

    /// The task. As in van Aken et al., labels from codes are those of all MIMIC-III, so some have no training note.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// All of a split's examples, in order of id.
    pub fn examples(&self, split: Split) -> Result<Examples> {
        self.label(split, self.dataset.notes(split)?)
    }

    /// The examples among at most `most` of a split's admissions, drawn with the data set's seed.
    ///
    /// Every task draws the same admissions, so their embeddings can be shared.
    pub fn sample(&self, split: Split, most: usize) -> Result<Examples> {
        let mut notes: Vec<_> = self.dataset.notes(split)?.collect();
        notes.shuffle(&mut noteshift_math::rng(self.dataset.seed, split.name()));
        notes.truncate(most);
        notes.sort_unstable_by_key(|(admission, _)| admission.id);
        self.label(split, notes.into_iter())
    }

    fn label<'n>(&self, split: Split, rows: impl Iterator<Item = (&'n Admission, &'n str)>) -> Result<Examples> {
        let (mut notes, mut labels) = (Vec::new(), Vec::new());
        let (mut left_out, mut unknown_labels) = (LabelCounts::default(), 0);
        for (admission, text) in rows {
            let Some(names) = self.labeller.labels(admission, &mut left_out)? else { continue };
            let Some(text) = self.labeller.note(text, &mut left_out) else { continue };
            notes
                .push(Note::new(admission.id.to_string(), text.into_owned()).with_group(admission.patient.to_string()));
            labels.push(if self.task.kind() == TaskKind::Binary {
                Vec::from_iter(admission.died.then_some(0))
            } else {
                let known: Vec<usize> = names.iter().filter_map(|name| self.indices.get(name)).copied().collect();
                unknown_labels += names.len() - known.len();
                known
            });
        }
        let notes = Labelled::new(self.task.clone(), Corpus::new(notes).with_name(split.to_string()), labels)?;
        Ok(Examples { notes, left_out, unknown_labels })
    }
}

impl std::fmt::Debug for TaskSplits<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TaskSplits").field("labeller", &self.labeller).finish_non_exhaustive()
    }
}
