//! Which values of a column are one label.

use std::collections::HashMap;

use noteshift_core::cell_value;

const YES: [&str; 6] = ["1", "1,0", "yes", "y", "true", "t"];
const NO: [&str; 6] = ["0", "0,0", "no", "n", "false", "f"];

/// What a value says in a binary task.
pub(super) fn answer(value: &str) -> Option<bool> {
    let value = cell_value(value)?;
    let is_among = |words: [&str; 6]| words.iter().any(|word| word.eq_ignore_ascii_case(value));
    if is_among(YES) { Some(true) } else { is_among(NO).then_some(false) }
}

pub(super) fn is_number(value: &str) -> bool {
    value.parse().is_ok_and(f64::is_finite)
}

/// Whether a value shows that its column holds codes, in which `250.0` is not `250`.
pub(super) fn is_code(value: &str) -> bool {
    cell_value(value)
        .is_some_and(|value| is_number(value) && (value.contains('.') || (value.len() > 1 && value.starts_with('0'))))
}

/// The one spelling of each label, whatever its letter case.
pub(super) struct Spellings<'a>(HashMap<String, &'a str>);

impl<'a> Spellings<'a> {
    /// The first spelling of a label stands for the others.
    pub(super) fn of(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut spellings = HashMap::new();
        for name in names {
            spellings.entry(name.to_lowercase()).or_insert(name);
        }
        Self(spellings)
    }

    pub(super) fn get(&self, name: &str) -> Option<&'a str> {
        self.0.get(&name.to_lowercase()).copied()
    }
}
