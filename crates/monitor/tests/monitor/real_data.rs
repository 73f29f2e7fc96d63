//! The replays that `docs/monitor.md` gives. `--nocapture` prints their figures.

use std::collections::BTreeMap;
use std::path::Path;

use noteshift::io::Reader;
use noteshift::monitor::Settings;
use noteshift::{Corpus, Note};
use rand::seq::SliceRandom;

use crate::feed::{check, learn_with, name, raised, settings};

const PAST: usize = 10;

fn read(file: &str, columns: &[&str]) -> Corpus {
    let path = Path::new(&std::env::var_os("NOTESHIFT_DATA").unwrap()).join(file);
    columns.iter().copied().fold(Reader::new(), Reader::with_attribute).read(path).unwrap()
}

fn vaers() -> Vec<Vec<Note>> {
    let mut months: BTreeMap<&str, Vec<Note>> = BTreeMap::new();
    let stream = read("vaers/stream.csv.gz", &["date", "state"]);
    stream
        .notes()
        .iter()
        .for_each(|note| months.entry(&note.attribute("date").unwrap()[..7]).or_default().push(note.clone()));
    months.into_values().collect()
}

/// The notes in random order, dealt into months of these sizes.
fn dealt(mut notes: Vec<Note>, sizes: impl Iterator<Item = usize>, seed: u64) -> Vec<Vec<Note>> {
    notes.shuffle(&mut noteshift::math::rng(seed, "months"));
    let month =
        |(month, size)| notes.drain(..size).map(|note: Note| note.with_attribute("date", name(month))).collect();
    sizes.enumerate().map(month).collect()
}

/// The labels that each month after the past ones raises, if it raises any.
fn replay(what: &str, settings: Settings, months: &[Vec<Note>]) -> BTreeMap<String, String> {
    let (mut monitor, _) = learn_with(settings, months[..PAST].iter().cloned());
    let mut alerts = BTreeMap::new();
    for month in &months[PAST..] {
        for alert in check(&mut monitor, month.clone()).alerts {
            println!("{} {}", alert.since, alert.label);
            alerts.entry(alert.since).or_insert_with(String::new).push_str(&alert.label);
        }
    }
    println!("{what}: {} of {} months alert", alerts.len(), months.len() - PAST);
    alerts
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn known_events_are_named_and_most_months_are_quiet() {
    let alerts = replay("VAERS", settings(), &vaers());
    for (first, last, words) in
        [("1999-12", "2000-04", "shorthand"), ("2000-07", "2000-08", "prevnar"), ("2003-02", "2003-03", "smallpox")]
    {
        assert!(alerts.range(first.to_owned()..=last.to_owned()).any(|(_, labels)| labels.contains(words)), "{words}");
    }
    assert!(3 * alerts.len() <= 50);
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn later_years_are_as_quiet() {
    // These reports have no dates, but their numbers rise with the day of receipt.
    let reports = read("vaers/reports.csv.gz", &["year"]);
    let mut months: Vec<Vec<Note>> = Vec::new();
    for year in ["2004", "2005", "2006"] {
        let mut notes: Vec<&Note> =
            reports.notes().iter().filter(|note| note.attribute("year") == Some(year)).collect();
        notes.sort_by_key(|note| note.id().parse::<u64>().unwrap());
        for twelfth in notes.chunks(notes.len().div_ceil(12)) {
            let date = name(36 + months.len());
            months.push(twelfth.iter().map(|&note| note.clone().with_attribute("date", date.clone())).collect());
        }
    }
    assert!(3 * replay("VAERS, 2004 to 2006", settings(), &months).len() <= 26);
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn shuffled_months_alert_within_the_rate() {
    let months = vaers();
    let shuffled = dealt(months.concat(), months.iter().map(Vec::len), 0);
    assert!(replay("VAERS, shuffled", settings(), &shuffled).len() <= 2);

    let samples = read("mtsamples/mtsamples.csv.gz", &[]).notes().to_vec();
    assert!(replay("MTSamples", settings(), &dealt(samples, [83; 60].into_iter(), 0)).len() <= 2);
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn each_fault_alerts_in_its_first_month_and_only_then() {
    let months = vaers();
    let mut by_state = settings();
    by_state.segments.push("state".into());
    let (monitor, _) = learn_with(by_state, months[..PAST].iter().cloned());
    type Fault = fn(usize, &Note) -> Option<String>;
    let faults: [(&str, Fault); 4] = [
        ("blank", |row, note| Some(if row % 5 == 0 { "" } else { note.text() }.into())),
        ("stub", |row, note| Some(if row % 5 == 0 { "See scanned report." } else { note.text() }.into())),
        ("cut off at 100", |_, note| Some(note.text().chars().take(100).collect())),
        ("lost: rows with state = CA", |_, note| (note.attribute("state") != Some("CA")).then(|| note.text().into())),
    ];
    for (words, fault) in faults {
        let mut monitor = monitor.clone();
        for (place, month) in months[PAST..PAST + 6].iter().enumerate() {
            let broken = month.iter().enumerate().filter_map(|(row, note)| {
                let kept = |own: Note, column| own.with_attribute(column, note.attribute(column).unwrap_or_default());
                Some(["date", "state"].into_iter().fold(Note::new(note.id(), fault(row, note)?), kept))
            });
            let labels = raised(&mut monitor, broken.collect());
            assert_eq!(labels.iter().any(|label| label.contains(words)), place == 0, "{words} in {place}: {labels:?}");
        }
    }
}
