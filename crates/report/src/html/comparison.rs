//! The page for a comparison.

use maud::{Markup, html};
use noteshift_core::{CheckedClaim, Comparison, Finding, MapPoint, Representative, Side, Unit};

use super::charts::{self, class};
use super::{Html, page};
use crate::{Cell, Chart, Table, plain, wording};

const START_OF_NOTE: usize = 240;
const MOST_OF_NOTE: usize = 6000;

impl Html {
    /// The page for a comparison.
    pub fn comparison(self, comparison: &Comparison) -> String {
        let Comparison { verdict, p_value, settings, .. } = comparison;
        let headline = wording::headline(*verdict);
        let body = html! {
            header {
                (page::verdict(headline, *verdict, *p_value, settings.alpha, "A and B came from one source"))
                div #counts .sides {
                    @for (side, tally) in [(Side::A, &comparison.a), (Side::B, &comparison.b)] {
                        div .side { (badge(side)) div { (self.source(tally)) } }
                    }
                }
            }
            (self.sharing_notice())
            (self.warnings(&comparison.warnings))
            @if !self.for_sharing && !comparison.explanation.trim().is_empty() {
                section #explanation {
                    h2 { "Explanation " small { (plain::line(&wording::author(comparison))) } }
                    p .explanation { (plain::lines(&comparison.explanation)) }
                }
            }
            (self.findings(&comparison.findings))
            @if !self.for_sharing { (claims(&comparison.claims)) }
            @if !comparison.map.is_empty() {
                section #map {
                    h2 { "Map " small { "sides that overlap here can still differ in other directions" } }
                    (map(&comparison.map).markup())
                }
            }
            @if !self.for_sharing { (representatives(comparison)) }
            div .columns {
                (statistics(comparison))
                (self.settings(&settings.encoder, &[
                    ("Detector", settings.detector.clone()),
                    ("Finders", settings.finders.join(", ")),
                    ("Permutations", wording::whole(settings.permutations)),
                    ("Selector", format!("{}, {} a side", settings.selector, settings.k)),
                    ("Significance level", settings.alpha.to_string()),
                    ("Seed", settings.seed.to_string()),
                ]))
            }
        };
        self.page(headline, &settings.version, body)
    }

    fn findings(self, findings: &[Finding]) -> Markup {
        let (confirmed, leads): (Vec<_>, Vec<_>) = findings.iter().partition(|finding| finding.confirmed);
        let list = |listed: &[&Finding]| {
            html! {
                div .finding.titles aria-hidden="true" {
                    span {} span { "Share of notes, or mean" } span { "A − B, with 95% interval" }
                }
                @for finding in listed {
                    article .finding {
                        @let direction = html! { b class=(class(finding.more_in)) { "more in " (finding.more_in) } };
                        div { (self.title(finding, direction)) }
                        (charts::bars(finding))
                        (charts::interval(finding, findings))
                        (self.grounds(finding))
                    }
                }
            }
        };
        html! {
            section #findings {
                h2 { "Confirmed findings " small { "each p-value allows for the whole search" } }
                @if confirmed.is_empty() { p .muted { "None." } } @else { (list(&confirmed)) }
            }
            @if !leads.is_empty() {
                section #leads { h2 { "Leads " small { (wording::LEADS) } } (list(&leads)) }
            }
        }
    }
}

fn badge(side: Side) -> Markup {
    html! { span class={ "badge " (class(side)) } { (side) } }
}

fn claims(claims: &[CheckedClaim]) -> Markup {
    html! {
        @if !claims.is_empty() {
            section #claims {
                h2 { "The explanation's claims " small { "tested on notes that its writer did not see" } }
                @for checked in claims {
                    @let phrases: Vec<_> = checked.claim.phrases.iter().map(|phrase| plain::line(phrase)).collect();
                    article .claim {
                        span .tag.solid[checked.held].unconfirmed[!checked.held] {
                            @if checked.held { "held" } @else { "not held" }
                        }
                        div {
                            h3 { (plain::line(&checked.claim.statement)) }
                            p .muted {
                                "Claimed to be more common in " (checked.claim.more_in) ": " (phrases.join("; ")) ". "
                                "Found in " (Unit::Share.format(checked.value_a)) " of A and "
                                (Unit::Share.format(checked.value_b)) " of B, "
                                (wording::difference(Unit::Share, checked.value_a - checked.value_b, checked.interval))
                                ", p = " (wording::p_value(checked.p_value))
                                ", on " (wording::count(checked.notes, "note")) "."
                            }
                        }
                    }
                }
            }
        }
    }
}

fn representatives(comparison: &Comparison) -> Markup {
    let sides = [(Side::A, &comparison.representatives.a), (Side::B, &comparison.representatives.b)];
    html! {
        @if sides.iter().any(|(_, picks)| !picks.is_empty()) {
            section #representatives {
                h2 { "Representatives " small { (wording::about_representatives(comparison.verdict)) } }
                div .columns {
                    @for (side, picks) in sides { div { @for pick in picks { (representative(side, pick)) } } }
                }
            }
        }
    }
}

fn representative(side: Side, pick: &Representative) -> Markup {
    let text = plain::line(&pick.text);
    let start = plain::head(&text, START_OF_NOTE);
    html! {
        article .note {
            p .tags {
                (badge(side)) " " strong { "note " (plain::line(&pick.id)) } " · score " (format!("{:+.3}", pick.score))
                @if pick.side != side { " · " span .tag.unconfirmed { "came from " (pick.side) } }
            }
            p { (start) }
            @if start != text {
                details { summary { "read on" } p .whole { (plain::head(&plain::lines(&pick.text), MOST_OF_NOTE)) } }
            }
        }
    }
}

fn map(points: &[MapPoint]) -> Chart {
    let of =
        |side: Side| points.iter().filter(move |point| point.side == side).map(|point| point.position.map(f64::from));
    Chart::scatter("", [Side::A, Side::B].map(|side| (format!("a note of {side}"), of(side))))
        .with_x_label("first principal component of the embeddings")
        .with_y_label("second component")
}

fn statistics(comparison: &Comparison) -> Markup {
    let rows = comparison.statistics.iter().map(|statistic| {
        [statistic.name.as_str().into(), Cell::number(statistic.value, 4), Cell::p_value(statistic.p_value)]
    });
    let table = Table::new("", ["statistic", "value", "its own p"]).with_rows(rows).with_note(
        "The verdict's p-value allows for having looked at all of these. A finding's interval, unlike its p-value, \
         does not allow for the search, so the size of a weak finding is likely overstated.",
    );
    html! { @if !table.is_empty() { section #statistics { h2 { "Statistics" } (table.markup()) } } }
}
