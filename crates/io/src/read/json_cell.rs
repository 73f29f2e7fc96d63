//! A JSON value as the text of a cell.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

const EXACT_FLOATS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
const NESTED: &str = "a list or object where a single value is needed";

pub(super) enum Cell {
    Single(String),
    List(Vec<String>),
    /// What the value is instead. It is passed over unbuilt, so it takes no memory.
    Unfit(&'static str),
}

impl Cell {
    pub(super) fn text(&self, takes_lists: bool) -> Result<String, &'static str> {
        match self {
            Self::Single(text) => Ok(text.clone()),
            Self::List(items) if takes_lists => Ok(list(items.iter().map(String::as_str))),
            Self::List(_) => Err(NESTED),
            Self::Unfit(found) => Err(found),
        }
    }
}

/// How a list from any format is written in a cell: as a JSON array of strings, without nulls.
pub(super) fn list<'a>(items: impl Iterator<Item = &'a str>) -> String {
    serde_json::Value::from_iter(items.filter(|item| !item.is_empty())).to_string()
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        AnyValue { is_item: false }.deserialize(value)
    }
}

struct AnyValue {
    is_item: bool,
}

impl<'de> DeserializeSeed<'de> for AnyValue {
    type Value = Cell;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Cell, D::Error> {
        value.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Cell;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Cell, E> {
        Ok(Cell::Single(String::new()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Cell, E> {
        Ok(Cell::Single(text.to_owned()))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Cell, E> {
        Ok(Cell::Single(flag.to_string()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Cell, E> {
        Ok(Cell::Single(number.to_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Cell, E> {
        Ok(Cell::Single(number.to_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Cell, E> {
        let exact = (number.abs() < EXACT_FLOATS).then(|| Cell::Single(number.to_string()));
        Ok(exact.unwrap_or(Cell::Unfit("a number that is too large to keep exactly unless it is quoted")))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Cell, A::Error> {
        let mut items = Vec::new();
        while !self.is_item && (items.len() as u64) < super::limits::FIELDS {
            match list.next_element_seed(Self { is_item: true })? {
                None => return Ok(Cell::List(items)),
                Some(Cell::Single(item)) => items.push(item),
                Some(_) => break,
            }
        }
        IgnoredAny.visit_seq(list).map(|_| Cell::Unfit("a list that is nested or too long"))
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Cell, A::Error> {
        IgnoredAny.visit_map(object).map(|_| Cell::Unfit(NESTED))
    }
}
