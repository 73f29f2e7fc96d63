//! A folder with a file for each note, or with the parts of one table.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use walkdir::WalkDir;

use super::format::{Format, Name};
use super::lines::Lines;
use super::notes::Notes;
use super::{Reader, Source, limits};
use crate::error::list;
use crate::{Error, Limit};

/// What a file holds. Of two kinds with as many files, the later is read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Part(Format),
    Note,
}

pub(super) fn read(source: Source<'_>, notes: &mut Notes<'_>) -> Result<(), Error> {
    let Source { path: folder, reader, .. } = source;
    let mut kinds: BTreeMap<Option<Kind>, Vec<PathBuf>> = BTreeMap::new();
    for path in files(folder)? {
        let kind = kind(&path, reader)?;
        if kind == Some(Kind::Note) || !is_bookkeeping(within(folder, &path)) {
            kinds.entry(kind).or_default().push(path);
        }
    }
    let commonest = kinds.iter().filter_map(|(&kind, paths)| Some((paths.len(), kind?))).max();
    let chosen = commonest.and_then(|(_, kind)| Some((kind, kinds.remove(&Some(kind))?)));

    let extensions = Vec::from_iter(kinds.values().flatten().map(|path| extension(path)).collect::<BTreeSet<_>>());
    let others = kinds.values().map(Vec::len).sum();
    let Some((kind, paths)) = chosen else {
        return Err(Error::NoTextFiles { path: folder.into(), others, extensions });
    };
    if others > 0 {
        let (all, folder, extensions) = (others + paths.len(), folder.display(), list(&extensions));
        notes.remarks.warn(format!("{others} of the {all} files in {folder} were passed over: {extensions}"));
    }
    match kind {
        Kind::Note => read_notes(source, &paths, notes),
        Kind::Part(format) => read_parts(source, format, &paths, notes),
    }
}

/// Every file that is not hidden, in order of path.
fn files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(entry.into_path()),
            // Editors leave hidden links to nowhere as locks.
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause = error.into_io_error().unwrap_or_else(|| io::Error::other("it links to a folder above it"));
                return Err(Error::Read { path, cause });
            }
        }
    }
    Ok(files)
}

fn kind(path: &Path, reader: &Reader) -> Result<Option<Kind>, Error> {
    let name = Name::of(path);
    Ok(match name.extension.as_str() {
        _ if !path.is_file() => None,
        "txt" | "rtf" | "html" | "htm" | "xhtml" => Some(Kind::Note),
        // Hive names its parts 000000_0.
        "" => {
            Format::of_magic(&Source::file(path, reader).magic()?).filter(|&is| is == Format::Parquet).map(Kind::Part)
        }
        _ => name.format().map(Kind::Part),
    })
}

/// For a message. What follows the dot in `Jane.Smith` is no extension, and is not shown.
fn extension(path: &Path) -> String {
    const LONGEST: usize = 4;
    let name = Name::of(path);
    let is_real = (1..=LONGEST).contains(&name.extension.len()) || name.format().is_some();
    if is_real { name.extension } else { "no known extension".to_owned() }
}

/// Spark's `_SUCCESS` and `_temporary`, Excel's locks, and the log of a FHIR bulk export.
fn is_bookkeeping(path: &Path) -> bool {
    let mut names = path.iter().map(|name| name.to_string_lossy());
    names.any(|name| (name.starts_with('_') && !name.contains('=')) || name.starts_with("~$") || name == "log.ndjson")
}

fn within<'a>(folder: &Path, path: &'a Path) -> &'a Path {
    path.strip_prefix(folder).unwrap_or(path)
}

/// In order of id, which is the path without its extension.
fn read_notes(source: Source<'_>, paths: &[PathBuf], notes: &mut Notes<'_>) -> Result<(), Error> {
    let id = |path: &Path| {
        let relative = within(source.path, path).with_extension("");
        let stem = if Name::of(path).gzip { relative.with_extension("") } else { relative };
        stem.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    };
    let mut files: Vec<_> = paths.iter().map(|path| (id(path), path)).collect();
    files.sort_unstable();
    for (id, path) in &files {
        let text = read_text(Source::file(path, source.reader))?;
        notes.partition = partition(within(source.path, path));
        // A missing column is the folder's fault, and a fault in a note is its file's.
        notes.table(source.path, &["id", "text"])?.of_file(path).push(None, |column| [id, &text][column])?;
    }
    Ok(())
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

fn read_parts(source: Source<'_>, format: Format, paths: &[PathBuf], notes: &mut Notes<'_>) -> Result<(), Error> {
    let folder = source.path;
    let is_iceberg = format == Format::Parquet && ["metadata", "data"].iter().all(|name| folder.join(name).is_dir());
    if is_iceberg || ["_delta_log", ".hoodie"].iter().any(|log| folder.join(log).is_dir()) {
        return Err(Error::VersionedTable { path: folder.into() });
    }
    // Spark writes an empty file for a task with no rows.
    for part in paths.iter().map(|path| Source::file(path, source.reader)) {
        notes.partition = partition(within(folder, part.path));
        match super::gzip::check_size(part).and_then(|()| format.read(part, notes)) {
            Err(Error::Empty { .. }) => {}
            read => read?,
        }
    }
    Ok(())
}

/// The columns that folders such as `year=2024` give to the files below them.
fn partition(path: &Path) -> Vec<(String, String)> {
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let column = |name: &str| {
        let (key, value) = name.split_once('=')?;
        Some((decode(key), if value == "__HIVE_DEFAULT_PARTITION__" { String::new() } else { decode(value) }))
    };
    path.parent().into_iter().flatten().filter_map(|name| column(&name.to_string_lossy())).collect()
}
