//! Learns what is ordinary for a feed of notes, and checks each new period against it.
//!
//! Any two months of a real feed differ, so a test between them always says "shifted". A [`Monitor`] keeps a summary of
//! each period, and raises an [`Alert`] only for what leaves the range of the earlier ones by enough to matter. It raises
//! it once. A [`StateFolder`] keeps the monitor between runs. `docs/monitor.md` has the method.
//!
//! ```
//! use noteshift::monitor::{Monitor, Settings};
//! use noteshift::trend::Step;
//! use noteshift::{Corpus, Note, Silent, text::Lexical};
//!
//! let month = |month: u32, blank: usize| {
//!     (0..200).map(move |row| {
//!         let text = if row < blank { String::new() } else { format!("Bed {row}: stable.") };
//!         Note::new(format!("{month}-{row}"), text).with_attribute("date", format!("2024-{month:02}"))
//!     })
//! };
//! let past: Corpus = (1..=6).flat_map(|number| month(number, 0)).collect();
//! let (mut monitor, _) = Monitor::learn(Settings::new("date", Step::Month), &past, &Lexical::new(), &Silent)?;
//!
//! let july = monitor.check(&month(7, 40).collect(), &Lexical::new(), &Silent)?;
//! assert_eq!(&*july.alerts[0].label, "blank notes");
//!
//! let august = monitor.check(&month(8, 40).collect(), &Lexical::new(), &Silent)?;
//! assert_eq!((august.alerts.len(), august.open.len()), (0, 1));
//! # Ok::<(), noteshift::Error>(())
//! ```

mod episode;
mod error;
mod folder;
mod judge;
mod monitor;
mod observe;
mod period;
mod result;
mod series;
mod settings;
mod show;
mod split;
mod summary;

pub use episode::Status;
pub use error::MonitorError;
pub use folder::StateFolder;
pub use monitor::Monitor;
pub use result::{Alert, Change, Check, Checked, Point};
pub use series::{Direction, Kind};
pub use settings::Settings;

/// No word or segment is kept, and no mean taken, unless this many patients of one period stand behind it. A note with no
/// patient counts as one.
const FEWEST_PATIENTS: usize = 11;
