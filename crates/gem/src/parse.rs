//! The text of a table: CMS's three fields with no header, or NBER's CSV.
//!
//! No field of either form can hold a separator or a line break, so lines are simply split.

use std::collections::BTreeMap;

use noteshift_core::{Code, CodeKind, IcdVersion};

use crate::entry::Row;
use crate::{Entry, Fault, TableId};

/// In FY2018 one code has at most 1,977 options, and a table 86,349.
pub(crate) const MAX_OPTIONS: usize = 20_000;
pub(crate) const MAX_TABLE_OPTIONS: usize = 2_000_000;

const PLACEHOLDERS: [&str; 3] = ["NoDx", "NoPCS", "NoI9"];
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// How far down a header is looked for, past a title and empty rows.
const HEADER_LINES: usize = 10;

/// A fault, with its line if it has one.
pub(crate) type Failure = (Option<usize>, Fault);

pub(crate) fn entries(text: &str, table_id: TableId) -> Result<BTreeMap<Code, Entry>, Failure> {
    // A byte-order mark, and the end-of-file mark of DOS.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let lines = text.split(if text.contains('\n') { '\n' } else { '\r' }).zip(1..);
    let (header_line, layout) = lines
        .clone()
        .take(HEADER_LINES)
        .take_while(|(line, _)| Layout::CMS.row(&fields(line, false), table_id).is_err())
        .find_map(|(line, number)| Some((number, Layout::from_header(line, table_id)?)))
        .unwrap_or((0, Layout::CMS));

    let mut entries: BTreeMap<Code, Entry> = BTreeMap::new();
    let mut options = 0;
    for (line, number) in lines.skip(header_line) {
        let fields = fields(line, layout.delimited);
        if fields.is_empty() {
            continue;
        }
        let (source, row) = layout.row(&fields, table_id).map_err(|fault| (Some(number), fault))?;
        let entry = entries.entry(source).or_default();
        options -= entry.option_bound();
        entry.add(row);
        options += entry.option_bound();
        if entry.option_bound() > MAX_OPTIONS || options > MAX_TABLE_OPTIONS {
            return Err((Some(number), Fault::TooManyOptions));
        }
    }
    if entries.is_empty() { Err((None, Fault::Empty)) } else { Ok(entries) }
}

/// The fields of a line, without quotes or the empty ones at its end. Unless it is `delimited`, any run of white space
/// and separators parts two fields.
fn fields(line: &str, delimited: bool) -> Vec<&str> {
    let parts =
        line.split(|character: char| SEPARATORS.contains(&character) || !delimited && character.is_whitespace());
    let bare = parts.map(|field| field.trim().trim_matches('"').trim());
    let mut fields: Vec<&str> = bare.filter(|field| delimited || !field.is_empty()).collect();
    while fields.last() == Some(&"") {
        fields.pop();
    }
    fields
}

/// Where the three fields that matter are.
struct Layout {
    source: usize,
    target: usize,
    flags: usize,
    width: usize,
    delimited: bool,
}

impl Layout {
    const CMS: Self = Self { source: 0, target: 1, flags: 2, width: 3, delimited: false };

    /// The first code column is the source unless the header names the versions.
    fn from_header(line: &str, table_id: TableId) -> Option<Self> {
        let squeezed = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        let delimited = line.contains(SEPARATORS);
        let names: Vec<String> = fields(line, delimited).into_iter().map(squeezed).collect();
        let column = |start: &str| names.iter().position(|name| name.starts_with(start));
        let version = |version: IcdVersion| column(&format!("icd{}", version.number()));
        let flags = column("flag")?;
        let (source, target) = version(table_id.source())
            .zip(version(table_id.target()))
            .or_else(|| Some((flags.checked_sub(2)?, flags - 1)))?;
        Some(Self { source, target, flags, width: names.len(), delimited })
    }

    fn row(&self, fields: &[&str], table_id: TableId) -> Result<(Code, Row), Fault> {
        if fields.len() != self.width {
            return Err(Fault::Fields { expected: self.width, found: fields.len() });
        }
        let source = code(fields[self.source], "source", table_id.source(), table_id.kind())?;
        let &[approximate @ b'0'..=b'1', no_map @ b'0'..=b'1', combination @ b'0'..=b'1', scenario, list] =
            fields[self.flags].as_bytes()
        else {
            return Err(Fault::Flags);
        };
        if !scenario.is_ascii_digit() || !list.is_ascii_digit() {
            return Err(Fault::Flags);
        }
        // Most placeholder rows of gem_pcsi9.txt do not have the flag.
        let target = fields[self.target];
        if no_map == b'1' || PLACEHOLDERS.iter().any(|placeholder| placeholder.eq_ignore_ascii_case(target)) {
            return Ok((source, Row::NoMap));
        }
        let target = code(target, "target", table_id.target(), table_id.kind())?;
        // A few real rows have a scenario or a list but no combination flag. The flag decides.
        Ok(match combination {
            b'1' => (source, Row::Part { target, scenario, list }),
            _ => (source, Row::Single { target, approximate: approximate == b'1' }),
        })
    }
}

/// A code with the shape of its system, which is what exposes a table read in the wrong direction.
fn code(text: &str, column: &'static str, version: IcdVersion, kind: CodeKind) -> Result<Code, Fault> {
    let has_shape = |code: &Code| {
        let (length, first) = (code.as_str().len(), code.as_str().as_bytes()[0]);
        let ends_in_digits = code.as_str().bytes().skip(1).all(|byte| byte.is_ascii_digit());
        match (version, kind) {
            (IcdVersion::Icd9, CodeKind::Diagnosis) => {
                (3..=5).contains(&length) && matches!(first, b'0'..=b'9' | b'E' | b'V') && ends_in_digits
            }
            (IcdVersion::Icd9, CodeKind::Procedure) => {
                (3..=4).contains(&length) && first.is_ascii_digit() && ends_in_digits
            }
            (_, CodeKind::Diagnosis) => length >= 3 && first.is_ascii_alphabetic(),
            (_, CodeKind::Procedure) => length == 7,
        }
    };
    Code::new(version, kind, text).ok().filter(has_shape).ok_or(Fault::Code { column, version, kind })
}
