//! A folder with a `.txt` file for each note.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::lines::Lines;
use super::notes::{Notes, Sink};
use super::{Name, Source, limits};
use crate::{Error, Limit};

pub(super) fn read(source: Source<'_>, sink: Sink<'_>) -> Result<(), Error> {
    let files = list(source.path)?;
    let mut notes = Notes::new(source, &["id", "text"], sink)?;
    for (id, path) in &files {
        let text = read_text(Source { path, ..source })?;
        notes.push(None, |column| [id, &text][column])?;
    }
    Ok(())
}

/// The id and path of every note, in order of id.
fn list(folder: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let mut files = Vec::new();
    let (mut others, mut extensions) = (0, BTreeSet::new());
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_visible) {
        let entry = match entry {
            Ok(entry) => entry,
            // Editors leave hidden links to nowhere as locks.
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => continue,
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause = error.into_io_error().unwrap_or_else(|| io::Error::other("it links to a folder above it"));
                return Err(Error::Read { path, cause });
            }
        };
        let name = Name::of(entry.path());
        if entry.file_type().is_file() && name.extension == "txt" {
            let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path()).with_extension("");
            let stem = if name.gzip { relative.with_extension("") } else { relative };
            let id = stem.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            files.push((id, entry.into_path()));
        } else if !entry.file_type().is_dir() {
            others += 1;
            extensions.insert(if name.extension.is_empty() { "no extension".to_owned() } else { name.extension });
        }
    }
    if files.is_empty() {
        return Err(Error::NoTextFiles { path: folder.into(), others, extensions: extensions.into_iter().collect() });
    }
    files.sort_unstable();
    Ok(files)
}

fn read_text(source: Source<'_>) -> Result<String, Error> {
    let mut lines = Lines::open(source)?;
    let mut text = String::new();
    while let Some(line) = lines.next()? {
        if (text.len() + line.len()) as u64 > limits::NOTE_BYTES {
            return Err(Error::too_large(source.path, None, Limit::NoteBytes(limits::NOTE_BYTES)));
        }
        text.push_str(line);
    }
    Ok(text)
}
