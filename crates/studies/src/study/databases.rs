//! Where the two databases are, and how to match and divide them.

use std::fmt;
use std::path::{Path, PathBuf};

use noteshift_core::{Matcher, Progress, Result};
use noteshift_matching::FeatureBased;
use noteshift_mimic::{Database, MimicVersion, PatientSplit, admission_ids};

use super::{Dataset, Linkage};

/// The folders of MIMIC-III and MIMIC-IV, with the settings for matching and dividing them.
#[must_use]
pub struct Databases {
    iii: PathBuf,
    iv: PathBuf,
    carevue: Option<PathBuf>,
    patient_lists: Option<PathBuf>,
    matcher: Box<dyn Matcher>,
    pub(super) notes: Option<PathBuf>,
    pub(super) reads_notes: bool,
    pub(super) normalise: bool,
    pub(super) seed: u64,
}

impl Databases {
    /// The two folders, as PhysioNet ships them.
    pub fn new(iii: impl Into<PathBuf>, iv: impl Into<PathBuf>) -> Self {
        Self {
            iii: iii.into(),
            iv: iv.into(),
            carevue: None,
            patient_lists: None,
            matcher: Box::new(FeatureBased::new()),
            notes: None,
            reads_notes: true,
            normalise: false,
            seed: noteshift_core::DEFAULT_SEED,
        }
    }

    /// MIMIC-IV-Note's folder, or its table of discharge summaries. The default is MIMIC-IV's own folder.
    pub fn with_notes(mut self, place: impl Into<PathBuf>) -> Self {
        self.notes = Some(place.into());
        self
    }

    /// Divides the admissions without reading any notes, so the splits also hold those that have none.
    pub fn without_notes(mut self) -> Self {
        self.reads_notes = false;
        self
    }

    /// The folder of MIMIC-III's CareVue subset, whose admissions cannot be in MIMIC-IV and so are not matched.
    pub fn with_carevue(mut self, folder: impl Into<PathBuf>) -> Self {
        self.carevue = Some(folder.into());
        self
    }

    /// The folder of van Aken et al.'s [lists of patients](PatientSplit::read). The default is a seeded split.
    pub fn with_patient_lists(mut self, folder: impl Into<PathBuf>) -> Self {
        self.patient_lists = Some(folder.into());
        self
    }

    /// The matcher that decides. The default is [`FeatureBased`].
    pub fn with_matcher(mut self, matcher: impl Matcher + 'static) -> Self {
        self.matcher = Box::new(matcher);
        self
    }

    /// Whether to write every redaction mark as `___`. By default the notes keep their own, as in the paper.
    pub fn with_normalised_redactions(mut self, normalise: bool) -> Self {
        self.normalise = normalise;
        self
    }

    /// The seed of all randomness. The default is 0.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Reads both databases and matches them. It needs no notes, and can do without the tables of ICU stays.
    pub fn link(&self, progress: &dyn Progress) -> Result<Linkage> {
        self.link_with(|version, folder| Ok(Database::open_for_matching(version, folder, progress)?), progress)
    }

    fn link_with(
        &self,
        open: impl Fn(MimicVersion, &Path) -> Result<Database>,
        progress: &dyn Progress,
    ) -> Result<Linkage> {
        let carevue = self.carevue.as_ref().map(|folder| admission_ids(folder, progress)).transpose()?;
        let iii = open(MimicVersion::Iii, &self.iii)?;
        let iv = open(MimicVersion::Iv, &self.iv)?;
        Linkage::new(iii, iv, &carevue.unwrap_or_default(), &self.matcher)
    }

    /// Reads and matches both databases, cuts out the admission notes, and divides the admissions that have one.
    pub fn split(&self, progress: &dyn Progress) -> Result<Dataset> {
        let listed = self.patient_lists.as_ref().map(|folder| PatientSplit::read(folder, progress)).transpose()?;
        let linkage = self.link_with(|version, folder| Ok(Database::open_as(version, folder, progress)?), progress)?;
        let patients = listed.unwrap_or_else(|| PatientSplit::seeded(linkage.iii().admissions(), self.seed));
        Dataset::new(linkage, &patients, self, progress)
    }
}

impl fmt::Debug for Databases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Databases").field("iii", &self.iii).field("iv", &self.iv).finish_non_exhaustive()
    }
}
