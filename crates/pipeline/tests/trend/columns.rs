//! `adjust` and `segment` in a trend.

use noteshift::report::{Html, trend_terminal};
use noteshift::trend::{Step, Timeline};
use noteshift::{Corpus, Note, Pipeline, PipelineBuilder, Trend, Verdict};

use crate::onsets::{months, named};

/// Eight months of 90 notes. `edit` gets a note's month and number, and gives its `site` and an ending.
fn follow(builder: PipelineBuilder, edit: impl Fn(usize, usize) -> (&'static str, &'static str)) -> Trend {
    let note = |(row, note): (usize, &Note)| {
        let (site, ending) = edit(row / 90, row % 90);
        let edited = Note::new(note.id(), format!("{} {ending}", note.text())).with_attribute("site", site);
        edited.with_attribute("date", note.attribute("date").unwrap())
    };
    let notes: Corpus = months(8, 90, &[]).notes().iter().enumerate().map(note).collect();
    builder.build().unwrap().trend(&notes, &Timeline::new("date").with_step(Step::Month)).unwrap()
}

#[test]
fn a_change_of_mix_is_adjusted_away_and_a_real_one_beside_it_is_kept() {
    let edit = |month, number: usize| {
        let is_north = number < if month < 3 { 15 } else { 70 };
        let ending = match (is_north && !number.is_multiple_of(5), month >= 5 && number.is_multiple_of(3)) {
            (true, true) => "Frostbite. Telehealth.",
            (true, false) => "Frostbite.",
            (false, true) => "Telehealth.",
            (false, false) => "",
        };
        (if is_north { "north" } else { "south" }, ending)
    };
    assert_eq!(named(&follow(Pipeline::builder(), edit), "frostbite").window.boundary, 3);
    let adjusted = follow(Pipeline::builder().adjust("site"), edit);
    assert_eq!(named(&adjusted, "telehealth").window.boundary, 5);
    assert_eq!(
        adjusted.findings.iter().filter(|own| own.finding.confirmed).count(),
        1,
        "{}",
        trend_terminal(&adjusted)
    );
}

#[test]
fn a_change_in_one_segment_is_placed_and_dated_there() {
    let trend = follow(Pipeline::builder().segment("site"), |month, number| match number {
        0 => ("Brackwater", ""),
        1..30 => ("north", if month >= 5 && number % 2 == 0 { "Telehealth." } else { "" }),
        _ => ("south", ""),
    });
    let verdicts = Vec::from_iter(trend.segments.iter().map(|own| (&*own.name, own.trend.verdict)));
    let expected =
        [("south", Verdict::NoShiftFound), ("north", Verdict::Shifted), ("Brackwater", Verdict::TooFewNotes)];
    assert_eq!(verdicts, expected);
    assert_eq!(named(&trend.segments[1].trend, "telehealth").onset.period, "2021-06");
    assert!(trend_terminal(&trend).contains("Brackwater"));
    assert!(!Html::new().with_sharing(true).trend(&trend).contains("Brackwater"));
}
