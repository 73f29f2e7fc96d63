//! What to do with a code that has several translations.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use noteshift_core::{Code, Grouping, IcdVersion, Resolution};

use crate::entry::{distinct, grouped};

/// What a [`GemMapper`](crate::GemMapper) does with a code that has several options.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// Drop the admission, and also for a code that has no map or is not listed. This is Grundmann et al.'s rule.
    DropAdmission,
    /// Leave the code out. No label is wrong, but common diagnoses go missing.
    DropCode,
    /// Take the codes of every option. No label is missing, but some are wrong.
    KeepAll,
    /// Take the option that is most frequent among codes recorded in the target version.
    MostFrequent(Frequencies),
}

impl Policy {
    /// The [name](Self::name) of the policy to take unless there is a reason for another: it keeps every admission.
    pub const RECOMMENDED: &str = "most-frequent";

    /// The name that flags and results use.
    pub fn name(&self) -> &'static str {
        match self {
            Self::DropAdmission => "drop-admission",
            Self::DropCode => "drop-code",
            Self::KeepAll => "keep-all",
            Self::MostFrequent(_) => Self::RECOMMENDED,
        }
    }

    /// The grouped targets for a code with these ungrouped options.
    pub(crate) fn resolve(&self, options: &[Vec<Code>], grouping: Grouping) -> (Resolution, Vec<Code>) {
        let mut choices = distinct(options, grouping);
        match (choices.len(), self) {
            (0, _) => (Resolution::NoMap, Vec::new()),
            (1, _) => (Resolution::Unique, choices.remove(0)),
            (_, Self::DropAdmission | Self::DropCode) => (Resolution::Ambiguous, Vec::new()),
            (_, Self::KeepAll) => (Resolution::AllOptions, grouped(&choices.concat(), grouping)),
            (_, Self::MostFrequent(frequencies)) => match frequencies.choose(options, grouping) {
                Some(choice) => (Resolution::MostFrequent, choice),
                None => (Resolution::Lowest, choices.remove(0)),
            },
        }
    }
}

/// How often each code was recorded. Collect it from the whole codes of the training admissions alone, so that a test
/// set has no say in its own labels.
///
/// An option counts as often as its rarest code, and options that fall in one group add up. A tie goes to the option
/// whose 3-digit groups are more frequent, then to the lowest.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Frequencies {
    codes: HashMap<Code, usize>,
    groups: HashMap<Code, usize>,
}

impl Frequencies {
    pub(crate) fn has_version(&self, version: IcdVersion) -> bool {
        self.codes.keys().any(|code| code.version() == version)
    }

    /// `None` if nothing like any option was ever recorded.
    fn choose(&self, options: &[Vec<Code>], grouping: Grouping) -> Option<Vec<Code>> {
        let rarest = |counts: &HashMap<Code, usize>, codes: &[Code]| {
            codes.iter().map(|code| counts.get(code).copied().unwrap_or(0)).min().unwrap_or(0)
        };
        let mut scores: BTreeMap<Vec<Code>, (usize, usize)> = BTreeMap::new();
        for option in options {
            let score = scores.entry(grouped(option, grouping)).or_default();
            *score =
                (score.0 + rarest(&self.codes, option), rarest(&self.groups, &grouped(option, Grouping::ThreeDigits)));
        }
        // Of equal scores `max_by_key` returns the last, so the lowest comes last.
        let (choice, score) = scores.into_iter().rev().max_by_key(|&(_, score)| score)?;
        (score != (0, 0)).then_some(choice)
    }
}

impl FromIterator<Code> for Frequencies {
    fn from_iter<I: IntoIterator<Item = Code>>(codes: I) -> Self {
        let mut frequencies = Self::default();
        for code in codes {
            *frequencies.codes.entry(code).or_default() += 1;
        }
        for (code, count) in &frequencies.codes {
            *frequencies.groups.entry(code.grouped(Grouping::ThreeDigits)).or_default() += count;
        }
        frequencies
    }
}

impl fmt::Debug for Frequencies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frequencies").field("codes", &self.codes.len()).finish()
    }
}
