//! Answers to alerts, and periods that come twice, late or not at all.

use noteshift::monitor::Status;

use crate::feed::*;

#[test]
fn a_broken_month_stays_out_of_the_baseline_so_the_next_break_alerts() {
    let mut monitor = learn(12);
    assert!(check(&mut monitor, blanked(12)).periods[0].broken);
    assert_eq!(check(&mut monitor, plain(13)).periods[0].baseline, 12);
    assert_eq!(raised(&mut monitor, blanked(14)), ["blank notes"]);
}

#[test]
fn broken_months_among_the_past_ones_are_left_out() {
    let past = (0..12).map(|month| if [0, 5, 6].contains(&month) { blanked(month) } else { plain(month) });
    let (mut monitor, warnings) = learn_with(settings(), past);
    assert_eq!(warnings.iter().filter(|warning| warning.contains("is broken")).count(), 3, "{warnings:?}");
    assert_eq!(raised(&mut monitor, blanked(12)), ["blank notes"]);
}

#[test]
fn an_accepted_change_is_the_new_normal() {
    let mut monitor = learn(12);
    let id = check(&mut monitor, blanked(12)).alerts[0].id;
    assert_eq!(monitor.accept(id).unwrap().status, Status::Accepted);
    let next = check(&mut monitor, blanked(13));
    assert_eq!((next.alerts.len(), next.open.len(), next.ended.len(), next.periods[0].baseline), (0, 0, 0, 13));
    assert_eq!(raised(&mut monitor, plain(14)), ["fewer blank notes"]);
    assert_eq!(monitor.accept(99).unwrap_err().to_string(), "there is no alert 99");
}

#[test]
fn a_muted_alert_is_silent_when_it_comes_again() {
    let mut monitor = learn(12);
    let id = check(&mut monitor, blanked(12)).alerts[0].id;
    monitor.mute(id).unwrap();
    for notes in [blanked(13), plain(14), blanked(15), plain(16)] {
        let check = check(&mut monitor, notes);
        assert_eq!((check.alerts.len(), check.open.len(), check.ended.len()), (0, 0, 0));
    }
    assert_eq!(monitor.unmute(id).unwrap().status, Status::Ended);
    assert_eq!(raised(&mut monitor, blanked(17)), ["blank notes"]);
}

#[test]
fn checking_a_period_again_replaces_it() {
    let mut monitor = learn(12);
    let first = check(&mut monitor, blanked(12));
    let state = serde_json::to_string(&monitor).unwrap();
    let again = check(&mut monitor, blanked(12));
    assert_eq!((again.alerts[0].id, again.periods[0].replaced), (first.alerts[0].id, true));
    assert_eq!(serde_json::to_string(&monitor).unwrap(), state);

    assert_eq!(raised(&mut monitor, plain(12)), [""; 0]);
    assert!(monitor.alerts().is_empty());
    assert_eq!(check(&mut monitor, plain(13)).periods[0].baseline, 13);
}

#[test]
fn mending_the_first_month_of_a_fault_leaves_the_rest_open() {
    let mut monitor = learn(12);
    check(&mut monitor, [blanked(12), blanked(13)].concat());
    let mended = check(&mut monitor, plain(12));
    assert_eq!((mended.alerts.len(), mended.open[0].since.clone()), (0, name(13)));
}

#[test]
fn a_skipped_month_is_told_and_can_come_late() {
    let mut monitor = learn(12);
    let skipping = check(&mut monitor, plain(13));
    assert_eq!(skipping.warnings, ["nothing was checked for 1 month between 2001-12 and 2002-02"]);
    let late = check(&mut monitor, blanked(12));
    assert!(late.periods[0].late && late.alerts[0].ended == Some(name(13)));

    // A late month does not raise again what a later one raised.
    check(&mut monitor, blanked(15));
    let late = check(&mut monitor, blanked(14));
    assert_eq!((late.alerts.len(), late.open[0].since.clone()), (0, name(14)));
}

#[test]
fn an_export_that_overlaps_the_last_replaces_nothing() {
    let mut monitor = learn(12);
    check(&mut monitor, blanked(12));
    let everything = check(&mut monitor, [plain(11), blanked(12), blanked(13)].concat());
    assert_eq!((everything.periods.len(), everything.alerts.len()), (1, 0));

    let ragged = check(&mut monitor, [&plain(13)[..20], &blanked(14), &plain(15)[..100]].concat());
    assert_eq!((ragged.periods.len(), ragged.alerts.len(), ragged.open[0].since.clone()), (1, 0, name(12)));
    assert!(ragged.warnings[0].contains("only part of 2002-02 and 2002-04, so 120 rows"), "{:?}", ragged.warnings);
}

#[test]
fn a_fault_that_is_never_mended_stays_open_and_does_not_freeze_the_baseline() {
    let mut monitor = learn(12);
    check(&mut monitor, blanked(12));
    let checks: Vec<_> = (13..22).map(|month| check(&mut monitor, blanked(month))).collect();
    assert!(checks.iter().all(|check| check.alerts.is_empty() && check.open.len() == 1));
    assert_eq!(checks[8].periods[0].baseline, 15);
    assert_eq!(check(&mut monitor, plain(22)).ended.len(), 1);
    assert_eq!(raised(&mut monitor, blanked(23)), ["blank notes"]);
}
