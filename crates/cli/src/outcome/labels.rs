//! Flags that say how to read labelled files.

use noteshift::TaskKind;
use noteshift::eval::outcome::LabelColumn;
use noteshift::io::Reader;

use crate::flags::{GroupFlags, InputFlags};
use crate::output::Outcome;

#[derive(Clone, Copy, clap::ValueEnum)]
enum KindOfTask {
    Binary,
    MultiClass,
    MultiLabel,
}

#[derive(clap::Args)]
pub(crate) struct LabelFlags {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    groups: GroupFlags,
    /// What the label column holds [default: as its values look]
    #[arg(long, value_name = "KIND")]
    label_kind: Option<KindOfTask>,
    /// What stands between the labels of a list
    #[arg(long, value_name = "CHAR", default_value_t = LabelColumn::SEPARATOR)]
    separator: char,
    /// Read an empty label as "no", or as an empty list, instead of skipping the note
    #[arg(long)]
    missing_is_negative: bool,
}

impl LabelFlags {
    /// A reader that keeps these columns.
    pub(crate) fn reader<'a>(&self, columns: impl IntoIterator<Item = &'a String>) -> Outcome<Reader> {
        let reader = self.groups.apply(self.input.reader()?);
        Ok(columns.into_iter().fold(reader, Reader::with_attribute))
    }

    pub(crate) fn column(&self, name: &str) -> LabelColumn {
        let column =
            LabelColumn::new(name).with_separator(self.separator).with_missing_is_negative(self.missing_is_negative);
        match self.label_kind {
            None => column,
            Some(KindOfTask::Binary) => column.with_kind(TaskKind::Binary),
            Some(KindOfTask::MultiClass) => column.with_kind(TaskKind::MultiClass),
            Some(KindOfTask::MultiLabel) => column.with_kind(TaskKind::MultiLabel),
        }
    }
}
