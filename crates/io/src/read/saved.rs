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
}

impl Serialize for Reader {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { columns: Columns { text, id, group, attributes }, encoding, max_bytes } = self.clone();
        let no_group = matches!(group, Group::Off);
        let group = if let Group::Named(column) = group { Some(column) } else { None };
        let encoding = Some(encoding.name().to_owned());
        Saved { version: VERSION, text, id, group, no_group, attributes, encoding, max_bytes }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Reader {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { version, text, id, group, no_group, attributes, encoding, max_bytes } =
            Saved::deserialize(deserializer)?;
        if version != VERSION {
            let problem = format!("the input settings have version {version}, and this noteshift reads {VERSION}");
            return Err(D::Error::custom(problem));
        }
        let group = if no_group { Group::Off } else { group.map_or_else(Group::default, Group::Named) };
        let reader = Self { columns: Columns { text, id, group, attributes }, max_bytes, ..Self::default() };
        encoding.iter().try_fold(reader, Self::with_encoding).map_err(D::Error::custom)
    }
}
