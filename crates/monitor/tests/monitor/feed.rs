//! A made-up feed whose months differ by more than chance, and a monitor on it.

use noteshift::monitor::{Check, Monitor, Settings};
use noteshift::text::Lexical;
use noteshift::trend::Step;
use noteshift::{Corpus, Note, Silent};
use rand::RngExt;

const WORDS: [&str; 12] =
    ["cough", "fever", "rash", "nausea", "pain", "stable", "alert", "tired", "dizzy", "swelling", "anxious", "pale"];
pub(crate) const ROWS: usize = 300;

/// The name of a month, counted from 0.
pub(crate) fn name(month: usize) -> String {
    format!("{}-{:02}", 2001 + month / 12, month % 12 + 1)
}

/// A month whose words each have a share of their own, with each row's text passed through `edit`.
pub(crate) fn drawn(seed: u64, month: usize, rows: usize, edit: impl Fn(usize, String) -> String) -> Vec<Note> {
    let mut rng = noteshift::math::rng(seed, &name(month));
    let shares = WORDS.map(|_| 0.4 + (0..3).map(|_| rng.random_range(-0.05..0.05)).sum::<f64>());
    let note = |row: usize| {
        let words = WORDS.iter().zip(shares).filter(|&(_, share)| rng.random_bool(share)).map(|(word, _)| *word);
        let words = words.collect::<Vec<_>>().join(", ");
        let text = format!("Seen in room {}. Pulse {}. {words}.", rng.random_range(1..9000), rng.random_range(60..100));
        Note::new(format!("MRN{month}x{row}"), edit(row, text))
            .with_attribute("date", name(month))
            .with_attribute("site", ["north", "south", "east", "west", "harbour"][row / 10 % 5])
            .with_attribute("risk", format!("{:.3}", rng.random::<f64>().powi(3)))
    };
    (0..rows).map(note).collect()
}

pub(crate) fn edited(month: usize, edit: impl Fn(usize, String) -> String) -> Vec<Note> {
    drawn(0, month, ROWS, edit)
}

pub(crate) fn plain(month: usize) -> Vec<Note> {
    edited(month, |_, text| text)
}

/// A month in which `count` notes end with `words`.
pub(crate) fn saying(month: usize, words: &str, count: usize) -> Vec<Note> {
    edited(month, |row, text| if row * 7 % ROWS < count { format!("{text} {words}") } else { text })
}

pub(crate) fn blanked(month: usize) -> Vec<Note> {
    edited(month, |row, text| if row % 5 == 0 { String::new() } else { text })
}

pub(crate) fn settings() -> Settings {
    Settings::new("date", Step::Month)
}

pub(crate) fn learn_with(settings: Settings, months: impl Iterator<Item = Vec<Note>>) -> (Monitor, Vec<String>) {
    Monitor::learn(settings, &months.flatten().collect(), &Lexical::new(), &Silent).unwrap()
}

/// A monitor of the first plain months.
pub(crate) fn learn(months: usize) -> Monitor {
    learn_with(settings(), (0..months).map(plain)).0
}

pub(crate) fn check(monitor: &mut Monitor, notes: Vec<Note>) -> Check {
    monitor.check(&Corpus::new(notes), &Lexical::new(), &Silent).unwrap()
}

/// The labels of the alerts that a check raises.
pub(crate) fn raised(monitor: &mut Monitor, notes: Vec<Note>) -> Vec<String> {
    check(monitor, notes).alerts.iter().map(|alert| alert.label.to_string()).collect()
}
