//! A JSON file as a stream of objects, so that only one is in memory at a time.

use std::path::Path;

use serde_json::error::Category;

use super::lines::Lines;
use super::{Source, limits};
use crate::{Error, Limit, Place};

/// What sets the objects apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Framing {
    /// Each has a line.
    Lines,
    /// They follow each other, alone or in arrays, with line breaks anywhere.
    Brackets,
}

/// What came last, between the objects.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Nothing,
    Opening,
    Item,
    Comma,
}

pub(super) struct Objects<'a> {
    path: &'a Path,
    lines: Lines<'a>,
    framing: Framing,
    last: Last,
    json: String,
    count: u64,
    line: u64,
}

impl<'a> Objects<'a> {
    pub(super) fn open(source: Source<'a>, framing: Framing) -> Result<Self, Error> {
        let lines = Lines::open(source)?;
        Ok(Self { path: source.path, lines, framing, last: Last::Nothing, json: String::new(), count: 0, line: 0 })
    }

    /// Where the last object began.
    pub(super) fn place(&self) -> Place {
        Place { record: Some(self.count), line: Some(self.line) }
    }

    /// What `parse` makes of the next object's text.
    pub(super) fn next<T>(&mut self, parse: impl FnOnce(&str) -> serde_json::Result<T>) -> Result<Option<T>, Error> {
        self.json.clear();
        self.count += 1;
        match self.framing {
            Framing::Lines => self.take_line()?,
            Framing::Brackets => {
                if self.find_object()? {
                    self.take_object()?;
                }
            }
        }
        if self.json.is_empty() {
            return Ok(None);
        }
        if self.count > limits::NOTES {
            return Err(Error::too_large(self.path, None, Limit::Notes(limits::NOTES)));
        }
        parse(&self.json).map(Some).map_err(|error| self.refuse(problem(&self.json, &error)))
    }

    fn refuse(&self, problem: impl Into<String>) -> Error {
        let problem = problem.into();
        match self.framing {
            Framing::Lines => Error::Json { path: self.path.into(), line: self.line, problem },
            Framing::Brackets => Error::damaged(self.path, "JSON objects", format!("in {}, {problem}", self.place())),
        }
    }

    fn take_line(&mut self) -> Result<(), Error> {
        while self.json.is_empty() {
            self.line = self.lines.number() + 1;
            let Some(line) = self.lines.next()? else { break };
            // Files that were joined end to end may each bring a byte-order mark.
            self.json.push_str(line.trim_start_matches('\u{feff}').trim_end());
        }
        Ok(())
    }

    /// Goes to the next opening brace, and tells whether there is one.
    fn find_object(&mut self) -> Result<bool, Error> {
        loop {
            let text = self.lines.peek()?;
            let space = text.len() - text.trim_start_matches([' ', '\t', '\r', '\n', '\u{feff}']).len();
            let next = text.bytes().next();
            self.line = self.lines.number() + 1;
            self.last = match (self.last, next) {
                _ if space > 0 => self.last,
                (Last::Nothing, None) => return Ok(false),
                (_, None) => return Err(self.refuse("the array ends too soon")),
                (Last::Nothing, Some(b'{')) => return Ok(true),
                (Last::Opening | Last::Comma, Some(b'{')) => {
                    self.last = Last::Item;
                    return Ok(true);
                }
                (Last::Nothing, Some(b'[')) => Last::Opening,
                (Last::Opening | Last::Item, Some(b']')) => Last::Nothing,
                (Last::Item, Some(b',')) => Last::Comma,
                (Last::Item, _) => return Err(self.refuse("a comma is missing")),
                _ => return Err(self.refuse("there is something other than an object such as {\"text\": \"…\"}")),
            };
            self.lines.skip(space.max(1));
        }
    }

    /// Only finds where the object ends. The parser judges the rest.
    fn take_object(&mut self) -> Result<(), Error> {
        let (mut depth, mut is_in_string, mut is_escaped) = (0_usize, false, false);
        loop {
            let text = self.lines.peek()?;
            if text.is_empty() {
                return Err(self.refuse("the object ends too soon"));
            }
            let end = text.bytes().position(|byte| {
                match byte {
                    _ if is_escaped => is_escaped = false,
                    b'"' => is_in_string = !is_in_string,
                    b'\\' => is_escaped = is_in_string,
                    b'{' if !is_in_string => depth += 1,
                    b'}' if !is_in_string => depth -= 1,
                    _ => {}
                }
                depth == 0
            });
            let length = end.map_or(text.len(), |end| end + 1);
            self.json.push_str(&text[..length]);
            self.lines.skip(length);
            if self.json.len() as u64 > limits::RECORD_BYTES {
                return Err(Error::too_large(self.path, Some(self.place()), Limit::RecordBytes(limits::RECORD_BYTES)));
            }
            if end.is_some() {
                return Ok(());
            }
        }
    }
}

fn problem(json: &str, error: &serde_json::Error) -> String {
    let line = json.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    match error.classify() {
        // serde's message for this kind quotes the value. Those for syntax are fixed phrases.
        Category::Data | Category::Io => {
            "it is another kind of value, such as a list or a string; a file that is one array is named .json"
                .to_owned()
        }
        Category::Eof => "it ends too soon, so the file is cut off or an object spans several lines".to_owned(),
        // Python's `json` module writes these.
        Category::Syntax if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
            "it has a bare NaN or Infinity, which JSON does not allow; write null instead".to_owned()
        }
        Category::Syntax => {
            error.to_string().replace(" at line 1 column ", " at byte ").replace(" at line ", " at its line ")
        }
    }
}
