use noteshift_core::{Period, Verdict};
use noteshift_report::Html;

use crate::results::{comparison, trend};
use crate::{AWKWARD, assert_stays_text};

fn pages(html: Html, label: &str, private: &str) -> [String; 2] {
    [html.comparison(&comparison(label, private)), html.trend(&trend(label, private))]
}

#[test]
fn users_text_stays_text() {
    for for_sharing in [false, true] {
        pages(Html::new().with_sharing(for_sharing), AWKWARD, AWKWARD).iter().for_each(|page| assert_stays_text(page));
    }
    assert_stays_text(&Html::new().named_comparison(&comparison("fever", "7"), [AWKWARD, "later"]));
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
fn a_page_has_the_size_the_evidence_and_each_words_own_figures() {
    for page in pages(Html::new(), "fever", "7") {
        assert!(page.contains(r#"<span class="size">size 29% (24% to 34%)</span></h1>"#));
        assert!(page.contains("<h3>any of “fever” or “chills”</h3>") && page.contains(">content<"));
        for (word, figures) in [("fever", "8% → 30%"), ("chills", "6% → 20%"), ("rigors", "6% → 15%")] {
            assert!(page.contains(&format!(r#"“{word}” <span class="values">{figures}<"#)), "{word}");
        }
        assert!(page.contains("7 before <mark>FOUND</mark> after 7"));
    }
}

#[test]
fn a_lead_is_set_apart_from_confirmed_findings() {
    for page in pages(Html::new(), "fever", "7") {
        let (confirmed, leads) = page.split_once(r#"id="leads""#).unwrap();
        let leads = leads.split_once("</section>").unwrap().0;
        assert!(confirmed.contains("fever") && !confirmed.contains("a lead"));
        assert!(leads.contains("a lead") && leads.contains(">unconfirmed<"));
        assert!(!leads.contains("class=\"bars\"") && !leads.contains(" pts "));
    }
}

#[test]
fn a_difference_is_drawn_where_it_lies_on_its_axis() {
    // B − A is +30 points, from +24 to +36, on an axis of ±40 that spans 2% to 98%.
    let page = Html::new().comparison(&comparison("fever", "7"));
    assert!(page.contains(r#"x1="78.80%" x2="93.20%""#) && page.contains(r#"cx="86.00%""#));
    assert!(page.contains("+30 pts (+24 to +36)"));
}

#[test]
fn too_few_notes_show_no_p_value_in_the_headline() {
    let mut comparison = comparison("fever", "7");
    comparison.verdict = Verdict::TooFewNotes;
    assert!(Html::new().comparison(&comparison).contains(">Too few notes to tell</h1>"));
}
