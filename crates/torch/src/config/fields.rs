//! A JSON file of settings, whose names are known only at run time.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::source::read_json;

pub(super) struct Fields<'a> {
    pub(super) path: &'a Path,
    values: Map<String, Value>,
}

impl<'a> Fields<'a> {
    pub(super) fn read(path: &'a Path) -> Result<Self> {
        Ok(Self { path, values: read_json(path)? })
    }

    /// `None` if the field is absent or null.
    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.values.get(key).filter(|value| !value.is_null());
        value.map(T::deserialize).transpose().map_err(|error| self.problem(format!("`{key}`: {error}")))
    }

    /// A whole number of at least `least`.
    pub(super) fn count(&self, key: &str, least: usize, default: Option<usize>) -> Result<usize> {
        match self.get::<u32>(key)?.map(|count| count as usize).or(default) {
            None => Err(self.problem(format!("it has no `{key}`"))),
            Some(count) if count < least => Err(self.problem(format!("`{key}` must be at least {least}"))),
            Some(count) => Ok(count),
        }
    }

    pub(super) fn problem(&self, problem: impl std::fmt::Display) -> Error {
        Error::file(self.path, problem)
    }
}
