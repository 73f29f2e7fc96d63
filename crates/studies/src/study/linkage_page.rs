//! The match as tables and JSON.

use noteshift_matching::PassageReport;
use noteshift_report::{Cell, Page, Table, versioned_json};
use serde_json::{Value, json};

use super::Linkage;

impl Linkage {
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
    pub fn json(&self) -> String {
        versioned_json(1, &self.figures())
    }

    pub(super) fn figures(&self) -> Value {
        let ([ambiguous_iii, ambiguous_iv], overlap) = (self.ambiguous(), self.overlap);
        json!({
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

    fn ambiguous(&self) -> [usize; 2] {
        self.matches.ambiguous.iter().fold([0, 0], |[iii, iv], group| [iii + group.iii.len(), iv + group.iv.len()])
    }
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
