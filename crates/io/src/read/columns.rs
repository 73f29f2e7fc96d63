//! Which of a file's columns the caller means.

use std::path::Path;

use super::{omop, patient};
use crate::Error;

/// A longer name is more likely a note, so messages leave it out.
pub(super) const LONGEST_NAME: usize = 64;

/// The columns that the caller asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    pub(super) text: Option<String>,
    pub(super) id: Option<String>,
    pub(super) group: Group,
    pub(super) part: Option<String>,
    pub(super) attributes: Vec<String>,
}

/// Where groups come from.
#[derive(Clone, Debug)]
pub(super) enum Group {
    /// The column with the most conventional name for patients, other than those that proved of no use.
    Patient {
        useless: Vec<String>,
    },
    Named(String),
    Off,
}

impl Default for Group {
    fn default() -> Self {
        Self::Patient { useless: Vec::new() }
    }
}

/// Where those columns are in a file.
pub(super) struct Layout {
    pub(super) text: usize,
    pub(super) id: Option<usize>,
    pub(super) group: Option<usize>,
    pub(super) part: Option<usize>,
    pub(super) attributes: Vec<usize>,
}

impl Layout {
    pub(super) fn beside_text(&self) -> impl Iterator<Item = usize> {
        self.attributes.iter().copied().chain(self.id).chain(self.group).chain(self.part)
    }

    /// Only an attribute can be a list.
    pub(super) fn takes_lists(&self, column: usize) -> bool {
        ![Some(self.text), self.id, self.group, self.part].contains(&Some(column))
    }

    /// The columns to read, in the file's order.
    pub(super) fn used(&self) -> Vec<usize> {
        let mut used: Vec<_> = self.beside_text().chain([self.text]).collect();
        used.sort_unstable();
        used.dedup();
        used
    }
}

impl Columns {
    pub(super) fn text(&self) -> &str {
        self.text.as_deref().unwrap_or("text")
    }

    /// The text column, the id column, and then any others that the caller named.
    pub(super) fn wanted(&self) -> impl Iterator<Item = &str> {
        let group = if let Group::Named(column) = &self.group { Some(column) } else { None };
        let others = group.into_iter().chain(&self.part).chain(&self.attributes).map(String::as_str);
        [self.text(), self.id.as_deref().unwrap_or("id")].into_iter().chain(others)
    }

    /// The one of `names` that holds patients, if that is for the reader to find.
    pub(super) fn patient(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<usize> {
        let Group::Patient { useless } = &self.group else { return None };
        let is_free =
            |name: &str| !useless.iter().map(String::as_str).chain([self.text()]).any(|taken| alike(name, taken));
        let rank = |name: &str| patient::rank(name).filter(|_| is_free(name));
        names.into_iter().zip(0..).filter_map(|(name, index)| Some((rank(name.as_ref())?, index))).min().map(|x| x.1)
    }

    pub(super) fn locate(&self, path: &Path, names: &[impl AsRef<str>]) -> Result<Layout, Error> {
        let is_omop = omop::is_note_table(names);
        let default = |column: &str| {
            let standard = omop::names_for(column).iter().filter(|_| is_omop);
            [&column].into_iter().chain(standard).find_map(|name| find(path, name, names).transpose()).transpose()
        };
        let require = |column: &String| require(path, column, names);
        let require_default = |column: &str| default(column)?.map_or_else(|| require(&column.to_owned()), Ok);
        let text = self.text.as_ref().map_or_else(|| require_default("text"), require)?;
        let id = self.id.as_ref().map_or_else(|| default("id"), |id| require(id).map(Some))?;
        let part = self.part.as_ref().map(require).transpose()?;
        if part.is_some() && id.is_none() {
            return Err(Error::PartsWithoutIds { path: path.into() });
        }
        let group = match &self.group {
            Group::Named(column) => Some(require(column)?),
            _ => self.patient(names),
        };
        let attributes = self.attributes.iter().map(|column| require_default(column)).collect::<Result<_, _>>()?;
        Ok(Layout { text, id, group, part, attributes })
    }
}

/// Whether two names are the same but for letter case and the spaces round them.
pub(super) fn alike(a: &str, b: &str) -> bool {
    a.trim().chars().flat_map(char::to_lowercase).eq(b.trim().chars().flat_map(char::to_lowercase))
}

/// The one name that fits `column` best.
pub(super) fn find(path: &Path, column: &str, names: &[impl AsRef<str>]) -> Result<Option<usize>, Error> {
    let tests: [fn(&str, &str) -> bool; 3] = [|a, b| a == b, |a, b| a.trim() == b.trim(), alike];
    for fits in tests {
        let found: Vec<_> = (0..names.len()).filter(|&index| fits(names[index].as_ref(), column)).collect();
        match found[..] {
            [] => {}
            [index] => return Ok(Some(index)),
            _ => {
                let found = found.iter().map(|&index| names[index].as_ref().to_owned()).collect();
                return Err(Error::AmbiguousColumn { path: path.into(), column: column.to_owned(), found });
            }
        }
    }
    Ok(None)
}

/// Like [`find`], for a column that must be there.
pub(super) fn require(path: &Path, column: &str, names: &[impl AsRef<str>]) -> Result<usize, Error> {
    find(path, column, names)?.ok_or_else(|| Error::MissingColumn {
        path: path.into(),
        column: column.to_owned(),
        found: names.iter().map(|name| showable(name.as_ref())).collect(),
    })
}

fn showable(name: &str) -> String {
    if name.chars().count() > LONGEST_NAME { format!("<{} bytes>", name.len()) } else { name.to_owned() }
}
