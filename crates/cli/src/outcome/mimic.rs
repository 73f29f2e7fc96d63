//! `outcome drift` on MIMIC's folders.

use std::path::PathBuf;

use noteshift::Training;
use noteshift::drift::{DriftReport, MimicSources, TestSets};
use noteshift::gem::{Gem, Policy};
use noteshift::mimic::MimicTask;
use noteshift::study::{Databases, Dataset};

use crate::bars::Bars;
use crate::flags::PolicyName;
use crate::output::Outcome;

#[derive(clap::Args)]
#[command(next_help_heading = "MIMIC")]
pub(crate) struct MimicFlags {
    /// Run Grundmann et al.'s study on the folders of MIMIC-III and MIMIC-IV, in place of files
    #[arg(long, num_args = 2, value_names = ["III_DIR", "IV_DIR"], action = clap::ArgAction::Set)]
    mimic: Vec<PathBuf>,
    /// diagnoses, diagnoses_plus, procedures, procedures_plus, length_of_stay or mortality; repeat it [default: all]
    #[arg(long, value_name = "NAME", requires = "mimic")]
    task: Vec<MimicTask>,
    /// MIMIC-IV-Note's folder [default: IV_DIR]
    #[arg(long, value_name = "DIR", requires = "mimic")]
    notes: Option<PathBuf>,
    /// The folder of MIMIC-III's CareVue subset
    #[arg(long, value_name = "DIR", requires = "mimic")]
    carevue: Option<PathBuf>,
    /// The folder of van Aken et al.'s lists of patients [default: a seeded split]
    #[arg(long, value_name = "DIR", requires = "mimic")]
    patient_lists: Option<PathBuf>,
    /// Write every redaction mark as ___
    #[arg(long, requires = "mimic")]
    normalise_redactions: bool,
    /// The folder of CMS's GEM files; without it, the tasks on codes leave ICD-10 admissions out
    #[arg(long, value_name = "DIR", requires = "mimic")]
    gems: Option<PathBuf>,
    /// What to do with a code that has several translations; the paper's rule is drop-admission
    #[arg(long, value_name = "NAME", default_value = noteshift::gem::Policy::RECOMMENDED, requires = "gems")]
    policy: PolicyName,
    /// Score a sample of this many admissions from each larger split
    #[arg(long, value_name = "N", default_value_t = MimicSources::MOST_NOTES, requires = "mimic")]
    most_notes: usize,
}

impl MimicFlags {
    /// Matches and splits the databases once, and hands each task's notes to `study`.
    pub(crate) fn each_task(
        &self,
        seed: u64,
        study: impl Fn(&Training, &TestSets) -> Outcome<DriftReport>,
    ) -> Outcome<Vec<DriftReport>> {
        let (gems, progress) = (self.gems.as_ref().map(Gem::read_folder).transpose()?, Bars::default());
        let dataset = self.databases().with_seed(seed).split(&progress)?;
        let mut sources = MimicSources::new(&dataset).with_most_notes(self.most_notes)?;
        if let Some(tables) = gems {
            sources = sources.with_gems(tables, self.policy(&dataset))?;
        }
        let report = |&task: &MimicTask| {
            let (training, tests) = sources.label(task, &progress)?;
            study(&training, &tests)
        };
        if self.task.is_empty() { MimicTask::ALL } else { &self.task }.iter().map(report).collect()
    }

    fn databases(&self) -> Databases {
        let databases =
            Databases::new(&self.mimic[0], &self.mimic[1]).with_normalised_redactions(self.normalise_redactions);
        let databases = self.notes.iter().fold(databases, Databases::with_notes);
        let databases = self.carevue.iter().fold(databases, Databases::with_carevue);
        self.patient_lists.iter().fold(databases, Databases::with_patient_lists)
    }

    fn policy(&self, dataset: &Dataset) -> Policy {
        self.policy.build(|| dataset.training_codes().collect())
    }
}
