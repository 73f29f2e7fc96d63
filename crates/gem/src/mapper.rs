//! Mapping admissions with the tables.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use noteshift_core::{
    Code, CodeKind, CodeMapper, CodeStanding, Error, Grouping, IcdVersion, MappedCode, MappedCodes, Resolution, Result,
};

use crate::{Gem, Policy};

/// A [`CodeMapper`] that looks codes up in the GEMs.
///
/// Grundmann et al.'s mapping is [`Policy::DropAdmission`] with [`Grouping::ThreeDigits`], to ICD-9. No other policy
/// drops an admission.
#[derive(Clone)]
pub struct GemMapper {
    tables: BTreeMap<CodeKind, Gem>,
    target: IcdVersion,
    policy: Policy,
    grouping: Grouping,
    stand_ins: bool,
    /// The codes mapped so far. Common ones recur in millions of rows, and some have thousands of options.
    seen: Arc<Mutex<HashMap<Code, MappedCode>>>,
}

impl GemMapper {
    /// A mapper to whole codes of the `target` version, by those of the `tables` that lead there.
    ///
    /// One table is enough if the other kind of code never needs mapping.
    pub fn new(tables: impl IntoIterator<Item = Gem>, target: IcdVersion, policy: Policy) -> Result<Self> {
        let mut by_kind = BTreeMap::new();
        for table in tables.into_iter().filter(|table| table.table_id().target() == target) {
            if let Some(twin) = by_kind.insert(table.table_id().kind(), table) {
                return Err(Error::setting("tables", format!("holds the table {} twice", twin.table_id())));
            }
        }
        if by_kind.is_empty() {
            return Err(Error::setting("tables", format!("holds no GEM table that maps to {target}")));
        }
        if matches!(&policy, Policy::MostFrequent(frequencies) if !frequencies.has_version(target)) {
            return Err(Error::setting("policy", format!("has no {target} codes to count frequencies in")));
        }
        let stand_ins = policy != Policy::DropAdmission;
        Ok(Self { tables: by_kind, target, policy, grouping: Grouping::Full, stand_ins, seen: Arc::default() })
    }

    /// Groups the targets, which merges options and so leaves fewer codes ambiguous.
    #[must_use]
    pub fn with_grouping(self, grouping: Grouping) -> Self {
        Self { grouping, seen: Arc::default(), ..self }
    }

    /// Whether a code that is not listed takes the options of [`Gem::stand_in`]. By default it does, except under
    /// [`Policy::DropAdmission`].
    #[must_use]
    pub fn with_stand_ins(self, stand_ins: bool) -> Self {
        Self { stand_ins, seen: Arc::default(), ..self }
    }

    fn map_code(&self, code: Code) -> Result<MappedCode> {
        if code.version() == self.target {
            return Ok(MappedCode::new(code, Resolution::Unchanged, vec![code.grouped(self.grouping)]));
        }
        let table = self.tables.get(&code.kind()).ok_or_else(|| {
            Error::setting("tables", format!("holds no GEM table for {} {} codes", code.version(), code.kind()))
        })?;
        let resolve = |options: Vec<Vec<Code>>| {
            let (resolution, targets) = self.policy.resolve(&options, self.grouping);
            MappedCode::new(code, resolution, targets)
        };
        if let Some(entry) = table.entry(code) {
            return Ok(resolve(entry.options(Grouping::Full)));
        }
        let unknown = MappedCode::new(code, Resolution::Unknown, Vec::new());
        Ok(match table.stand_in(code) {
            Some(stand_in) if self.stand_ins => {
                resolve(stand_in.options(Grouping::Full)).with_standing(stand_in.standing(), Some(stand_in.via()))
            }
            Some(stand_in) => unknown.with_standing(stand_in.standing(), None),
            None => unknown.with_standing(CodeStanding::Absent, None),
        })
    }
}

impl fmt::Debug for GemMapper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GemMapper")
            .field("tables", &self.tables.values())
            .field("policy", &self.policy)
            .field("grouping", &self.grouping)
            .field("stand_ins", &self.stand_ins)
            .finish_non_exhaustive()
    }
}

impl CodeMapper for GemMapper {
    fn name(&self) -> &str {
        self.policy.name()
    }

    fn map(&self, codes: &[Code]) -> Result<MappedCodes> {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let record = |&code: &Code| match seen.entry(code) {
            Entry::Occupied(known) => Ok(known.get().clone()),
            Entry::Vacant(place) => Ok(place.insert(self.map_code(code)?).clone()),
        };
        let records = codes.iter().map(record).collect::<Result<Vec<_>>>()?;
        let drops = self.policy == Policy::DropAdmission && records.iter().any(|record| record.targets().is_empty());
        Ok(if drops { MappedCodes::dropped(records) } else { MappedCodes::kept(records) })
    }
}
