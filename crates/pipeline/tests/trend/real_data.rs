use std::num::NonZeroUsize;
use std::path::PathBuf;

use noteshift::io::Reader;
use noteshift::trend::{Step, Timeline};
use noteshift::{Corpus, FindingKind, Pipeline, Trend, Verdict};
use rand::seq::SliceRandom;

use crate::dated;
use crate::onsets::named;

fn vaers(file: &str, date: &str) -> Corpus {
    let folder = PathBuf::from(std::env::var_os("NOTESHIFT_DATA").expect("NOTESHIFT_DATA is set"));
    Reader::new().with_attribute(date).read(folder.join("vaers").join(file)).unwrap()
}

fn follow(notes: &Corpus, date: &str, per_period: usize, seed: u64) -> Trend {
    let timeline = Timeline::new(date).with_per_period(NonZeroUsize::new(per_period).unwrap());
    Pipeline::builder().seed(seed).build().unwrap().trend(notes, &timeline).unwrap()
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn vaers_changed_its_style_most_in_2000() {
    // Counted apart from noteshift: 76% of 1999's reports have a semicolon, and 9% of 2000's.
    let trend = follow(&vaers("reports.csv.gz", "year"), "year", 200, 0);
    let largest = trend.changes.iter().max_by(|x, y| x.size.value.total_cmp(&y.size.value)).unwrap();
    assert_eq!(trend.periods[largest.window.boundary].name, "2000");
    assert!(largest.pinpointed);
    assert!(largest.findings.iter().any(|finding| finding.confirmed && finding.kind == FindingKind::Format));
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn vaers_with_its_years_shuffled_seldom_changes() {
    const SHUFFLES: u64 = 40;
    let reports = vaers("bench.csv.gz", "year");
    let is_alarm = |&seed: &u64| {
        let mut years: Vec<&str> = reports.notes().iter().filter_map(|note| note.attribute("year")).collect();
        years.shuffle(&mut noteshift_math::rng(seed, "years"));
        let notes = reports.notes().iter().zip(years).map(|(note, year)| dated(note.id(), note.text(), year));
        follow(&notes.collect(), "date", 50, seed).verdict != Verdict::NoShiftFound
    };
    let alarms = (0..SHUFFLES).filter(is_alarm).count();
    println!("{alarms} false alarms in {SHUFFLES} shuffles");
    // At the level 0.05, more would happen once in 300 times.
    assert!(alarms <= 6);
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn four_known_events_are_each_dated_within_two_months() {
    let timeline = Timeline::new("date").with_step(Step::Month);
    let trend = Pipeline::builder().build().unwrap().trend(&vaers("stream.csv.gz", "date"), &timeline).unwrap();
    // Months since January 1999, from counts of each word that were made apart from noteshift.
    for (word, months) in [("intussusception", 6..=6), ("prevnar", 18..=18), ("smallpox", 49..=49), ("devel", 11..=14)]
    {
        let onset = named(&trend, word).window.boundary;
        assert!((months.start() - 2..=months.end() + 2).contains(&onset), "{word}: {}", trend.periods[onset].name);
    }
}
