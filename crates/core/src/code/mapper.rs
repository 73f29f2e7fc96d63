//! The stage that maps an admission's codes to another ICD version.

use std::fmt;

use serde::Serialize;

use crate::{Code, Result};

/// Maps an admission's codes to one ICD version.
///
/// ```
/// use noteshift_core::{Code, CodeMapper, IcdVersion, MappedCode, MappedCodes, Resolution, Result};
///
/// /// Keeps the codes that are already ICD-9, and gives up on the rest.
/// struct OnlyIcd9;
///
/// impl CodeMapper for OnlyIcd9 {
///     fn name(&self) -> &str {
///         "only ICD-9"
///     }
///
///     fn map(&self, codes: &[Code]) -> Result<MappedCodes> {
///         let map = |&code: &Code| match code.version() {
///             IcdVersion::Icd9 => MappedCode::new(code, Resolution::Unchanged, vec![code]),
///             _ => MappedCode::new(code, Resolution::Unknown, Vec::new()),
///         };
///         Ok(MappedCodes::kept(codes.iter().map(map).collect()))
///     }
/// }
///
/// let codes = [Code::diagnosis(IcdVersion::Icd9, "311")?, Code::diagnosis(IcdVersion::Icd10, "F32.9")?];
/// assert_eq!(OnlyIcd9.map(&codes)?.targets(), Some(vec![codes[0]]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait CodeMapper: Send + Sync {
    /// The name that results record.
    fn name(&self) -> &str;

    /// Maps the codes of one admission, with a record for each in the order given. They may be of any kind and
    /// version: those already in the target version are [`Resolution::Unchanged`].
    fn map(&self, codes: &[Code]) -> Result<MappedCodes>;
}

/// What became of a code. It is shown and serialised in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resolution {
    /// It was in the target version already, and has only been grouped.
    Unchanged,
    /// It has exactly one translation.
    Unique,
    /// It has several translations, and the most frequent was taken.
    MostFrequent,
    /// It has several translations, none of which was ever seen, and the lowest was taken.
    Lowest,
    /// It has several translations, and all were taken.
    AllOptions,
    /// It has several translations, and none was taken.
    Ambiguous,
    /// The table says that it has no translation.
    NoMap,
    /// The table says nothing of it.
    Unknown,
}

impl fmt::Display for Resolution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Where a code stands in the mapping table. It is shown and serialised in snake case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CodeStanding {
    /// The table lists it, or it needed no table.
    #[default]
    Listed,
    /// The table lists only its subdivisions: it is a category such as `I42`, or was retired by being split.
    Category,
    /// The table lists only other codes of its category: it is newer than the table, or retired.
    Unlisted,
    /// The table has nothing in its category.
    Absent,
}

impl fmt::Display for CodeStanding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The record of how one code was mapped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MappedCode {
    source: Code,
    resolution: Resolution,
    targets: Vec<Code>,
    standing: CodeStanding,
    via: Option<Code>,
}

impl MappedCode {
    /// A listed code that became `targets`, which are empty if it was not mapped.
    pub fn new(source: Code, resolution: Resolution, targets: Vec<Code>) -> Self {
        Self { source, resolution, targets, standing: CodeStanding::Listed, via: None }
    }

    /// Records that the table does not list the code, and the code or category that stood in for it, if any.
    pub fn with_standing(mut self, standing: CodeStanding, via: Option<Code>) -> Self {
        (self.standing, self.via) = (standing, via);
        self
    }

    /// The code as it was given.
    pub fn source(&self) -> Code {
        self.source
    }

    /// What became of it.
    pub fn resolution(&self) -> Resolution {
        self.resolution
    }

    /// The codes that together translate it. Empty if it was not mapped.
    pub fn targets(&self) -> &[Code] {
        &self.targets
    }

    /// Where it stands in the table.
    pub fn standing(&self) -> CodeStanding {
        self.standing
    }

    /// The code or category whose translations were used in place of its own.
    pub fn via(&self) -> Option<Code> {
        self.via
    }
}

/// An admission's codes after mapping.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MappedCodes {
    dropped: bool,
    records: Vec<MappedCode>,
}

impl MappedCodes {
    /// An admission that stays in the data set.
    pub fn kept(records: Vec<MappedCode>) -> Self {
        Self { dropped: false, records }
    }

    /// An admission that is to be left out. The records say why.
    pub fn dropped(records: Vec<MappedCode>) -> Self {
        Self { dropped: true, records }
    }

    /// Whether the admission is to be left out.
    pub fn is_dropped(&self) -> bool {
        self.dropped
    }

    /// How each code was mapped, in the order given.
    pub fn records(&self) -> &[MappedCode] {
        &self.records
    }

    /// The admission's new codes, sorted and each once, or `None` if it is dropped.
    pub fn targets(&self) -> Option<Vec<Code>> {
        let mut targets: Vec<Code> = self.records.iter().flat_map(MappedCode::targets).copied().collect();
        targets.sort_unstable();
        targets.dedup();
        (!self.dropped).then_some(targets)
    }
}
