//! JSON objects as the rows of a table.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use super::columns::{Group, alike, find};
use super::json_cell::Cell;
use super::notes::Notes;
use super::objects::{Framing, Objects};
use super::{Source, fhir};
use crate::Error;

/// How many of the keys that nobody asked for are remembered, to list when a column is missing.
const OTHER_KEYS: usize = 1000;

pub(super) fn read(source: Source<'_>, framing: Framing, notes: &mut Notes<'_>) -> Result<(), Error> {
    let path = source.path;
    let open = || Objects::open(source, framing);
    // A resource's own `text` is an object. One that was flattened into a table is read as a table.
    let telling = ["resourceType", source.reader.columns.text()];
    let Some((keys, values)) = open()?.next(|json| parse(json, &telling, &mut BTreeSet::new()))? else { return Ok(()) };
    let has =
        |column| keys.iter().zip(&values).any(|(key, cell)| alike(key, column) && matches!(cell, Cell::Single(_)));
    if telling.map(has) == [true, false] {
        return fhir::read(path, open()?, notes);
    }

    let names = survey(source, open()?)?;
    let mut table = notes.table(path, &names)?;
    let used = table.used();
    let wanted: Vec<_> = used.iter().map(|&column| names[column].as_str()).collect();
    let (mut objects, mut row) = (open()?, vec![String::new(); names.len()]);
    let mut other_keys = BTreeSet::new();
    while let Some((keys, values)) = objects.next(|json| parse(json, &wanted, &mut other_keys))? {
        let place = objects.place();
        for &column in &used {
            let refuse =
                |found| Error::Value { path: path.into(), column: names[column].clone(), place: Some(place), found };
            let cell = find(path, &names[column], &keys)?.map(|index| &values[index]);
            row[column] =
                cell.map_or(Ok(String::new()), |cell| cell.text(table.layout().takes_lists(column))).map_err(refuse)?;
        }
        table.push(place.line, |column| &row[column])?;
    }
    Ok(())
}

/// The names of the columns. Any object may leave out a key, so this looks until it has seen all that are wanted.
fn survey(source: Source<'_>, mut objects: Objects<'_>) -> Result<Vec<String>, Error> {
    let columns = &source.reader.columns;
    let named: Vec<_> = columns.wanted().collect::<BTreeSet<_>>().into_iter().collect();
    let (mut present, mut other_keys) = (BTreeSet::new(), BTreeSet::new());
    let seeks_patients = matches!(columns.group, Group::Patient { .. });
    while (present.len() < named.len() || (seeks_patients && columns.patient(&other_keys).is_none()))
        && let Some((keys, _)) = objects.next(|json| parse(json, &named, &mut other_keys))?
    {
        present.extend(named.iter().copied().filter(|column| keys.iter().any(|key| alike(key, column))));
    }
    Ok(present.into_iter().map(str::to_owned).chain(other_keys).collect())
}

fn parse(
    json: &str,
    wanted: &[&str],
    other_keys: &mut BTreeSet<String>,
) -> serde_json::Result<(Vec<String>, Vec<Cell>)> {
    let mut parser = serde_json::Deserializer::from_str(json);
    let entries = parser.deserialize_map(Object { wanted, other_keys })?;
    parser.end().map(|()| entries)
}

/// Reads the wanted keys of one object and their values. A map would hide a key that is there twice.
struct Object<'a> {
    wanted: &'a [&'a str],
    other_keys: &'a mut BTreeSet<String>,
}

impl<'de> Visitor<'de> for Object<'_> {
    type Value = (Vec<String>, Vec<Cell>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        while let Some(key) = map.next_key::<String>()? {
            if self.wanted.iter().any(|column| alike(&key, column)) {
                keys.push(key);
                values.push(map.next_value()?);
            } else {
                map.next_value::<IgnoredAny>()?;
                if self.other_keys.len() < OTHER_KEYS {
                    self.other_keys.insert(key);
                }
            }
        }
        Ok((keys, values))
    }
}
