//! Pages for sharing.

use noteshift_core::{Comparison, FindingKind, Headcount, Novelty, Size, Tally, Trend, Unit};
use noteshift_report::Html;

use crate::results::{comparison, finding, support, trend, word};

fn page(comparison: &Comparison) -> String {
    Html::new().with_sharing(true).comparison(comparison)
}

fn trend_page(trend: &Trend) -> String {
    Html::new().with_sharing(true).trend(trend)
}

#[test]
fn what_many_patients_stand_behind_is_kept_and_nothing_else() {
    let shared = page(&comparison("fever", "PRIVATE"));
    assert!(shared.contains("this rose: any of “fever” or “chills” (10% → 40%).") && !shared.contains("id=\"map\""));
    for page in [shared, trend_page(&trend("fever", "PRIVATE"))] {
        assert!(!page.contains("PRIVATE") && !page.contains("FOUND"));
        for kept in ["“rigors”", "size 29%", "says at least one of these", "1 confirmed finding about the writing"]
        {
            assert!(page.contains(kept), "{kept}");
        }
    }
}

#[test]
fn a_label_of_any_kind_needs_eleven_patients_on_one_side() {
    use FindingKind::*;
    for kind in [Term, Section, Template, Number, Length, Format, Redaction, Other, Flaw] {
        for (patients, is_shown) in [([10, 10], false), ([0, 11], true)] {
            let mut comparison = comparison("fever", "7");
            comparison.findings = vec![finding(kind, "Brackwater", "7")];
            comparison.findings[0].support = patients.map(|with| support(with, 100));
            assert_eq!(page(&comparison).contains("Brackwater"), is_shown, "{kind}");
        }
    }
}

#[test]
fn each_word_of_a_theme_needs_its_own_patients() {
    let mut comparison = comparison("Brackwater", "7");
    comparison.findings[0].parts[0] = word("Brackwater", [0, 3]);
    let shared = page(&comparison);
    assert!(!shared.contains("Brackwater") && shared.contains("any of “chills” or “…”"));

    comparison.findings[0].parts.clear();
    assert!(!page(&comparison).contains("Brackwater"));
}

#[test]
fn a_small_count_is_masked_with_all_that_would_give_it_away() {
    for (unit, value, patients, shown) in [
        (Unit::Share, 0.035, (7, 193), "few → 40%"),
        (Unit::Share, 0.965, (193, 7), "all but few → 40%"),
        (Unit::Mean, 4471.0, (10, 0), "masked → 0.40"),
    ] {
        let mut comparison = comparison("fever", "7");
        comparison.findings.truncate(1);
        let own = &mut comparison.findings[0];
        (own.unit, own.value_a, own.novelty) = (unit, value, Some(Novelty::New));
        own.support[0] = support(patients.0, patients.1);
        let shared = page(&comparison);
        let body = shared.split_once("<main>").unwrap().1;
        assert!(body.contains(&format!("({shown})")), "{shown}");
        for hidden in [&format!(">{}<", unit.format(value)), "+24", ">new<", "NaN", "inf"] {
            assert!(!body.contains(hidden), "{hidden}");
        }
    }
}

#[test]
fn none_is_not_a_small_count() {
    let mut comparison = comparison("fever", "7");
    (comparison.findings[0].value_a, comparison.findings[0].support[0]) = (0.0, support(0, 200));
    assert!(page(&comparison).contains("(0% → 40%)"));
}

#[test]
fn a_size_or_a_side_of_few_patients_is_masked() {
    let mut comparison = comparison("fever", "7");
    comparison.size = Size::new(0.035, 0.017, 0.07);
    assert!(page(&comparison).contains(">size 0% to 10%<"));

    (comparison.b.notes, comparison.b.headcount) = (37, Headcount::new(9, 0));
    let shared = page(&comparison);
    assert!(!shared.contains(">size ") && !shared.contains("37 notes") && shared.contains("1,200 notes; 200 groups<"));
}

#[test]
fn with_patients_unknown_only_noteshifts_own_words_are_shown() {
    let forget: [fn(&mut Tally); 2] = [|tally| tally.groups = None, |tally| tally.grouped_by.repeated_id = true];
    for forget in forget {
        let (mut comparison, mut trend) = (comparison("fever", "7"), trend("fever", "7"));
        let mut blank = finding(FindingKind::Flaw, "blank notes", "7");
        blank.quotes_notes = false;
        (comparison.findings[1], trend.findings[1].finding) = (blank.clone(), blank);
        trend.settings.date = "date".to_owned();
        forget(&mut comparison.b);
        forget(&mut trend.tally);
        for page in [page(&comparison), trend_page(&trend)] {
            assert!(page.contains("blank notes") && page.contains("--group"));
            assert!(["fever", "chills", "rigors", "a lead"].iter().all(|word| !page.contains(word)));
        }
    }
}

#[test]
fn a_period_of_few_patients_has_no_name_count_or_value() {
    let mut trend = trend("fever", "7");
    let drawn = trend_page(&trend).matches("<circle").count();
    trend.periods[2].name = "Brackwater".to_owned();
    (trend.periods[2].notes, trend.periods[2].support) = (4471, support(3, 0));
    trend.findings[0].values[2].as_mut().unwrap().support = support(2, 1);
    let shared = trend_page(&trend);
    assert!(shared.contains("2020 → period 3") && !shared.contains("Brackwater") && !shared.contains("4,471"));
    assert_eq!(shared.matches("<circle").count(), drawn - 2);
}

#[test]
fn with_patients_unknown_a_period_keeps_its_date_but_not_its_label() {
    let mut trend = trend("fever", "7");
    trend.tally.groups = None;
    assert!(trend_page(&trend).contains("2020 → 2021"));
    trend.settings.by = "label".to_owned();
    assert!(trend_page(&trend).contains("period 2 → period 3"));
}
