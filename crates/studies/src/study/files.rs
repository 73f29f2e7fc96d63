//! The match and the splits as CSV files.

use std::path::Path;

use noteshift_core::Result;
use noteshift_io::{OutputFolder, write_atomic, write_csv};
use noteshift_mimic::{Export, Exported, Split};

use super::{Dataset, Linkage};

const SUMMARY_FILE: &str = "splits.json";

impl Linkage {
    /// Writes a row for each matched pair: `hadm_id_iii` and `hadm_id_iv`.
    pub fn write_pairs(&self, path: impl AsRef<Path>) -> Result<()> {
        write_csv(path, |file| {
            file.row(["hadm_id_iii", "hadm_id_iv"])?;
            Ok(self.matches.pairs.iter().try_for_each(|pair| file.row([pair.iii, pair.iv].map(|id| id.to_string())))?)
        })
    }

    /// Writes a row for each admission that fits several equally well: `group`, `database` and `hadm_id`.
    pub fn write_ambiguous(&self, path: impl AsRef<Path>) -> Result<()> {
        write_csv(path, |file| {
            file.row(["group", "database", "hadm_id"])?;
            for (number, group) in (1..).zip(&self.matches.ambiguous) {
                for (database, ids) in [("iii", &group.iii), ("iv", &group.iv)] {
                    ids.iter().try_for_each(|id| file.row([&format!("{number}"), database, &id.to_string()]))?;
                }
            }
            Ok(())
        })
    }
}

impl Dataset {
    /// The names of the files that [`write`](Self::write) makes: one for each of [`Split::ALL`], and the summary.
    pub fn file_names() -> impl Iterator<Item = String> {
        Split::ALL.iter().map(|split| format!("{}.csv", split.name())).chain([SUMMARY_FILE.to_owned()])
    }

    /// Writes every split, with capped ages and any notes, and tells what went into each.
    ///
    /// They replace the folder's all together, since the splits of two runs would share patients.
    pub fn write(&self, out: &OutputFolder, export: Export<'_>) -> Result<Vec<Exported>> {
        let (export, mut written) = (export.with_capped_ages(true), Vec::new());
        out.write(|draft| -> Result<()> {
            for (&split, name) in Split::ALL.iter().zip(Self::file_names()) {
                written.push(match self.notes {
                    None => export.write_admissions(draft.join(name), self.admissions(split))?,
                    Some(_) => export.write_notes(draft.join(name), self.notes(split)?)?,
                });
            }
            Ok(write_atomic(draft.join(SUMMARY_FILE), (self.json() + "\n").as_bytes())?)
        })?;
        Ok(written)
    }
}
