//! What the GEMs cost on a database.

use std::collections::BTreeMap;

use noteshift_core::{Code, CodeKind, Error, Grouping, IcdVersion, Progress, Result};
use noteshift_gem::{Frequencies, Gem, GemMapper, Impact, Policy, TableId};
use noteshift_mimic::Database;
use serde::Serialize;

use super::{TableStats, all_codes};

pub(super) const GROUPINGS: [Grouping; 3] = [Grouping::Full, Grouping::FourDigits, Grouping::ThreeDigits];

/// Grundmann et al.'s analysis of the GEMs on one database, and what each policy keeps of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CodingStudy {
    /// The database's folder.
    pub source: String,
    /// Whether that is a synthetic hospital.
    pub synthetic: bool,
    /// The grouping at which the policies are compared, and the codes responsible are shown.
    pub grouping: Grouping,
    /// The mapping types of each table at each grouping.
    pub types: Vec<TableStats>,
    /// What the paper's rule costs, for each table that the database needs and each grouping.
    pub costs: Vec<TableCost>,
    /// What each policy keeps when mapping to ICD-9.
    pub policies: Vec<PolicyCost>,
    /// The options, at `grouping`, of each code that the paper's rule cannot resolve.
    #[serde(skip)]
    pub(super) options: BTreeMap<Code, Vec<Vec<Code>>>,
}

/// What the paper's rule costs with one table at one grouping.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TableCost {
    /// The table.
    pub table: TableId,
    /// How the targets were grouped.
    pub grouping: Grouping,
    /// Counted over the codes that the table maps from.
    pub impact: Impact,
}

/// What one policy keeps when mapping to ICD-9.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PolicyCost {
    /// The policy's name.
    pub policy: &'static str,
    /// The kinds of code that were mapped together.
    pub kinds: Vec<CodeKind>,
    /// Counted over the ICD-10 codes of those kinds.
    pub impact: Impact,
}

impl CodingStudy {
    /// Studies a database with any of the four tables. Without ICD-9 `frequencies`, the policy that chooses by them is
    /// left out.
    pub fn run(
        gems: &[Gem],
        database: &Database,
        frequencies: Option<Frequencies>,
        grouping: Grouping,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let needed: Vec<&Gem> =
            gems.iter().filter(|gem| codes_for(&[gem], database).any(|codes| !codes.is_empty())).collect();
        if needed.is_empty() {
            let problem = format!("holds no GEM table for the codes in {}", database.folder().display());
            return Err(Error::setting("tables", problem));
        }
        let mut study = Self {
            source: database.folder().display().to_string(),
            synthetic: database.is_synthetic(),
            grouping,
            types: gems.iter().flat_map(|gem| GROUPINGS.map(|grouping| TableStats::new(gem, grouping))).collect(),
            costs: Vec::new(),
            policies: Vec::new(),
            options: BTreeMap::new(),
        };
        progress.start("Mapping codes", needed.len() as u64 + 1);
        let counted = needed
            .iter()
            .try_for_each(|gem| study.add_costs(gem, database).inspect(|()| progress.advance(1)))
            .and_then(|()| study.add_policies(&needed, database, frequencies));
        progress.finish();
        counted.map(|()| study)
    }

    /// The study as indented JSON, with `"schema": 1` first.
    pub fn json(&self) -> String {
        noteshift_report::versioned_json(1, self)
    }

    fn add_costs(&mut self, gem: &Gem, database: &Database) -> Result<()> {
        for grouping in GROUPINGS {
            let impact = measure(&[gem], database, Policy::DropAdmission, grouping)?;
            if grouping == self.grouping {
                let options = |code| Some((code, gem.entry(code)?.options(grouping)));
                self.options.extend(impact.culprits.iter().filter_map(|culprit| options(culprit.code)));
            }
            self.costs.push(TableCost { table: gem.table_id(), grouping, impact });
        }
        Ok(())
    }

    /// Each table that leads to ICD-9 alone, then both together.
    fn add_policies(&mut self, gems: &[&Gem], database: &Database, frequencies: Option<Frequencies>) -> Result<()> {
        let gems: Vec<&Gem> = gems.iter().copied().filter(|gem| gem.table_id().target() == IcdVersion::Icd9).collect();
        let mut policies = vec![Policy::DropAdmission, Policy::DropCode, Policy::KeepAll];
        policies.extend(frequencies.map(Policy::MostFrequent));
        for gems in gems.chunks(1).chain((gems.len() > 1).then_some(gems.as_slice())) {
            for policy in &policies {
                let kinds = gems.iter().map(|gem| gem.table_id().kind()).collect();
                let impact = measure(gems, database, policy.clone(), self.grouping)?;
                self.policies.push(PolicyCost { policy: policy.name(), kinds, impact });
            }
        }
        Ok(())
    }
}

fn measure(gems: &[&Gem], database: &Database, policy: Policy, grouping: Grouping) -> Result<Impact> {
    let mapper = GemMapper::new(gems.iter().copied().cloned(), gems[0].table_id().target(), policy)?;
    Impact::measure(&mapper.with_grouping(grouping), codes_for(gems, database))
}

/// For each admission, the codes that the tables map from.
fn codes_for(gems: &[&Gem], database: &Database) -> impl Iterator<Item = Vec<Code>> {
    let is_covered = move |code: &Code| gems.iter().any(|gem| gem.table_id().covers(*code));
    database.admissions().iter().map(move |admission| all_codes(admission).filter(is_covered).collect())
}
