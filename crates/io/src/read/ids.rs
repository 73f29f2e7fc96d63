//! What the ids and groups of a whole file say together.

use std::collections::HashMap;

use noteshift_core::{Note, cell_value};

/// Puts rows that have the same id into one group, and tells whether that took a new one. A row that has a group keeps
/// it, and lends it to those that have none.
pub(super) fn tie_repeats(notes: &mut Vec<Note>) -> bool {
    let mut rows: HashMap<&str, (usize, Option<&str>)> = HashMap::new();
    for note in notes.iter().filter(|note| !note.is_blank()) {
        if let Some(id) = whole_id(note) {
            let (count, group) = rows.entry(id).or_default();
            (*count, *group) = (*count + 1, group.or(note.group()));
        }
    }
    let mut has_new_group = false;
    let tie = |note: &Note| {
        let id = whole_id(note).filter(|_| note.group().is_none())?;
        let (_, group) = rows.get(id).filter(|(count, _)| *count > 1)?;
        has_new_group |= group.is_none();
        // The word keeps note 17 apart from patient 17.
        Some(group.map_or_else(|| format!("id {id}"), str::to_owned))
    };
    let ties: Vec<Option<String>> = notes.iter().map(tie).collect();
    let tied = notes.drain(..).zip(ties).map(|(note, tie)| tie.into_iter().fold(note, Note::with_group));
    *notes = tied.collect();
    has_new_group
}

fn whole_id(note: &Note) -> Option<&str> {
    cell_value(note.id()).filter(|id| !is_rounded(id))
}

/// A warning if a spreadsheet has rounded some of a column's values.
pub(super) fn damage<'a>(file: &str, column: &str, values: impl Iterator<Item = Option<&'a str>>) -> Option<String> {
    let mut records = (1..).zip(values).filter(|(_, value)| value.is_some_and(is_rounded));
    let (first, _): (usize, _) = records.next()?;
    Some(format!(
        "{} of the ids in `{column}` of {file}, the first in record {first}, look like 1.23E+11: a spreadsheet has \
         rounded them past repair, so different ids may now be equal. Export the file again, with that column as text",
        1 + records.count()
    ))
}

/// Whether a number in scientific notation has lost digits.
fn is_rounded(value: &str) -> bool {
    // R writes 100000 as 1e+05 and loses nothing, until a float can hold no more digits.
    const EXACT_DIGITS: usize = 15;
    let Some((mantissa, exponent)) = value.split_once("E+").or_else(|| value.split_once("e+")) else { return false };
    let digits = mantissa.replacen(['.', ','], "", 1);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let lacks_digits = |exponent: usize| digits.len() <= exponent && (value.contains('E') || exponent > EXACT_DIGITS);
    is_number && exponent.parse().is_ok_and(lacks_digits)
}
