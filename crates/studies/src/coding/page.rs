//! A coding study as tables and charts.

use noteshift_core::{CodeKind, Resolution};
use noteshift_gem::{Culprit, Impact, MappingType, TableId};
use noteshift_report::{Cell, Chart, Page, Table};

use super::lookup::spell;
use super::study::GROUPINGS;
use super::{CodingStudy, TableCost};

const CULPRITS_SHOWN: usize = 10;
const CAUSES: [Resolution; 3] = [Resolution::Ambiguous, Resolution::Unknown, Resolution::NoMap];

impl CodingStudy {
    /// The study for people: as terminal text, or with its charts as HTML or Markdown.
    pub fn page(&self) -> Page {
        let warning =
            if self.synthetic { " It is a synthetic hospital, so these figures are no research result." } else { "" };
        let mut page = Page::new("Mapping between ICD-9 and ICD-10")
            .with_paragraph(format!("Admissions from {}.{warning}", self.source))
            .with_heading("Mapping types")
            .with_table(self.type_table())
            .with_chart("types.svg", self.type_chart())
            .with_heading("Admissions affected")
            .with_table(self.cost_table())
            .with_chart("admissions.svg", self.cost_chart());

        let responsible = self.costs.iter().filter(|cost| cost.grouping == self.grouping && cost.impact.affected > 0);
        for cost in responsible {
            page = page
                .with_heading(format!("Codes responsible: {}, to {}", cost.table, cost.grouping))
                .with_table(self.culprit_table(&cost.impact))
                .with_chart(format!("{}.svg", cost.table), culprit_chart(cost));
        }
        if self.policies.is_empty() {
            return page;
        }
        page.with_heading(format!("Policies: ICD-10 to ICD-9, to {}", self.grouping)).with_table(self.policy_table())
    }

    fn type_table(&self) -> Table {
        Table::new("", ["table", "targets", "codes", "one option", "several", "no map"]).with_rows(
            self.types.iter().map(|stats| {
                let no_map = stats.types[&MappingType::NoMap];
                let shares = [stats.sources - stats.ambiguous - no_map, stats.ambiguous, no_map];
                let names = [stats.table.name().into(), stats.grouping.to_string().into(), stats.sources.into()];
                names.into_iter().chain(shares.map(|count| Cell::percent(stats.share(count), 1)))
            }),
        )
    }

    fn type_chart(&self) -> Chart {
        let rows = self.types.iter().map(|stats| format!("{}, {}", stats.table, stats.grouping));
        let chart = Chart::stacked_bars("Mapping types of each table", rows)
            .with_y_label("share of source codes")
            .with_percentages();
        MappingType::ALL.iter().fold(chart, |chart, mapping_type| {
            let shares = self.types.iter().map(|stats| stats.share(stats.types[mapping_type]));
            chart.with_series(mapping_type.to_string().replace('_', " "), shares)
        })
    }

    fn cost_table(&self) -> Table {
        let header = ["table", "targets", "admissions", "ambiguous", "unknown", "no map", "any", "share"];
        let rows = self.costs.iter().map(|TableCost { table, grouping, impact }| {
            let causes = CAUSES.map(|cause| impact.admissions_with.get(&cause).copied().unwrap_or(0).into());
            let names = [table.name().into(), grouping.to_string().into(), impact.admissions.into()];
            names
                .into_iter()
                .chain(causes)
                .chain([impact.affected.into(), Cell::percent(share(impact.affected, impact), 1)])
        });
        Table::new("", header).with_rows(rows).with_note(
            "Admissions with a code that has several options, is not listed, or has no map. The paper drops them.",
        )
    }

    fn cost_chart(&self) -> Chart {
        let at = |grouping| self.costs.iter().filter(move |cost| cost.grouping == grouping);
        let tables = at(GROUPINGS[0]).map(|cost| cost.table).map(TableId::name);
        let chart = Chart::bars("Admissions with a code that cannot be resolved", tables);
        GROUPINGS.into_iter().fold(
            chart.with_y_label("share of admissions").with_percentages().with_range(0.0, 1.0),
            |chart, grouping| {
                chart.with_series(
                    grouping.to_string(),
                    at(grouping).map(|cost| share(cost.impact.affected, &cost.impact)),
                )
            },
        )
    }

    fn culprit_table(&self, impact: &Impact) -> Table {
        let row = |culprit: &Culprit| {
            let cause = match self.options.get(&culprit.code) {
                Some(options) if options.is_empty() => "no map".to_owned(),
                Some(options) => spell(options, 3),
                None => format!("not in the table ({})", culprit.standing),
            };
            [culprit.code.dotted().into(), culprit.admissions.into(), cause.into()]
        };
        let note = format!(
            "Of {} such codes, the first five cause {:.0}% of the cases. A case is one code in one admission.",
            impact.culprits.len(),
            100.0 * impact.share_of_top(5).unwrap_or(0.0)
        );
        Table::new("", ["code", "admissions", "options"])
            .with_rows(impact.culprits.iter().take(CULPRITS_SHOWN).map(row))
            .with_note(note)
    }

    fn policy_table(&self) -> Table {
        let header = ["codes", "policy", "admissions", "kept", "complete", "rows mapped", "by stand-ins"];
        let rows = self.policies.iter().map(|cost| {
            let (impact, rows) = (&cost.impact, cost.impact.rows.values().sum::<usize>());
            let unmapped: usize = CAUSES.iter().filter_map(|cause| impact.rows.get(cause)).sum();
            let kinds = match cost.kinds[..] {
                [CodeKind::Diagnosis] => "diagnoses",
                [CodeKind::Procedure] => "procedures",
                _ => "both",
            };
            let mapped = Cell::percent(1.0 - unmapped as f64 / rows as f64, 1);
            let counts = [impact.admissions, impact.kept, impact.complete].map(Cell::from);
            [kinds.into(), cost.policy.into()].into_iter().chain(counts).chain([mapped, impact.stand_in_rows.into()])
        });
        Table::new("", header)
            .with_rows(rows)
            .with_note("Complete: kept, with every code mapped or marked by the table as having no map.")
    }
}

fn culprit_chart(cost: &TableCost) -> Chart {
    let top = || cost.impact.culprits.iter().take(CULPRITS_SHOWN);
    Chart::bars(format!("Unresolved codes, {}", cost.table), top().map(|culprit| culprit.code.dotted()))
        .with_series("", top().map(|culprit| share(culprit.admissions, &cost.impact)))
        .with_y_label("share of admissions")
        .with_percentages()
}

fn share(count: usize, impact: &Impact) -> f64 {
    count as f64 / impact.admissions as f64
}
