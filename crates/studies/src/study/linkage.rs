//! The two databases, and the admissions that they share.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use noteshift_core::{Error, Matcher, Matches, Progress, Result};
use noteshift_matching::{EarliestYear, Overlap, PassageCheck, PassageReport};
use noteshift_mimic::{Database, Part, Summaries};
use rand::seq::SliceRandom;

/// MIMIC-III and MIMIC-IV, matched. The links are derived data under PhysioNet's agreement.
pub struct Linkage {
    pub(super) iii: Database,
    pub(super) iv: Database,
    pub(super) in_carevue: usize,
    pub(super) matcher: String,
    pub(super) matches: Matches,
    pub(super) overlap: Overlap,
    pub(super) passages: Option<PassageReport>,
}

impl Linkage {
    pub(super) fn new(iii: Database, iv: Database, carevue: &BTreeSet<u64>, matcher: &dyn Matcher) -> Result<Self> {
        let candidates: Vec<_> = iii.admissions().iter().filter(|stay| !carevue.contains(&stay.id)).collect();
        let all_of_iv: Vec<_> = iv.admissions().iter().collect();
        let matches = matcher.find(&candidates, &all_of_iv)?;
        let overlap = Overlap::between(&EarliestYear::new().find(&candidates, &all_of_iv)?, &matches);
        let in_carevue = iii.admissions().len() - candidates.len();
        Ok(Self { iii, iv, in_carevue, matcher: matcher.name().to_owned(), matches, overlap, passages: None })
    }

    /// MIMIC-III.
    pub fn iii(&self) -> &Database {
        &self.iii
    }

    /// MIMIC-IV.
    pub fn iv(&self) -> &Database {
        &self.iv
    }

    /// What the matcher found.
    pub fn matches(&self) -> &Matches {
        &self.matches
    }

    /// [`EarliestYear`], first, beside the matcher that decides.
    pub fn overlap(&self) -> Overlap {
        self.overlap
    }

    /// Runs a [`PassageCheck`] on a random sample of at most `most` of the pairs that have both notes, and keeps the
    /// result for the reports. `notes` is where MIMIC-IV's notes are, if not in its own folder.
    pub fn check_passages(
        &mut self,
        notes: Option<&Path>,
        most: usize,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<&PassageReport> {
        let iv = Summaries::open(&self.iv, notes, progress)?;
        let iii = Summaries::open(&self.iii, None, progress)?;
        let [in_iii, in_iv] = [&iii, &iv].map(|summaries| summaries.admission_ids().collect::<HashSet<_>>());
        let mut pairs = self.matches.pairs.clone();
        pairs.retain(|pair| in_iii.contains(&pair.iii) && in_iv.contains(&pair.iv));
        pairs.shuffle(&mut noteshift_math::rng(seed, "pairs to check"));
        pairs.truncate(most);

        let texts_iii = whole_texts(&iii, pairs.iter().map(|pair| pair.iii).collect(), progress)?;
        let texts_iv = whole_texts(&iv, pairs.iter().map(|pair| pair.iv).collect(), progress)?;
        let texts: Vec<_> = pairs.iter().map(|pair| (*pair, &*texts_iii[&pair.iii], &*texts_iv[&pair.iv])).collect();
        Ok(self.passages.insert(PassageCheck::new(seed).run(&texts)))
    }

    pub(super) fn is_synthetic(&self) -> bool {
        self.iii.is_synthetic() || self.iv.is_synthetic()
    }
}

impl std::fmt::Debug for Linkage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Linkage({} pairs)", self.matches.pairs.len())
    }
}

fn whole_texts(summaries: &Summaries<'_>, ids: HashSet<u64>, progress: &dyn Progress) -> Result<HashMap<u64, String>> {
    let mut texts = HashMap::new();
    summaries.for_each(progress, |admission, summary| {
        if ids.contains(&admission.id) {
            texts.insert(admission.id, summary.text(Part::Whole).unwrap_or_default());
        }
        Ok::<_, Error>(())
    })?;
    Ok(texts)
}
