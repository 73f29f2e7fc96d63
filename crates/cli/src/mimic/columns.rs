//! The columns of labels in a file of notes.

use std::path::PathBuf;

use noteshift::gem::{Frequencies, Gem, GemMapper};
use noteshift::mimic::{Database, Export, Exported, MimicTask};
use noteshift::{Code, CodeMapper, Progress};

use crate::flags::PolicyName;
use crate::output::Outcome;

#[derive(clap::Args)]
#[command(next_help_heading = "Labels")]
pub(crate) struct LabelFlags {
    /// Write one task's data set: diagnoses, diagnoses_plus, procedures, procedures_plus, length_of_stay or mortality
    /// [default: every note, with the columns diagnoses, procedures and length_of_stay]
    #[arg(long, value_name = "NAME")]
    pub(crate) task: Option<MimicTask>,
    /// A folder of CMS's GEM files. Without it, admissions coded in ICD-10 get no labels from their codes
    #[arg(long, value_name = "DIR")]
    gems: Option<PathBuf>,
    /// What to do with an ICD-10 code that has several translations
    #[arg(long, value_name = "NAME", default_value = noteshift::gem::Policy::RECOMMENDED, requires = "gems")]
    policy: PolicyName,
}

impl LabelFlags {
    pub(crate) fn tables(&self) -> Outcome<Option<Vec<Gem>>> {
        Ok(self.gems.as_ref().map(Gem::read_folder).transpose()?)
    }

    pub(crate) fn mapper(&self, tables: Vec<Gem>, training: impl Iterator<Item = Code>) -> Outcome<GemMapper> {
        let policy = self.policy.build(|| Frequencies::from_iter(training));
        Ok(noteshift::coding::mapper_for(self.task, tables, policy)?)
    }

    pub(crate) fn export<'a>(
        &self,
        titles: &Database,
        mapper: Option<&'a GemMapper>,
        progress: &dyn Progress,
    ) -> Outcome<Export<'a>> {
        Ok(Export::labelled(self.task, titles, mapper.map(|mapper| mapper as &dyn CodeMapper), progress)?)
    }

    /// What was left out of a file, to follow a sentence about it.
    pub(crate) fn remarks(&self, done: &Exported) -> String {
        let labels = done.labels;
        let admissions = [
            (labels.died, "deaths, which have no length of stay"),
            (labels.leaked, "notes that state a death"),
            (labels.without_codes, "with no code of the kind"),
            (labels.without_mapper, "in ICD-10, which needs --gems"),
            (labels.dropped_by_mapper, "dropped by the policy"),
        ];
        let codes = [(labels.unmapped_codes, "not mapped"), (labels.untitled_codes, "with no title")];
        listed(if self.task.is_some() { "Left out" } else { "Empty labels" }, &admissions) + &listed("Codes", &codes)
    }
}

/// A sentence of the counts that are not 0, with a space before it.
pub(crate) fn listed(title: &str, counts: &[(usize, &str)]) -> String {
    let parts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    if parts.is_empty() { String::new() } else { format!(" {title}: {}.", parts.join("; ")) }
}
