//! Text that a spreadsheet shows as it is.

use std::borrow::Cow;

/// The cell, with an apostrophe before it if a spreadsheet would run it as a formula. A plain number is left alone.
pub fn spreadsheet_text(cell: &str) -> Cow<'_, str> {
    const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_formula = cell.trim_start().starts_with(FORMULA_STARTS) && !cell.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}
