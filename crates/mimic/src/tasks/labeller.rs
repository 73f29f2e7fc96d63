//! Admissions to the labels of a task.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use noteshift_core::{Admission, Code, CodeMapper, Error, Grouping, IcdVersion, Progress, Result};
use serde::Serialize;

use super::titles::{self, Titles};
use super::{MimicTask, leaks};
use crate::Database;

/// The admissions that a task left out, and the codes that gave less than their labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LabelCounts {
    /// Admissions left out of the length-of-stay task because the patient died.
    pub died: usize,
    /// Admissions left out of the mortality task because the note states a death.
    pub leaked: usize,
    /// Admissions left out because they have no code of the task's kind, or none once mapped.
    pub without_codes: usize,
    /// Admissions left out because they have ICD-10 codes and there is no mapper.
    pub without_mapper: usize,
    /// Admissions that the mapper's policy left out.
    pub dropped_by_mapper: usize,
    /// Codes of the other admissions for which the mapper gave nothing.
    pub unmapped_codes: usize,
    /// Codes that gave no words to a "plus" task because they have no title.
    pub untitled_codes: usize,
}

/// Gives admissions their labels in one [`MimicTask`].
pub struct Labeller<'a> {
    task: MimicTask,
    titles: Titles,
    mapper: Option<&'a dyn CodeMapper>,
}

impl<'a> Labeller<'a> {
    /// A labeller that maps ICD-10 codes with `mapper`, which must lead to ICD-9. ICD-9 codes never go through it.
    ///
    /// A "plus" task reads the titles of ICD-9 codes from `database`, and needs a mapper that gives whole codes.
    pub fn new(
        task: MimicTask,
        database: &Database,
        mapper: Option<&'a dyn CodeMapper>,
        progress: &dyn Progress,
    ) -> Result<Self, crate::Error> {
        let titles = task.code_kind().filter(|_| task.is_plus()).map(|kind| titles::read(database, kind, progress));
        Ok(Self { task, titles: titles.transpose()?.unwrap_or_default(), mapper })
    }

    /// The task.
    pub fn task(&self) -> MimicTask {
        self.task
    }

    /// An admission's labels, sorted and each once. If it is no part of the task, `counts` records why.
    pub fn labels(&self, admission: &Admission, counts: &mut LabelCounts) -> Result<Option<Vec<String>>> {
        let Some(kind) = self.task.code_kind() else {
            return Ok(match self.task {
                MimicTask::Mortality => Some(vec![u8::from(admission.died).to_string()]),
                _ if admission.died => leave_out(&mut counts.died),
                _ => Some(vec![stay_class(admission).to_owned()]),
            });
        };
        let Some(codes) = self.in_icd9(admission.codes(kind), counts)? else { return Ok(None) };
        if codes.is_empty() {
            return Ok(leave_out(&mut counts.without_codes));
        }
        let mut labels = BTreeSet::new();
        for code in codes {
            labels.insert(code.grouped(Grouping::ThreeDigits).to_string());
            if self.task.is_plus() {
                labels.insert(code.grouped(Grouping::FourDigits).to_string());
                match self.titles.get(&code) {
                    Some(words) => labels.extend(words.iter().cloned()),
                    None => counts.untitled_codes += 1,
                }
            }
        }
        Ok(Some(labels.into_iter().collect()))
    }

    /// An admission note as the task uses it. Only the mortality task edits notes, or leaves any out.
    pub fn note<'t>(&self, note: &'t str, counts: &mut LabelCounts) -> Option<Cow<'t, str>> {
        match self.task {
            MimicTask::Mortality => leaks::filter(note).map(Cow::Owned).or_else(|| leave_out(&mut counts.leaked)),
            _ => Some(note.into()),
        }
    }

    fn in_icd9(&self, codes: &[Code], counts: &mut LabelCounts) -> Result<Option<Vec<Code>>> {
        let is_icd9 = |code: &Code| code.version() == IcdVersion::Icd9;
        let (mut icd9, others): (Vec<Code>, Vec<Code>) = codes.iter().copied().partition(is_icd9);
        if others.is_empty() {
            return Ok(Some(icd9));
        }
        let Some(mapper) = self.mapper else { return Ok(leave_out(&mut counts.without_mapper)) };
        let mapped = mapper.map(&others)?;
        let Some(targets) = mapped.targets() else { return Ok(leave_out(&mut counts.dropped_by_mapper)) };
        if !targets.iter().all(is_icd9) {
            return Err(Error::setting("mapper", format!("must lead to ICD-9, and `{}` does not", mapper.name())));
        }
        counts.unmapped_codes += mapped.records().iter().filter(|record| record.targets().is_empty()).count();
        icd9.extend(targets);
        Ok(Some(icd9))
    }
}

impl fmt::Debug for Labeller<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Labeller")
            .field("task", &self.task)
            .field("mapper", &self.mapper.map(CodeMapper::name))
            .finish()
    }
}

fn leave_out<T>(count: &mut usize) -> Option<T> {
    *count += 1;
    None
}

fn stay_class(admission: &Admission) -> &'static str {
    const SECONDS_IN_A_TENTH: f64 = 8640.0;
    let tenths = (admission.stay_seconds as f64 / SECONDS_IN_A_TENTH).round_ties_even();
    MimicTask::STAY_CLASSES[[30.0, 70.0, 140.0].iter().filter(|&&limit| tenths > limit).count()]
}
