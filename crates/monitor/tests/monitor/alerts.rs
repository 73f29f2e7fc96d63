//! What raises an alert.

use noteshift::Note;
use noteshift::monitor::{Kind, Settings};
use noteshift::trend::Step;
use rand::RngExt;

use crate::feed::*;

/// A fault of months 12 to 14 raises one alert, in the first, which ends in month 15.
#[track_caller]
fn assert_told_once(settings: Settings, fault: impl Fn(usize) -> Vec<Note>, label: &str) {
    let (mut monitor, _) = learn_with(settings, (0..12).map(plain));
    assert_eq!(raised(&mut monitor, fault(12)), [label]);
    for month in [13, 14] {
        let check = check(&mut monitor, fault(month));
        assert_eq!((check.alerts.len(), check.open.len(), check.ended.len()), (0, 1, 0), "{}", check.json());
    }
    let mended = check(&mut monitor, plain(15));
    assert_eq!((mended.alerts.len(), mended.open.len()), (0, 0), "{}", mended.json());
    assert_eq!(mended.ended[0].ended, Some(name(15)));
    assert_eq!(raised(&mut monitor, plain(16)), [""; 0]);
}

#[test]
fn each_fault_of_the_feed_is_told_once() {
    assert_told_once(settings(), blanked, "blank notes");
    assert_told_once(settings(), |month| edited(month, |_, _| String::new()), "blank notes");
    let stub = |month| edited(month, |row, text| if row % 5 == 0 { "See the scan.".into() } else { text });
    assert_told_once(settings(), stub, "stubs, where the whole note is one canned text: “See the scan.”");
    let cut = |month| edited(month, |_, text| text.chars().take(45).collect());
    assert_told_once(settings(), cut, "notes cut off at 45 characters");
    let marked_up = |month| edited(month, |_, text| format!("<p>{text}</p>"));
    assert_told_once(settings(), marked_up, "HTML or RTF markup");
    assert_told_once(settings(), |month| [plain(month), plain(month)].concat(), "repeated rows (exact duplicates)");
}

#[test]
fn volume_alerts_both_ways() {
    assert_told_once(settings(), |month| drawn(0, month, 100, |_, text| text), "volume fell");
    assert_told_once(settings(), |month| drawn(0, month, 700, |_, text| text), "volume rose");
}

#[test]
fn a_lost_site_and_a_site_that_turns_blank_are_named() {
    let mut by_site = settings();
    by_site.segments.push("site".into());
    let without_east = |month| plain(month).into_iter().filter(|note| note.attribute("site") != Some("east")).collect();
    assert_told_once(by_site.clone(), without_east, "lost: rows with site = east");

    let (mut monitor, _) = learn_with(by_site, (0..12).map(plain));
    let blank_south = check(&mut monitor, edited(12, |row, text| if row / 10 % 5 == 1 { String::new() } else { text }));
    assert_eq!(&*blank_south.alerts[0].related[0].title, "blank or canned notes where site = south");
}

#[test]
fn a_new_word_has_its_figures_its_history_and_its_evidence() {
    let notes = saying(12, "Given zolpitrex.", 30);
    let check = check(&mut learn(12), notes.clone());
    let [alert] = &check.alerts[..] else { panic!("{}", check.json()) };
    assert_eq!(&*alert.label, "new: “given” and “zolpitrex”");
    assert_eq!((alert.change.value, alert.change.ordinary_at_most), (0.1, true));
    assert_eq!(
        alert.history.iter().map(|point| point.at_most).collect::<Vec<_>>(),
        [&[true; 12][..], &[false]].concat()
    );
    assert_eq!(alert.evidence.len(), 3);
    for evidence in &alert.evidence {
        let note = notes.iter().find(|note| note.id() == evidence.id).unwrap();
        assert_eq!(evidence.span.slice(note.text()), Some("Given"));
    }
}

#[test]
fn what_is_gone_a_template_and_a_number_are_told_once() {
    let no_rash = |month| edited(month, |_, text| text.replace("rash, ", "").replace(", rash", ""));
    assert_told_once(settings(), no_rash, "gone: “rash”");
    let faster = |month| edited(month, |_, text| text.replace("Pulse ", "Pulse 1"));
    assert_told_once(settings(), faster, "the number in “pulse #” rose");
    // Each of its words is common already.
    let sentence = "Seen in room, pale, tired, dizzy, anxious";
    let told = raised(&mut learn(12), saying(12, sentence, 18));
    assert_eq!(told, [format!("new: the sentence “{sentence}”")]);
}

#[test]
fn a_slow_drift_alerts_once_when_it_has_added_up() {
    let month = |month: usize| saying(month, "sleepy", 90 + 3 * month.saturating_sub(11) + month % 3 * 10);
    let (mut monitor, _) = learn_with(settings(), (0..12).map(month));
    let told: Vec<_> = (12..48).flat_map(|number| raised(&mut monitor, month(number))).collect();
    assert_eq!(told, ["slow drift: more notes with “sleepy”"]);
}

#[test]
fn a_season_is_expected_after_two_years_and_its_absence_is_not() {
    let month =
        |month: usize| saying(month, "influenza", [200, 120, 30, 30, 30, 30, 30, 30, 30, 30, 30, 120][month % 12]);
    let (mut monitor, _) = learn_with(settings(), (0..24).map(month));
    assert!((24..30).all(|number| raised(&mut monitor, month(number)).is_empty()));
    // As many as any December has.
    assert_eq!(raised(&mut monitor, saying(30, "influenza", 120)), ["more notes with “influenza”"]);
}

#[test]
fn a_quiet_weekend_is_ordinary_and_a_quiet_monday_is_not() {
    // 2021-03-01 is a Monday.
    let day = |day: usize, rows| {
        let date = format!("2021-03-{:02}", day + 1);
        drawn(0, day, rows, |_, text| text).into_iter().map(|note| note.with_attribute("date", date.clone())).collect()
    };
    let usual = |number: usize| day(number, if number % 7 < 5 { 200 } else { 50 });
    let (mut monitor, _) = learn_with(Settings::new("date", Step::Day), (0..19).map(usual));
    assert!((19..28).all(|number| raised(&mut monitor, usual(number)).is_empty()));
    assert_eq!(raised(&mut monitor, day(28, 50)), ["volume fell"]);
}

#[test]
fn where_words_come_and_go_a_small_one_alerts_only_if_it_lasts() {
    let brand = |month: usize| format!("brand{}", char::from(b'a' + month as u8));
    let (mut monitor, _) = learn_with(settings(), (0..12).map(|month| saying(month, &brand(month), 45)));
    let first = check(&mut monitor, saying(12, "zolpitrex", 30));
    assert_eq!((first.alerts.len(), &*first.noticed[0].title), (0, "“zolpitrex”"));
    assert_eq!(raised(&mut monitor.clone(), plain(13)), [""; 0]);
    assert_eq!(raised(&mut monitor, saying(13, "zolpitrex", 30)), ["new: “zolpitrex”"]);
}

#[test]
fn a_watched_phrase_and_the_scores_are_followed() {
    let mut asked = settings();
    asked.watch.push("Stage 4".into());
    asked.prediction = Some("risk".into());
    let (monitor, _) = learn_with(asked, (0..12).map(|month| saying(month, "stage 1", 60)));
    let with_both =
        |row: usize, text| format!("{text} {}", if row < 8 { "STAGE 4" } else { ["stage 1", "", "", "", ""][row % 5] });
    let watched = check(&mut monitor.clone(), edited(12, with_both));
    assert_eq!((watched.alerts[0].change.kind, (300.0 * watched.alerts[0].change.value).round()), (Kind::Watch, 8.0));

    let scored =
        |score: &'static str| saying(12, "stage 1", 60).into_iter().map(move |note| note.with_attribute("risk", score));
    assert_eq!(raised(&mut monitor.clone(), scored("0.9").collect()), ["the mean of risk rose"]);
    assert_eq!(raised(&mut monitor.clone(), scored("NULL").collect()), ["rows with no score"]);
}

#[test]
fn a_model_whose_scores_lose_their_spread_is_told_as_hurt() {
    // The scores are true chances, so a month of middling ones truly has a lower AUROC.
    let month = |month: usize, pull: f64| {
        let mut rng = noteshift::math::rng(month as u64, "outcomes");
        let scored = |note: Note| {
            let risk = 0.5 * pull + (1.0 - pull) * rng.random::<f64>();
            let died = u8::from(rng.random_bool(risk));
            note.with_attribute("risk", risk.to_string()).with_attribute("died", died.to_string())
        };
        plain(month).into_iter().map(scored).collect()
    };
    let mut labelled = settings();
    (labelled.prediction, labelled.label) = (Some("risk".into()), Some("died".into()));
    let (monitor, _) = learn_with(labelled, (0..12).map(|number| month(number, 0.0)));
    let mut monitor = serde_json::from_str(&serde_json::to_string(&monitor).unwrap()).unwrap();
    assert_eq!(raised(&mut monitor, month(12, 0.0)), [""; 0]);

    let check = check(&mut monitor, month(13, 0.7));
    let [alert] = &check.alerts[..] else { panic!("{}", check.json()) };
    assert!(alert.label.starts_with("the model's estimated AUROC"), "{}", alert.label);
    // Uniform chances that span a width w have an AUROC of 1/2 + w/3.
    assert!((alert.change.ordinary - 0.833).abs() < 0.03 && (alert.change.value - 0.6).abs() < 0.03);
}

#[test]
fn one_patient_with_many_notes_is_no_arrival() {
    let own = saying(12, "Brackwater", 90).into_iter();
    let grouped = own.map(|note| if note.text().contains("Brackwater") { note.with_group("7") } else { note });
    assert_eq!(raised(&mut learn(12), grouped.collect()), [""; 0]);
}

#[test]
fn a_short_history_says_so_and_still_sees_a_broken_feed() {
    let (mut monitor, warnings) = learn_with(settings(), (0..1).map(plain));
    assert!(warnings[0].contains("the history is short: 1 month."));
    assert_eq!(raised(&mut monitor, plain(1)), [""; 0]);
    let check = check(&mut monitor, blanked(2));
    assert!(&*check.alerts[0].label == "blank notes" && check.warnings[0].contains("short"));
}

#[test]
fn a_restless_feed_alerts_within_the_rate_that_was_set() {
    // Each month's volume and one word's share are drawn from a range many times as wide as sampling gives.
    let month = |seed: u64, month: usize| {
        let mut rng = noteshift::math::rng(seed, &format!("restless {month}"));
        let mut normal = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
        let (rows, share) = (80.0 * (0.3 * normal()).exp(), (0.8 + 0.2 * normal()).sin().powi(2));
        drawn(
            seed,
            month,
            rows as usize,
            |row, text| if (row as f64) < share * rows { text + " Sleepy." } else { text },
        )
    };
    let alerting = |seed| {
        let (mut monitor, _) = learn_with(settings(), (0..3).map(|number| month(seed, number)));
        (3..53).filter(|&number| !raised(&mut monitor, month(seed, number)).is_empty()).count()
    };
    assert!((1..=3).map(alerting).sum::<usize>() as f64 <= 150.0 * Settings::FALSE_ALERTS);
}

#[test]
fn a_lower_rate_asks_for_more_proof() {
    let raised_at = |rate| {
        let mut settings = settings();
        settings.false_alerts = rate;
        raised(&mut learn_with(settings, (0..6).map(plain)).0, drawn(0, 6, 150, |_, text| text)).len()
    };
    assert_eq!([0.2, 0.001].map(raised_at), [1, 0]);
}
