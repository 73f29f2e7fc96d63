//! JSON Lines.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::error::Category;

use super::columns::{Group, alike, find};
use super::json_cell::Cell;
use super::lines::Lines;
use super::notes::{Notes, Sink};
use super::{Source, limits};
use crate::{Error, Limit, Place};

/// How many of the keys that nobody asked for are remembered, to list when a column is missing.
const OTHER_KEYS: usize = 1000;

pub(super) fn read(source: Source<'_>, sink: Sink<'_>) -> Result<(), Error> {
    let columns = &source.reader.columns;
    let named: Vec<_> = columns.wanted().collect::<BTreeSet<_>>().into_iter().collect();
    // Any line may leave out a key, so a first pass looks until it has seen them all.
    let mut survey = Rows::open(source, &named)?;
    let mut present = BTreeSet::new();
    let seeks_patients = matches!(columns.group, Group::Patient { .. });
    while (present.len() < named.len() || (seeks_patients && columns.patient(&survey.other_keys).is_none()))
        && let Some(row) = survey.next()?
    {
        present.extend((0..named.len()).filter(|&cell| row[cell].is_some()));
    }
    if survey.count == 0 {
        return Ok(());
    }

    let mut others: Vec<_> = survey.other_keys.iter().map(String::as_str).collect();
    let patient = columns.patient(&others).map(|key| others.remove(key));
    let wanted: Vec<_> = present.iter().map(|&cell| named[cell]).chain(patient).collect();
    let names = [&wanted[..], &others].concat();
    let mut notes = Notes::new(source, &names, sink)?;
    let mut rows = Rows::open(source, &wanted)?;
    while let Some(row) = rows.next()? {
        notes.push(Some(rows.lines.number()), |column| row[column].as_deref().unwrap_or_default())?;
    }
    Ok(())
}

struct Rows<'a> {
    source: Source<'a>,
    wanted: &'a [&'a str],
    lines: Lines<'a>,
    count: u64,
    other_keys: BTreeSet<String>,
}

impl<'a> Rows<'a> {
    fn open(source: Source<'a>, wanted: &'a [&'a str]) -> Result<Self, Error> {
        Ok(Self { source, wanted, lines: Lines::open(source)?, count: 0, other_keys: BTreeSet::new() })
    }

    /// The next object's value for each wanted key that it has.
    fn next(&mut self) -> Result<Option<Vec<Option<String>>>, Error> {
        let path = self.source.path;
        loop {
            let line = self.lines.number() + 1;
            let Some(json) = self.lines.next()? else { return Ok(None) };
            // Files that were joined end to end may each bring a byte-order mark.
            let json = json.trim_start_matches('\u{feff}').trim_end();
            if json.is_empty() {
                continue;
            }
            self.count += 1;
            if self.count > limits::NOTES {
                return Err(Error::too_large(path, None, Limit::Notes(limits::NOTES)));
            }
            let (keys, values) = parse(json, Object { wanted: self.wanted, other_keys: &mut self.other_keys })
                .map_err(|error| Error::Json { path: path.into(), line, problem: problem(json, &error) })?;
            let place = Some(Place { record: Some(self.count), line: Some(line) });
            let cell = |&column: &&str| {
                let refuse = |found| Error::Value { path: path.into(), column: column.to_owned(), place, found };
                find(path, column, &keys)?.map(|index| values[index].0.clone().map_err(refuse)).transpose()
            };
            return self.wanted.iter().map(cell).collect::<Result<_, _>>().map(Some);
        }
    }
}

fn parse(json: &str, object: Object<'_>) -> serde_json::Result<(Vec<String>, Vec<Cell>)> {
    let mut parser = serde_json::Deserializer::from_str(json);
    let entries = parser.deserialize_map(object)?;
    parser.end().map(|()| entries)
}

fn problem(json: &str, error: &serde_json::Error) -> String {
    let rest = json.get(error.column().saturating_sub(1)..).unwrap_or_default();
    match error.classify() {
        // serde's message for this kind quotes the value. Those for syntax are fixed phrases.
        Category::Data | Category::Io => "it is another kind of value, such as a list or a string".to_owned(),
        Category::Eof => "it ends too soon, so the file is cut off or an object spans several lines".to_owned(),
        // Python's `json` module writes these.
        Category::Syntax if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
            "it has a bare NaN or Infinity, which JSON does not allow; write null instead".to_owned()
        }
        Category::Syntax => error.to_string().replace(" at line 1 column ", " at byte "),
    }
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
