//! The page for a comparison.

use maud::{Markup, html};
use noteshift_core::{CheckedClaim, Comparison, Finding, MapPoint, Representative, Side, Unit};

use super::charts::{self, class};
use super::page::{self, Headline};
use super::{Html, columns, finding, notice};
use crate::{Cell, Chart, Table, plain, share, wording};

const START_OF_NOTE: usize = 240;
const MOST_OF_NOTE: usize = 6000;

impl Html {
    /// The page for a comparison.
    pub fn comparison(self, comparison: &Comparison) -> String {
        self.with_sides(comparison, None)
    }

    /// The same page, with these names for A and B in place of their files'. A page for sharing shows them too.
    pub fn named_comparison(self, comparison: &Comparison, names: [&str; 2]) -> String {
        self.with_sides(comparison, Some(names))
    }

    fn with_sides(self, comparison: &Comparison, names: Option<[&str; 2]>) -> String {
        let (mut shown, notice) = match self.for_sharing {
            true => {
                let (shown, withheld) = share::comparison(comparison);
                (shown, notice::sharing(&withheld))
            }
            false => (comparison.clone(), html! {}),
        };
        if let Some(names) = names {
            [shown.a.name, shown.b.name] = names.map(|name| Some(name.to_owned()));
        }
        self.page(&wording::comparison_headline(&shown), &shown.settings.version, body(&shown, notice))
    }
}

fn body(comparison: &Comparison, notice: Markup) -> Markup {
    let Comparison { verdict, p_value, size, ref settings, .. } = *comparison;
    let headline = Headline {
        words: &wording::comparison_headline(comparison),
        verdict,
        p_value,
        alpha: settings.alpha,
        size,
        size_in_words: wording::size_in_headline(verdict, size),
        sides: "A and B",
        chance: "A and B came from one source",
    };
    html! {
        header {
            (headline.markup())
            div #counts .sides {
                @for (side, tally) in [(Side::A, &comparison.a), (Side::B, &comparison.b)] {
                    div .side { (badge(side)) div { (page::source(tally)) } }
                }
            }
            (columns::summary(comparison))
        }
        (notice)
        (page::warnings(&comparison.warnings))
        @if !comparison.explanation.trim().is_empty() {
            section #explanation {
                h2 { "Explanation " small { (plain::line(&wording::author(comparison))) } }
                p .explanation { (plain::lines(&comparison.explanation)) }
            }
        }
        (findings(comparison))
        (columns::explained(comparison))
        (columns::segments(comparison))
        (claims(&comparison.claims))
        @if !comparison.map.is_empty() {
            section #map {
                h2 { "Map " small { "sides that overlap here can still differ in other directions" } }
                (map(&comparison.map).markup())
            }
        }
        (representatives(comparison))
        div .columns {
            (statistics(comparison))
            (page::settings(&settings.encoder, &[
                ("Detector", settings.detector.clone()),
                ("Finders", settings.finders.join(", ")),
                ("Permutations", wording::whole(settings.permutations)),
                ("Selector", format!("{}, {} a side", settings.selector, settings.k)),
                ("Significance level", settings.alpha.to_string()),
                ("Seed", settings.seed.to_string()),
            ]))
        }
    }
}

fn findings(comparison: &Comparison) -> Markup {
    let (confirmed, leads): (Vec<&Finding>, Vec<_>) = comparison.findings.iter().partition(|own| own.confirmed);
    html! {
        section #findings {
            h2 { "Confirmed findings " small { "each p-value allows for the whole search" } }
            @if confirmed.is_empty() { p .muted { "None to show." } } @else {
                div .finding.titles aria-hidden="true" {
                    span {} span { "Share of notes, or mean" } span { "B − A, with 95% interval" }
                }
                @for own in &confirmed {
                    article .finding {
                        div { (finding::title(own, html! { b class=(class(own.more_in)) { (direction(own)) } })) }
                        (charts::bars(own))
                        (charts::interval(own, &confirmed))
                        (finding::grounds(own))
                    }
                }
                @if let Some(note) = wording::about_rows(&[&comparison.a, &comparison.b]) { p .muted { (note) } }
            }
        }
        @if !leads.is_empty() {
            section #leads {
                h2 { "Leads " small { (wording::LEADS) } }
                @for lead in leads { (finding::lead(lead, "", html! {})) }
            }
        }
    }
}

fn direction(finding: &Finding) -> &'static str {
    match (finding.more_in, finding.unit) {
        (Side::B, Unit::Share) => "more in B",
        (Side::A, Unit::Share) => "less in B",
        (Side::B, _) => "higher in B",
        (Side::A, _) => "lower in B",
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
                                "B − A = " (wording::change(Unit::Share, [checked.value_a, checked.value_b], checked.interval))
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
         does not allow for the search, so a weak finding's change is likely overstated.",
    );
    html! { @if !table.is_empty() { section #statistics { h2 { "Statistics" } (table.markup()) } } }
}
