use noteshift_report::{Chart, Page};

use crate::{AWKWARD, assert_no_commands, assert_stays_text};

#[test]
fn a_chart_is_held_linked_or_left_out() {
    let chart = Chart::bars("Deaths", ["2019"]).with_series("", [3.0]);
    let page =
        Page::new("Study").with_paragraph("One ward.").with_heading("Plots").with_chart("by year.svg", chart.clone());
    assert!(page.html().contains(&chart.html()));
    assert_eq!(page.markdown(), "# Study\n\nOne ward.\n\n## Plots\n\n![Deaths](by%20year.svg)\n");
    assert_eq!(page.terminal(), "Study\n═════\n\n  One ward.");
}

#[test]
fn users_text_stays_text() {
    let page = Page::new(AWKWARD).with_heading(AWKWARD).with_paragraph(AWKWARD);
    assert_stays_text(&page.html());
    assert_no_commands(&page.terminal());
    assert_eq!(page.markdown().matches(r"\<script\>").count(), 3);
}

#[test]
fn a_paragraph_cannot_start_a_list_or_a_heading() {
    for (text, expected) in [("- a", r"\- a"), ("12. a", r"12\. a"), ("# a\n# b", r"\# a \# b"), ("12 a", "12 a")] {
        assert_eq!(Page::new("t").with_paragraph(text).markdown(), format!("# t\n\n{expected}\n"));
    }
}
