//! Each finding's own onset and shape.

use std::num::NonZeroUsize;

use noteshift::report::trend_terminal;
use noteshift::synth::Ward;
use noteshift::trend::{Step, Timeline};
use noteshift::{Corpus, Direction, Pattern, Pipeline, Series, Trend, Verdict};
use rand::RngExt;

use crate::dated;

/// A sentence, and the share of each month's notes that have it.
pub(crate) type Planted<'a> = (&'a str, &'a dyn Fn(usize) -> f64);

/// Months from January 2021.
pub(crate) fn months(count: usize, notes_a_month: usize, planted: &[Planted<'_>]) -> Corpus {
    let (ward, mut rng) = (Ward::new().notes(count * notes_a_month, 0), noteshift_math::rng(0, "planted"));
    let note = |(row, text): (usize, &str)| {
        let month = row / notes_a_month;
        let added = planted.iter().filter(|(_, share)| rng.random_bool(share(month))).map(|&(sentence, _)| sentence);
        let text = Vec::from_iter([text].into_iter().chain(added)).join(" ");
        dated(&row.to_string(), &text, format!("{}-{:02}-15", 2021 + month / 12, month % 12 + 1))
    };
    ward.texts().into_iter().enumerate().map(note).collect()
}

fn follow(notes: &Corpus, step: Step, per_period: usize) -> Trend {
    let timeline = Timeline::new("date").with_step(step).with_per_period(NonZeroUsize::new(per_period).unwrap());
    Pipeline::builder().build().unwrap().trend(notes, &timeline).unwrap()
}

#[track_caller]
pub(crate) fn named<'a>(trend: &'a Trend, word: &str) -> &'a Series {
    let is_it = |series: &&Series| series.finding.confirmed && series.finding.label.to_lowercase().contains(word);
    trend.findings.iter().find(is_it).unwrap_or_else(|| panic!("{word}: {}", trend_terminal(trend)))
}

fn from(first: usize, share: f64) -> impl Fn(usize) -> f64 {
    move |month| if month >= first { share } else { 0.0 }
}

#[test]
fn ten_arrivals_beside_a_loud_change_each_get_their_own_month() {
    let words =
        ["aardvark", "bittern", "capybara", "dugong", "echidna", "fossa", "gharial", "hoopoe", "ibex", "jerboa"];
    let shares: Vec<_> = (0..words.len()).map(|turn| from(2 + 2 * turn, 0.2)).collect();
    let (header, loud) = ("This record was produced by the new charting system and has been signed.", from(11, 1.0));
    let sentences = words.map(|word| format!("{word}."));
    let mut planted: Vec<Planted<'_>> =
        sentences.iter().zip(&shares).map(|(sentence, share)| (&**sentence, share as _)).collect();
    planted.push((header, &loud));

    let trend = follow(&months(24, 80, &planted), Step::Month, 30);
    for (word, month) in words.iter().zip((2..).step_by(2)).chain([(&"charting", 11)]) {
        let series = named(&trend, word);
        assert_eq!((series.pattern, series.direction, series.window.boundary), (Pattern::Step, Direction::Rose, month));
        assert!((series.onset.earliest..=series.onset.latest).contains(&month));
    }
    assert_eq!(
        trend.findings.iter().filter(|series| series.finding.confirmed).count(),
        11,
        "{}",
        trend_terminal(&trend)
    );
}

#[test]
fn a_step_a_spike_a_slope_and_a_season_are_told_apart() {
    let planted: [Planted<'_>; 4] = [
        ("Ticagrelor.", &|month| if month >= 20 { 0.05 } else { 0.4 }),
        ("Measles.", &|month| if (14..17).contains(&month) { 0.4 } else { 0.01 }),
        ("Telehealth.", &|month| 0.05 + 0.02 * month as f64),
        ("Norovirus.", &|month| if [11, 0, 1].contains(&(month % 12)) { 0.4 } else { 0.03 }),
    ];
    let trend = follow(&months(36, 60, &planted), Step::Month, 20);
    let [step, spike, slope, season] =
        ["ticagrelor", "measles", "telehealth", "norovirus"].map(|word| named(&trend, word));
    assert_eq!((step.pattern, step.direction, &*step.onset.period), (Pattern::Step, Direction::Fell, "2022-09"));
    assert_eq!((spike.pattern, spike.window.boundary, spike.window.end), (Pattern::Passing, 14, 17));
    assert_eq!((slope.pattern, slope.direction), (Pattern::Gradual, Direction::Rose));
    assert_eq!((season.pattern, season.season.as_deref()), (Pattern::Seasonal, Some("December to February")));
    assert!(trend_terminal(&trend).starts_with("The notes changed"));
}

#[test]
fn two_spikes_are_no_lasting_step_and_an_overshoot_is_one() {
    let planted: [Planted<'_>; 2] = [
        ("Zoster.", &|month| if [4, 5, 11, 12].contains(&month) { 0.5 } else { 0.0 }),
        ("Ticagrelor.", &|month| [0.26, 0.64, 0.05][month / 6]),
    ];
    let trend = follow(&months(16, 80, &planted), Step::Month, 20);
    let (spikes, fall) = (named(&trend, "zoster"), named(&trend, "ticagrelor"));
    assert_eq!((spikes.pattern, spikes.direction), (Pattern::Passing, Direction::Rose));
    assert!(trend_terminal(&trend).contains("The same in"), "{}", trend_terminal(&trend));
    assert_eq!((fall.pattern, fall.direction, fall.window.boundary), (Pattern::Step, Direction::Fell, 12));
}

#[test]
fn a_season_alone_is_no_lasting_change_and_hides_none() {
    let winter = |month: usize| if month % 12 < 3 { 0.5 } else { 0.05 };
    let summary = trend_terminal(&follow(&months(36, 30, &[("Treated for norovirus.", &winter)]), Step::Quarter, 500));
    assert!(summary.starts_with("No lasting change") && summary.contains("high in January to March"), "{summary}");

    let worse = |month: usize| winter(month) + from(18, 0.2)(month);
    let trend = follow(&months(36, 60, &[("Norovirus.", &worse)]), Step::Quarter, 60);
    let series = named(&trend, "norovirus");
    assert_eq!((series.pattern, &*series.onset.period, series.season.is_some()), (Pattern::Step, "2022-Q3", true));
}

#[test]
fn a_rare_arrival_is_counted_in_all_of_a_periods_notes() {
    let notes = months(6, 500, &[("Suspect monkeypox.", &from(5, 0.05))]);
    let planted = notes.texts().iter().filter(|text| text.contains("monkeypox")).count();
    let trend = follow(&notes, Step::Month, 20);
    let series = named(&trend, "monkeypox");
    assert_eq!((trend.verdict, trend.changes.len(), series.window.boundary), (Verdict::Shifted, 0, 5));
    assert_eq!((series.finding.value_a, series.finding.value_b), (0.0, planted as f64 / 500.0));
    assert_eq!(trend.size.value, series.finding.value_b);
}

#[test]
fn one_patients_long_stay_is_no_arrival() {
    let stay = (0..60).map(|day| dated("1", &format!("Day {day} with monkeypox."), "2021-06-01").with_group("one"));
    let ward = months(6, 100, &[]);
    let notes = ward.notes().iter().map(|note| note.clone().with_group(note.id())).chain(stay).collect();
    assert_eq!(follow(&notes, Step::Month, 500).verdict, Verdict::NoShiftFound);
}
