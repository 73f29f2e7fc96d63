//! What a cell of a table holds, whichever program wrote it.

/// How databases, spreadsheets, R, pandas, SAS and Stata write a missing value.
const PLACEHOLDERS: [&str; 21] = [
    "", "null", "(null)", "<null>", "[null]", "\\n", "na", "n/a", "<na>", "nan", "nat", "none", ".", "#n/a", "#na",
    "#null!", "#value!", "#ref!", "#div/0!", "#name?", "#num!",
];

/// Whether a cell is empty or holds a placeholder, such as `NULL`, `\N` or `#N/A`, in any letter case.
pub fn is_missing(cell: &str) -> bool {
    let cell = cell.trim();
    PLACEHOLDERS.iter().any(|placeholder| placeholder.eq_ignore_ascii_case(cell))
}

/// A cell's value without the spaces round it, or `None` if it [is missing](is_missing).
///
/// pandas writes 17 as `17.0` once its column has a gap, so such a fraction is dropped. Nothing else is read as a
/// number, and `007` keeps its zeros.
///
/// ```
/// use noteshift_core::cell_value;
///
/// assert_eq!([" 17.0", "17.5", "007", "(null)"].map(cell_value), [Some("17"), Some("17.5"), Some("007"), None]);
/// ```
pub fn cell_value(cell: &str) -> Option<&str> {
    let cell = cell.trim();
    let is_all = |text: &str, digits: std::ops::RangeInclusive<u8>| {
        !text.is_empty() && text.bytes().all(|byte| digits.contains(&byte))
    };
    match cell.split_once('.') {
        _ if is_missing(cell) => None,
        Some((whole, fraction))
            if is_all(whole.strip_prefix('-').unwrap_or(whole), b'0'..=b'9') && is_all(fraction, b'0'..=b'0') =>
        {
            Some(whole)
        }
        _ => Some(cell),
    }
}
