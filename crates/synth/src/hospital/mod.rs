//! A synthetic hospital, written as MIMIC-III and MIMIC-IV.

mod catalog;
mod census;
mod error;
mod labs;
mod note;
mod record;
mod stay;
mod tables;
mod truth;

use std::path::Path;
use std::{fs, io};

use census::Census;
pub use error::Error;
use noteshift_core::{DEFAULT_SEED, Progress};
use noteshift_io::Drafts;
use record::Database;
use tables::{Folder, MimicIii, MimicIv};
pub use truth::{Contents, Decoy, DecoyKind, Pair, Truth};

/// Writes MIMIC-III and MIMIC-IV for one imaginary hospital, with notes, GEM tables and the [`Truth`].
///
/// The tables depend only on the seed and the two sizes. They are written as they are made, so memory stays small.
///
/// ```
/// use noteshift_core::Silent;
/// use noteshift_synth::Hospital;
///
/// let folder = tempfile::tempdir()?;
/// let truth = Hospital::new().with_admissions(100, 400)?.write(folder.path(), &Silent)?;
/// assert!(folder.path().join(Hospital::IV).join("hosp/admissions.csv").is_file());
/// assert!(truth.pairs.iter().any(|pair| !pair.ambiguous));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hospital {
    seed: u64,
    iii: usize,
    iv: usize,
    notes: bool,
    long_notes: bool,
    gzip: bool,
    carevue: bool,
}

impl Default for Hospital {
    fn default() -> Self {
        Self { seed: DEFAULT_SEED, iii: 2000, iv: 8000, notes: true, long_notes: false, gzip: false, carevue: true }
    }
}

impl Hospital {
    /// The folder of MIMIC-III, within the hospital's.
    pub const III: &str = "mimic-iii";
    /// The folder of MIMIC-III's CareVue subset.
    pub const CAREVUE: &str = "mimic-iii-carevue";
    /// The folder of MIMIC-IV, which holds `hosp`, `icu` and MIMIC-IV-Note's `note`.
    pub const IV: &str = "mimic-iv";
    /// The folder of the four GEM tables, which cover the hospital's codes and no others.
    pub const GEMS: &str = "gems";
    /// The file that [`Truth::read`] reads.
    pub const TRUTH: &str = "truth.json";

    /// 2,000 and 8,000 admissions with short notes, in plain CSV, with the CareVue subset and seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// As many admissions as MIMIC-III 1.4 and MIMIC-IV 2.2 have, with long notes: about 4 GB unless gzipped.
    pub fn real_size() -> Self {
        Self { iii: 58_976, iv: 431_231, long_notes: true, ..Self::default() }
    }

    /// Sets the exact number of admissions: from 1 to 900,000 in MIMIC-III, and to 10 million in MIMIC-IV.
    ///
    /// About half of MIMIC-III is also in MIMIC-IV, if that is at least as large. 200 are enough for every
    /// [`DecoyKind`].
    pub fn with_admissions(self, iii: usize, iv: usize) -> noteshift_core::Result<Self> {
        for (name, count, most) in [("iii", iii, 900_000), ("iv", iv, 10_000_000)] {
            if !(1..=most).contains(&count) {
                return Err(noteshift_core::Error::setting(name, format!("must be from 1 to {most}, not {count}")));
            }
        }
        Ok(Self { iii, iv, ..self })
    }

    /// The admissions of MIMIC-III and of MIMIC-IV.
    pub fn admissions(&self) -> (usize, usize) {
        (self.iii, self.iv)
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether to write notes. Without them the note tables have only a header, as in MIMIC-III's demo.
    #[must_use]
    pub fn with_notes(self, notes: bool) -> Self {
        Self { notes, ..self }
    }

    /// Whether to bring notes from about 3 KB to about 10 KB with results and instructions. The admission sections and
    /// the hospital course stay the same.
    #[must_use]
    pub fn with_long_notes(self, long_notes: bool) -> Self {
        Self { long_notes, ..self }
    }

    /// Whether to write `.csv.gz` files, as PhysioNet does.
    #[must_use]
    pub fn with_gzip(self, gzip: bool) -> Self {
        Self { gzip, ..self }
    }

    /// Whether to write the CareVue subset.
    #[must_use]
    pub fn with_carevue(self, carevue: bool) -> Self {
        Self { carevue, ..self }
    }

    /// Writes the hospital to a folder that is new or empty. Nothing appears under its own name until all is written.
    pub fn write(&self, folder: impl AsRef<Path>, progress: &dyn Progress) -> Result<Truth, Error> {
        let folder = folder.as_ref();
        // A draft is what a run that was killed left behind.
        if folder.read_dir().is_ok_and(|entries| entries.flatten().any(|entry| !Drafts::is_draft(&entry.file_name()))) {
            return Err(Error::NotEmpty { folder: folder.to_owned() });
        }
        let unwritten = |error| match error {
            noteshift_io::Error::Write { cause, .. } => Error::Write { folder: folder.to_owned(), cause },
            other => Error::Write { folder: folder.to_owned(), cause: io::Error::other(other) },
        };
        let drafts = Drafts::new(folder).map_err(unwritten)?;
        progress.start("Writing synthetic admissions", (self.iii + self.iv) as u64);
        let truth = self.fill(drafts.path(), progress);
        progress.finish();
        let truth =
            truth.map_err(|cause| Error::Write { folder: folder.to_owned(), cause })?.ok_or(Error::Cancelled)?;
        // The truth is the only file, so it moves last, and a folder that has it is whole.
        drafts.publish().map_err(unwritten)?;
        Ok(truth)
    }

    /// `None` if it is cancelled.
    fn fill(&self, root: &Path, progress: &dyn Progress) -> io::Result<Option<Truth>> {
        let folder = |name| Folder::create(root.join(name), self.gzip);
        let length = self.notes.then_some(if self.long_notes { note::Length::Long } else { note::Length::Short });
        let mut iii = MimicIii::create(&folder(Self::III)?, str::to_uppercase, length)?;
        let mut iv = MimicIv::create(&folder(Self::IV)?, length)?;
        let subset = || MimicIii::create(&folder(Self::CAREVUE)?, str::to_owned, None);
        let mut subset = self.carevue.then(subset).transpose()?;

        let mut census = Census::new(self.seed, self.iii, self.iv);
        let mut carevue = Contents::default();
        for record in std::iter::from_fn(|| census.next_records()).flatten() {
            if progress.is_cancelled() {
                return Ok(None);
            }
            match record.database {
                Database::Iii => iii.add(&record)?,
                Database::Iv => iv.add(&record)?,
            }
            if record.is_carevue {
                carevue.count(&record);
                subset.iter_mut().try_for_each(|subset| subset.add(&record))?;
            }
            progress.advance(record.admissions.len() as u64);
        }
        subset.map(MimicIii::finish).transpose()?;
        tables::write_gems(&folder(Self::GEMS)?)?;

        let truth = Truth {
            schema: truth::SCHEMA,
            synthetic: true,
            seed: self.seed,
            iii: iii.finish()?,
            carevue,
            iv: iv.finish()?,
            pairs: census.pairs,
            decoys: census.decoys,
        };
        fs::write(root.join(Self::TRUTH), serde_json::to_vec(&truth)?)?;
        Ok(Some(truth))
    }
}
