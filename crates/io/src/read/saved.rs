//! A reader's settings as data.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Reader;
use super::columns::{Columns, Group};

const VERSION: u64 = 1;

/// A setting that is left out has its default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Saved {
    version: u64,
    text: Option<String>,
    id: Option<String>,
    group: Option<String>,
    no_group: bool,
    attributes: Vec<String>,
    encoding: Option<String>,
    max_bytes: Option<u64>,
    part: Option<String>,
    sheet: Option<String>,
    keep_markup: bool,
    backslash_escapes: Option<bool>,
    base64: bool,
}

impl Serialize for Reader {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { columns, encoding, max_bytes, sheet, keeps_markup, backslash_escapes, base64, scratch: _ } =
            self.clone();
        let Columns { text, id, group, part, attributes } = columns;
        let saved = Saved {
            version: VERSION,
            no_group: matches!(group, Group::Off),
            group: if let Group::Named(column) = group { Some(column) } else { None },
            encoding: Some(encoding.name().to_owned()),
            keep_markup: keeps_markup,
            text,
            id,
            attributes,
            max_bytes,
            part,
            sheet,
            backslash_escapes,
            base64,
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Reader {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        let Saved { version, text, id, group, part, attributes, max_bytes, sheet, backslash_escapes, base64, .. } =
            saved;
        if version != VERSION {
            let problem = format!("the input settings have version {version}, and this noteshift reads {VERSION}");
            return Err(D::Error::custom(problem));
        }
        let group = if saved.no_group { Group::Off } else { group.map_or_else(Group::default, Group::Named) };
        let columns = Columns { text, id, group, part, attributes };
        let reader = Self { columns, max_bytes, sheet, backslash_escapes, base64, ..Self::default() };
        let reader = reader.with_markup_kept(saved.keep_markup);
        saved.encoding.iter().try_fold(reader, Self::with_encoding).map_err(D::Error::custom)
    }
}
