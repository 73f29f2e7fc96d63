//! Shows a result to people and to programs: [`terminal`] text, [`json`], and a self-contained [`Html`] page.
//! Any other result can be shown as a [`Page`] of [`Table`]s and [`Chart`]s.
//!
//! Whatever came from a user's file stays text in all of them. It cannot become markup, a formula, an escape code or a
//! change of writing direction. `docs/reports.md` says how to read them.
//!
//! ```
//! use noteshift_core::{Comparison, Detection, EncoderInfo, ComparisonSettings, Verdict};
//! use noteshift_report::{Html, json, terminal};
//!
//! let settings = ComparisonSettings::new(0, 0.05, EncoderInfo::new("lexical"));
//! let comparison = Comparison::new(Verdict::NoShiftFound, Detection::new(0.4), settings);
//!
//! assert!(terminal(&comparison).starts_with("No shift found (p = 0.40)"));
//! assert!(json(&comparison).contains(r#""verdict": "no_shift_found""#));
//! assert!(Html::new().with_sharing(true).comparison(&comparison).starts_with("<!DOCTYPE html>"));
//! ```

mod chart;
mod html;
mod json;
mod page;
mod plain;
mod share;
mod table;
mod terminal;
mod wording;

pub use chart::Chart;
pub use html::{Html, framed};
#[doc(hidden)]
pub use json::versioned_json;
pub use json::{json, printable_json, trend_json};
pub use page::Page;
pub use plain::printable;
pub use table::{Cell, Table};
pub use terminal::{Terminal, terminal, trend_terminal};
