//! Questions about one table.

use std::collections::BTreeMap;

use noteshift_core::{Code, CodeStanding, Grouping};
use noteshift_gem::{Gem, MappingType, TableId};
use noteshift_report::{Cell, Table};
use serde::{Serialize, Serializer};

/// How many of a table's source codes have each mapping type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TableStats {
    /// The table.
    pub table: TableId,
    /// How the targets were grouped.
    pub grouping: Grouping,
    /// The source codes.
    pub sources: usize,
    /// The source codes of each of the eight types.
    pub types: BTreeMap<MappingType, usize>,
    /// The source codes of the four types that leave a choice.
    pub ambiguous: usize,
}

impl TableStats {
    /// Counts the types of `gem` once its targets are grouped.
    pub fn new(gem: &Gem, grouping: Grouping) -> Self {
        let types = gem.type_counts(grouping);
        let ambiguous =
            types.iter().filter(|(mapping_type, _)| mapping_type.is_ambiguous()).map(|(_, count)| count).sum();
        Self { table: gem.table_id(), grouping, sources: gem.entries().len(), types, ambiguous }
    }

    /// The counts, for people.
    pub fn to_table(&self) -> Table {
        let row = |name: String, count: usize| [name.into(), count.into(), Cell::percent(self.share(count), 1)];
        Table::new(format!("{}, to {}", self.table, self.grouping), ["type", "codes", "share"])
            .with_rows(self.types.iter().map(|(mapping_type, &count)| row(mapping_type.to_string(), count)))
            .with_rows([row("all".into(), self.sources), row("with several options".into(), self.ambiguous)])
    }

    /// The counts as indented JSON, with `"schema": 1` first.
    pub fn json(&self) -> String {
        noteshift_report::versioned_json(1, self)
    }

    pub(super) fn share(&self, count: usize) -> f64 {
        count as f64 / self.sources as f64
    }
}

/// What a table says of a code that a person typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Translation {
    /// The code, in upper case and without its dot. Text that is no code stays as typed, with anything odd escaped.
    pub code: String,
    /// Its type, or `None` if the table does not list it. That is serialised as `unknown`.
    #[serde(rename = "type", serialize_with = "type_or_unknown")]
    pub mapping_type: Option<MappingType>,
    /// Each set of targets that translates it. Empty for a code that has no map or is not listed.
    pub options: Vec<Vec<Code>>,
    /// Whether it is listed, and if not, what else of its category is.
    pub standing: CodeStanding,
    /// For a code that is not listed, the listed ones that stand in for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stand_ins: Vec<Code>,
    /// The options of those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stand_in_options: Vec<Vec<Code>>,
    /// Why the text is no code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl Translation {
    /// Looks `text` up as a source code of `gem`.
    pub fn new(gem: &Gem, text: &str, grouping: Grouping) -> Self {
        let code = gem.table_id().source_code(text);
        let (entry, stand_in) =
            (code.ok().and_then(|code| gem.entry(code)), code.ok().and_then(|code| gem.stand_in(code)));
        let standing = if entry.is_some() { CodeStanding::Listed } else { CodeStanding::Absent };
        Self {
            code: code.map_or_else(|_| text.escape_debug().to_string(), |code| code.to_string()),
            mapping_type: entry.map(|entry| entry.mapping_type(grouping)),
            options: entry.map(|entry| entry.options(grouping)).unwrap_or_default(),
            standing: stand_in.as_ref().map_or(standing, |stand_in| stand_in.standing()),
            stand_ins: stand_in.iter().flat_map(|stand_in| stand_in.codes()).collect(),
            stand_in_options: stand_in.map(|stand_in| stand_in.options(grouping)).unwrap_or_default(),
            problem: code.err().map(|problem| problem.to_string()),
        }
    }

    /// Several translations as an indented JSON list.
    pub fn json(translations: &[Self]) -> String {
        noteshift_report::printable_json(&serde_json::json!(translations))
    }

    /// Several translations, for people.
    pub fn to_table(translations: &[Self]) -> Table {
        let row = |found: &Self| {
            let name = found.mapping_type.map_or_else(|| UNKNOWN.to_owned(), |mapping_type| mapping_type.to_string());
            [found.code.as_str().into(), name.into(), found.account().into()]
        };
        Table::new("", ["code", "type", "options"]).with_rows(translations.iter().map(row))
    }

    fn account(&self) -> String {
        let borrowed = spell(&self.stand_in_options, usize::MAX);
        match (&self.problem, self.standing) {
            (Some(problem), _) => problem.clone(),
            (_, CodeStanding::Listed) => spell(&self.options, usize::MAX),
            (_, CodeStanding::Category) => format!("a category, or a retired code; its subdivisions give {borrowed}"),
            (_, CodeStanding::Unlisted) => format!("a newer or retired code; its nearest relatives give {borrowed}"),
            _ => "nothing of its category is in the table".to_owned(),
        }
    }
}

const UNKNOWN: &str = "unknown";

fn type_or_unknown<S: Serializer>(mapping_type: &Option<MappingType>, serializer: S) -> Result<S::Ok, S::Error> {
    match mapping_type {
        Some(mapping_type) => mapping_type.serialize(serializer),
        None => serializer.serialize_str(UNKNOWN),
    }
}

/// `785.52 + 995.92 or 311`, for at `most` that many options.
pub(super) fn spell(options: &[Vec<Code>], most: usize) -> String {
    let dotted = |option: &Vec<Code>| option.iter().map(Code::dotted).collect::<Vec<_>>().join(" + ");
    let mut parts: Vec<String> = options.iter().take(most).map(dotted).collect();
    parts.extend((options.len() > most).then(|| format!("{} more", options.len() - most)));
    if parts.is_empty() { "none".to_owned() } else { parts.join(" or ") }
}
