//! The names in the `NOTE` table of the OMOP Common Data Model.

use super::columns::alike;

const TEXT: &str = "note_text";
/// With two of these, a table is OMOP's. `note_text` alone is anyone's name.
const KEYS: [&str; 3] = ["note_id", "person_id", "note_date"];

pub(super) fn is_note_table(names: &[impl AsRef<str>]) -> bool {
    let has = |column: &str| names.iter().any(|name| alike(name.as_ref(), column));
    has(TEXT) && KEYS.into_iter().filter(|key| has(key)).count() >= 2
}

/// OMOP's names for one of noteshift's default columns, the best first.
pub(super) fn names_for(column: &str) -> &'static [&'static str] {
    match column {
        "text" => &[TEXT],
        "id" => &["note_id"],
        "date" => &["note_date", "note_datetime"],
        _ => &[],
    }
}
