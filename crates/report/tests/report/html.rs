use noteshift_core::{FindingKind, Period, Verdict};
use noteshift_report::Html;

use crate::results::{comparison, finding, trend};
use crate::{AWKWARD, assert_stays_text};

fn pages(html: Html, label: &str, private: &str) -> [String; 2] {
    [html.comparison(&comparison(label, private)), html.trend(&trend(label, private))]
}

#[test]
fn users_text_stays_text() {
    for for_sharing in [false, true] {
        pages(Html::new().with_sharing(for_sharing), AWKWARD, AWKWARD).iter().for_each(|page| assert_stays_text(page));
    }
    let mut labelled = trend("fever", "7");
    labelled.periods = vec![Period::new(AWKWARD, 5, 5); 4];
    assert_stays_text(&Html::new().trend(&labelled));
}

#[test]
fn a_page_refers_to_nothing_outside_itself() {
    for page in pages(Html::new(), "fever", "7") {
        assert!(page.contains("default-src 'none'"));
        let page = page.replace(r#"href="data:,""#, "");
        for reference in ["href=", "src=", "url(", "@import", "://", "<script"] {
            assert!(!page.contains(reference), "{reference}");
        }
    }
}

#[test]
fn sharing_leaves_out_passages_ids_and_paths_but_keeps_labels_and_sizes() {
    let [full, shared] =
        [false, true].map(|for_sharing| pages(Html::new().with_sharing(for_sharing), "fever", "PRIVATE"));
    for (full, shared) in full.iter().zip(&shared) {
        assert!(full.contains("PRIVATE before <mark>FOUND</mark> after PRIVATE"));
        assert!(!shared.contains("PRIVATE") && !shared.contains("FOUND"));
        assert!(shared.contains("fever") && shared.contains("40%") && shared.contains("Made for sharing"));
    }
}

#[test]
fn sharing_leaves_out_a_long_label_from_a_callers_own_finder() {
    let mut comparison = comparison("fever, chills, rigors, sweats, aches, malaise", "7");
    comparison.findings.push(finding(FindingKind::Other, "lives alone above the old bakery", "7"));
    let page = Html::new().with_sharing(true).comparison(&comparison);
    assert!(page.contains("malaise") && !page.contains("bakery"));
}

#[test]
fn a_lead_is_set_apart_from_confirmed_findings() {
    for page in pages(Html::new(), "fever", "7") {
        let (confirmed, leads) = page.split_once(r#"id="leads""#).unwrap();
        assert!(confirmed.contains("fever") && !confirmed.contains("a lead"));
        assert!(leads.contains("a lead") && leads.contains(">unconfirmed<"));
    }
}

#[test]
fn a_difference_is_drawn_where_it_lies_on_its_axis() {
    // −30 points, from −36 to −24, on an axis of ±40 that spans 2% to 98%.
    let page = Html::new().comparison(&comparison("fever", "7"));
    assert!(page.contains(r#"x1="6.80%" x2="21.20%""#) && page.contains(r#"cx="14.00%""#));
    assert!(page.contains("−30 pts (−36 to −24)"));
}

#[test]
fn too_few_notes_show_no_p_value_in_the_headline() {
    let mut comparison = comparison("fever", "7");
    comparison.verdict = Verdict::TooFewNotes;
    assert!(Html::new().comparison(&comparison).contains(">Too few notes to tell</h1>"));
}
