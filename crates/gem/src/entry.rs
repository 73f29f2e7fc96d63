//! What a table says of one source code.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use noteshift_core::{Code, Grouping};
use serde::Serialize;

/// The shape of a source code's rows. It is shown and serialised in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MappingType {
    /// The no-map flag, or a placeholder target.
    NoMap,
    /// One single target, not approximate.
    Identical,
    /// One single target, approximate.
    Approximate,
    /// One scenario, with one code in each choice list.
    Combination,
    /// Several single targets.
    ApproximateAlternatives,
    /// One scenario, with a choice in some list.
    CombinationAlternatives,
    /// Several scenarios.
    MultipleScenarios,
    /// Single targets and scenarios.
    Mixed,
}

impl MappingType {
    /// All eight.
    pub const ALL: [Self; 8] = [
        Self::NoMap,
        Self::Identical,
        Self::Approximate,
        Self::Combination,
        Self::ApproximateAlternatives,
        Self::CombinationAlternatives,
        Self::MultipleScenarios,
        Self::Mixed,
    ];

    /// Whether the rows leave a choice.
    pub fn is_ambiguous(self) -> bool {
        !matches!(self, Self::NoMap | Self::Identical | Self::Approximate | Self::Combination)
    }
}

impl fmt::Display for MappingType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One line of a table, less its source code.
#[derive(Clone, Copy)]
pub(crate) enum Row {
    NoMap,
    Single { target: Code, approximate: bool },
    Part { target: Code, scenario: u8, list: u8 },
}

/// The rows of one source code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    singles: Vec<Code>,
    approximate: bool,
    /// The choice lists of each scenario.
    scenarios: BTreeMap<u8, BTreeMap<u8, Vec<Code>>>,
}

impl Entry {
    /// Adds a row. A row that is already there changes nothing.
    pub(crate) fn add(&mut self, row: Row) {
        let (targets, target) = match row {
            Row::NoMap => return,
            Row::Single { target, approximate } => {
                self.approximate |= approximate;
                (&mut self.singles, target)
            }
            Row::Part { target, scenario, list } => {
                (self.scenarios.entry(scenario).or_default().entry(list).or_default(), target)
            }
        };
        if let Err(position) = targets.binary_search(&target) {
            targets.insert(position, target);
        }
    }

    /// The most options that the rows can give, without listing them.
    pub(crate) fn option_bound(&self) -> usize {
        let product = |lists: &BTreeMap<u8, Vec<Code>>| lists.values().map(Vec::len).fold(1, usize::saturating_mul);
        self.scenarios.values().map(product).fold(self.singles.len(), usize::saturating_add)
    }

    /// The type of the rows once their targets are grouped. Alternatives that grouping merges into one option count as
    /// approximate, or as a combination if that option has several codes.
    pub fn mapping_type(&self, grouping: Grouping) -> MappingType {
        let written = match (self.singles.len(), self.scenarios.len()) {
            (0, 0) => MappingType::NoMap,
            (1, 0) if self.approximate => MappingType::Approximate,
            (1, 0) => MappingType::Identical,
            (_, 0) => MappingType::ApproximateAlternatives,
            (0, 1) if self.option_bound() == 1 => MappingType::Combination,
            (0, 1) => MappingType::CombinationAlternatives,
            (0, _) => MappingType::MultipleScenarios,
            _ => MappingType::Mixed,
        };
        if grouping == Grouping::Full || !written.is_ambiguous() {
            return written;
        }
        match self.options(grouping).as_slice() {
            [option] if option.len() == 1 => MappingType::Approximate,
            [_] => MappingType::Combination,
            _ => written,
        }
    }

    /// The distinct sets of targets that each translate the code: a single target, or one code from each choice list
    /// of a scenario. Both the options and their codes are sorted. A code with no map has none.
    pub fn options(&self, grouping: Grouping) -> Vec<Vec<Code>> {
        let singles = self.singles.iter().map(|&target| vec![target]);
        let combinations = self.scenarios.values().flat_map(|lists| {
            lists.values().fold(vec![Vec::new()], |partial: Vec<Vec<Code>>, list| {
                partial.iter().flat_map(|start| list.iter().map(move |&next| [start, &[next][..]].concat())).collect()
            })
        });
        distinct(singles.chain(combinations), grouping)
    }
}

/// The groups of an option's codes, sorted and each once.
pub(crate) fn grouped(option: &[Code], grouping: Grouping) -> Vec<Code> {
    let mut groups: Vec<Code> = option.iter().map(|code| code.grouped(grouping)).collect();
    groups.sort_unstable();
    groups.dedup();
    groups
}

/// The options that still differ once grouped.
pub(crate) fn distinct(options: impl IntoIterator<Item = impl AsRef<[Code]>>, grouping: Grouping) -> Vec<Vec<Code>> {
    let options: BTreeSet<_> = options.into_iter().map(|option| grouped(option.as_ref(), grouping)).collect();
    options.into_iter().collect()
}
