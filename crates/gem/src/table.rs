//! One table, and looking codes up in it.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::successors;
use std::path::Path;
use std::sync::Arc;

use noteshift_core::{Code, CodeStanding, Grouping};

use crate::entry::distinct;
use crate::{Entry, Error, MappingType, TableId, parse};

/// One of the four General Equivalence Mappings, of any year. Clones share their rows.
#[derive(Clone, PartialEq, Eq)]
pub struct Gem {
    table_id: TableId,
    entries: Arc<BTreeMap<Code, Entry>>,
}

impl Gem {
    /// Reads the text of a table, in CMS's or NBER's form.
    pub fn parse(text: &str, table_id: TableId) -> Result<Self, Error> {
        Self::from_text(text, table_id, None)
    }

    pub(crate) fn from_text(text: &str, table_id: TableId, path: Option<&Path>) -> Result<Self, Error> {
        let entries = parse::entries(text, table_id).map_err(|(line, fault)| Error::format(path, line, fault))?;
        Ok(Self { table_id, entries: Arc::new(entries) })
    }

    /// Which table it is.
    pub fn table_id(&self) -> TableId {
        self.table_id
    }

    /// The source codes in order, each with its rows.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Code, &Entry)> {
        self.entries.iter().map(|(&code, entry)| (code, entry))
    }

    /// The rows of a code, if the table lists it.
    pub fn entry(&self, code: Code) -> Option<&Entry> {
        self.entries.get(&code)
    }

    /// How many source codes have each of the eight types.
    pub fn type_counts(&self, grouping: Grouping) -> BTreeMap<MappingType, usize> {
        let mut counts = BTreeMap::from(MappingType::ALL.map(|mapping_type| (mapping_type, 0)));
        for entry in self.entries.values() {
            *counts.entry(entry.mapping_type(grouping)).or_default() += 1;
        }
        counts
    }

    /// The listed codes that stand in for one that is not listed: a category, a retired code or a newer one.
    ///
    /// 1. A code whose subdivisions are listed takes them all. `I27.2` was split into `I27.20` to `I27.29` in 2017.
    /// 2. Otherwise characters come off its end until it is a listed code or begins some, but never past its category.
    ///    Of those, the codes that agree with it in the most places stand in, so `S03.0XXA` stays an initial encounter.
    ///
    /// There is none for a listed code, or for one whose whole category is missing, such as `U07.1`.
    pub fn stand_in(&self, code: Code) -> Option<StandIn<'_>> {
        // Anything shorter than a category would stand for a whole chapter.
        let category_length = if self.table_id == TableId::ProceduresTo10 { 2 } else { 3 };
        if self.entries.contains_key(&code) || !self.table_id.covers(code) || code.as_str().len() < category_length {
            return None;
        }
        let via = successors(Some(code), |code| code.parent()).find(|&stem| self.under(stem).next().is_some())?;
        let agreement = |other: Code| code.as_str().bytes().zip(other.as_str().bytes()).filter(|(x, y)| x == y).count();
        let best = self.under(via).map(|(other, _)| agreement(other)).max()?;
        let relatives = self.under(via).filter(|&(other, _)| agreement(other) == best).collect();
        let standing = if via == code { CodeStanding::Category } else { CodeStanding::Unlisted };
        Some(StandIn { standing, via, relatives })
    }

    /// The listed codes that begin with `stem`.
    fn under(&self, stem: Code) -> impl Iterator<Item = (Code, &Entry)> {
        let entries = self.entries.range(stem..).map(|(&code, entry)| (code, entry));
        entries.take_while(move |(code, _)| code.as_str().starts_with(stem.as_str()))
    }
}

impl fmt::Debug for Gem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gem").field("table_id", &self.table_id).field("sources", &self.entries.len()).finish()
    }
}

/// The listed codes that stand in for an unlisted one, from [`Gem::stand_in`].
#[derive(Clone, Debug)]
pub struct StandIn<'a> {
    standing: CodeStanding,
    via: Code,
    relatives: Vec<(Code, &'a Entry)>,
}

impl StandIn<'_> {
    /// [`CodeStanding::Category`] or [`CodeStanding::Unlisted`].
    pub fn standing(&self) -> CodeStanding {
        self.standing
    }

    /// The beginning that the codes share with it.
    pub fn via(&self) -> Code {
        self.via
    }

    /// The codes that stand in.
    pub fn codes(&self) -> impl ExactSizeIterator<Item = Code> {
        self.relatives.iter().map(|&(code, _)| code)
    }

    /// The distinct options of all of them together.
    pub fn options(&self, grouping: Grouping) -> Vec<Vec<Code>> {
        distinct(self.relatives.iter().flat_map(|(_, entry)| entry.options(grouping)), grouping)
    }
}
