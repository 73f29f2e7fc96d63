//! What is stored.

use std::fs;
use std::path::Path;

use noteshift::monitor::{Monitor, StateFolder, Status};

use crate::feed::*;

fn stored(monitor: &Monitor) -> String {
    let folder = tempfile::tempdir().unwrap();
    let state = StateFolder::create(folder.path()).unwrap();
    state.save(monitor).unwrap();
    fs::read_to_string(state.file()).unwrap()
}

#[test]
fn it_holds_no_id_no_sentence_and_no_word_of_few_patients() {
    let month = |month: usize| {
        let notes = edited(month, |row, text| match row {
            0..10 => format!("{text} Tenfold."),
            10..21 => format!("{text} Elevenfold."),
            21..80 => format!("{text} Brackwater had {row} quills."),
            80..120 => "A private remark that was sent forty times.".into(),
            _ => format!("{text} Discharge advice was given in writing and repeated back."),
        });
        let own = |(row, note): (usize, noteshift::Note)| match row {
            21..80 => note.with_group("patient-7").with_attribute("site", "hermitage"),
            _ => note,
        };
        notes.into_iter().enumerate().map(own).collect()
    };
    let mut by_site = settings();
    by_site.segments.push("site".into());
    let (mut monitor, _) = learn_with(by_site, (0..12).map(plain));
    assert!(!check(&mut monitor, month(12)).alerts.is_empty());
    check(&mut monitor, month(13));

    for written in [stored(&monitor), monitor.page().html(), monitor.json()].map(|text| text.to_lowercase()) {
        for private in ["mrn", "tenfold", "brackwater", "quills", "patient-7", "hermitage", "private", "was given"] {
            assert!(!written.contains(private), "{private}");
        }
    }
    assert!(stored(&monitor).contains("elevenfold"));
}

#[test]
fn it_stops_growing() {
    let month = |month| drawn(0, month, 40, |_, text| text);
    let size = |months| stored(&learn_with(settings(), (0..months).map(month)).0).len();
    assert!(size(150) < size(50) + 100 * 150);
}

#[test]
fn a_saved_monitor_goes_on_as_the_one_in_memory() {
    let mut monitor = learn(12);
    check(&mut monitor, saying(12, "zolpitrex", 30));
    let folder = tempfile::tempdir().unwrap();
    StateFolder::create(folder.path()).unwrap().save(&monitor).unwrap();
    let mut loaded = StateFolder::open(folder.path()).unwrap().load().unwrap();
    assert_eq!(check(&mut loaded, blanked(13)).json(), check(&mut monitor, blanked(13)).json());
    assert!(StateFolder::create(folder.path()).unwrap_err().to_string().contains("already holds a monitor"));
}

fn load(state: &str) -> noteshift::Result<Monitor> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("monitor.json"), state).unwrap();
    StateFolder::open(folder.path()).unwrap().load()
}

#[test]
fn version_1_opens_and_no_other_does() {
    let state =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/monitor-v1.json")).unwrap();
    let mut monitor = load(&state).unwrap();
    assert_eq!(monitor.settings().watch, ["chest pain"]);
    assert_eq!(monitor.alerts().iter().map(|alert| alert.status).collect::<Vec<_>>(), [Status::Open]);
    assert_eq!(&*check(&mut monitor, plain(3)).ended[0].label, "blank notes");

    let newer = load(&state.replacen(r#""version":1"#, r#""version":2"#, 1)).unwrap_err().to_string();
    assert!(newer.contains("it has version 2"), "{newer}");
    assert!(load(&state[..500]).unwrap_err().to_string().contains("damaged"));
}
