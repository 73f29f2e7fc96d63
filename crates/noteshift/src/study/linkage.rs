//! The two databases, and the admissions that they share.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use noteshift_core::{Error, Matcher, Matches, Progress, Result};
use noteshift_matching::{EarliestYear, Overlap, PassageCheck, PassageReport};
use noteshift_mimic::{Database, Part, Summaries};
use noteshift_report::{Cell, Page, Table};
use rand::seq::SliceRandom;
use serde_json::{Value, json};

/// MIMIC-III and MIMIC-IV, matched. The links are derived data under PhysioNet's agreement.
pub struct Linkage {
    iii: Database,
    iv: Database,
    in_carevue: usize,
    matcher: String,
    matches: Matches,
    overlap: Overlap,
    passages: Option<PassageReport>,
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

    /// The counts of the match, the overlap table, and any passage check. It holds no identifier.
    pub fn page(&self) -> Page {
        let (name, overlap) = (&self.matcher, self.overlap);
        let [ambiguous_iii, ambiguous_iv] = self.ambiguous();
        let (all_iii, all_iv, pairs) =
            (self.iii.admissions().len(), self.iv.admissions().len(), self.matches.pairs.len());
        let admissions = Table::new(format!("Matched by {name}"), ["admissions", "MIMIC-III", "MIMIC-IV"]).with_rows([
            ["all".into(), all_iii.into(), all_iv.into()],
            ["in the CareVue subset".into(), self.in_carevue.into(), None::<usize>.into()],
            ["paired".into(), pairs.into(), pairs.into()],
            ["ambiguous".into(), ambiguous_iii.into(), ambiguous_iv.into()],
        ]);
        let sets = [
            ("EPY".to_owned(), overlap.first),
            (name.clone(), overlap.second),
            (format!("EPY ∩ {name}"), overlap.both),
            (format!(r"EPY \ {name}"), overlap.only_first),
            (format!(r"{name} \ EPY"), overlap.only_second),
        ];
        let sets = Table::new("MIMIC-IV admissions that may be in MIMIC-III", ["method", "admissions"])
            .with_rows(sets.map(|(method, count)| [method.into(), count.into()]))
            .with_note(format!(
                "EPY is the earliest possible year. {name} decides, and counts ambiguous admissions too."
            ));
        let page = super::titled("MIMIC-III in MIMIC-IV", self.is_synthetic()).with_table(admissions).with_table(sets);
        self.passages.iter().map(passage_table).fold(page, Page::with_table)
    }

    /// The same as JSON, with the ids of any pairs that the passage check did not confirm.
    pub fn json(&self) -> Value {
        let ([ambiguous_iii, ambiguous_iv], overlap) = (self.ambiguous(), self.overlap);
        json!({
            "schema": 1,
            "synthetic": self.is_synthetic(),
            "matcher": self.matcher,
            "iii": {"admissions": self.iii.admissions().len(), "in_carevue": self.in_carevue, "ambiguous": ambiguous_iii},
            "iv": {"admissions": self.iv.admissions().len(), "ambiguous": ambiguous_iv},
            "pairs": self.matches.pairs.len(),
            "overlap": {
                "epy": overlap.first, "matcher": overlap.second, "both": overlap.both,
                "only_epy": overlap.only_first, "only_matcher": overlap.only_second,
            },
            "passages": self.passages,
        })
    }

    pub(super) fn is_synthetic(&self) -> bool {
        self.iii.is_synthetic() || self.iv.is_synthetic()
    }

    fn ambiguous(&self) -> [usize; 2] {
        self.matches.ambiguous.iter().fold([0, 0], |[iii, iv], group| [iii + group.iii.len(), iv + group.iv.len()])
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

fn passage_table(report: &PassageReport) -> Table {
    let share = |share: Option<f64>| share.map(|share| Cell::percent(share, 1)).into();
    Table::new("Random passages of matched notes", ["check", "result"]).with_rows([
        ["pairs checked".into(), report.checked.into()],
        ["pairs too short to check".into(), report.too_short.into()],
        ["pairs not confirmed".into(), report.unconfirmed.len().into()],
        ["passages found in the matched note".into(), share(report.found)],
        ["passages found in another note".into(), share(report.found_in_another)],
    ])
}
