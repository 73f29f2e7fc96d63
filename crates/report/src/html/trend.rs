//! The page for a trend.

use maud::{Markup, html};
use noteshift_core::{ChangePoint, Direction, Finding, Interval, PeriodValue, Series, Trend, Unit};

use super::{Html, page};
use crate::{Cell, Chart, Table, plain, wording};

const FINDINGS_OF_A_CHANGE_IN_VIEW: usize = 3;

impl Html {
    /// The page for a trend.
    pub fn trend(&self, trend: &Trend) -> String {
        let settings = &trend.settings;
        let headline = wording::trend_headline(trend.verdict);
        let (confirmed, leads): (Vec<_>, Vec<_>) = trend.findings.iter().partition(|series| series.finding.confirmed);
        let order = settings.date_order.as_ref().map(|order| format!(", {order}")).unwrap_or_default();
        let coverage = plain::line(&wording::coverage(trend));
        let cap = wording::count(settings.per_period, "note");
        let body = html! {
            header {
                (page::verdict(headline, trend.verdict, trend.p_value, settings.alpha, "the notes had never changed"))
                div #counts .sides {
                    div .side { div { (self.source(&trend.tally)) br; span { (coverage) } } }
                }
            }
            (self.sharing_notice())
            (self.warnings(&trend.warnings))
            @if !trend.changes.is_empty() {
                section #changes {
                    h2 { "When " small { "each p-value allows for the choice of periods" } }
                    @for change in &trend.changes { (self.change(trend, change)) }
                    p .muted { (wording::about_changes(trend)) }
                }
            }
            section #findings {
                h2 { "What rose or fell " small { "with 95% intervals; a dashed line marks where it was found" } }
                @if confirmed.is_empty() { p .muted { "Nothing is confirmed." } }
                @for series in confirmed { (self.series(trend, series)) }
            }
            @if !leads.is_empty() {
                section #leads {
                    h2 { "Leads " small { (wording::LEADS) } }
                    @for series in leads { (self.series(trend, series)) }
                }
            }
            div .columns {
                (periods(trend))
                (self.settings(&settings.encoder, &[
                    ("Detector", settings.detector.clone()),
                    ("Finders", settings.finders.join(", ")),
                    ("Dates", format!("{}{order}", settings.date)),
                    ("Periods", format!("by {}, at most {cap} each", settings.by)),
                    ("Boundaries tested", trend.tested.to_string()),
                    ("Significance level", settings.alpha.to_string()),
                    ("Seed", settings.seed.to_string()),
                ]))
            }
        };
        self.page(headline, &settings.version, body)
    }

    fn change(self, trend: &Trend, change: &ChangePoint) -> Markup {
        let confirmed = change.findings.iter().filter(|finding| finding.confirmed);
        let item = |finding: &Finding| {
            html! {
                li {
                    span { (direction(Direction::of(finding))) " " (wording::from_to(finding)) } " "
                    span { (self.label(finding)) }
                }
            }
        };
        let items: Vec<Markup> = confirmed.map(item).collect();
        let (in_view, folded) = items.split_at(items.len().min(FINDINGS_OF_A_CHANGE_IN_VIEW));
        html! {
            article .change {
                div {
                    h3 {
                        (wording::when(trend, change))
                        @if wording::largest(trend) == Some(change) { " " span .tag.solid { "largest" } }
                    }
                    p .tags { (wording::compared(trend, change.window)) }
                    p .tags {
                        @if let Some(separation) = change.separation { (format!("separation {separation:.2} · ")) }
                        "p\u{a0}=\u{a0}" (wording::p_value(change.p_value))
                    }
                }
                div {
                    @if items.is_empty() { p .muted { "No single finding is strong enough to confirm." } }
                    ul { @for item in in_view { (item) } }
                    @if !folded.is_empty() {
                        details {
                            summary { (wording::count(folded.len(), "more finding")) }
                            ul { @for item in folded { (item) } }
                        }
                    }
                }
            }
        }
    }

    fn series(self, trend: &Trend, series: &Series) -> Markup {
        let finding = &series.finding;
        let moved = html! {
            (direction(series.direction)) " " (wording::from_to(finding)) ", " (wording::compared(trend, series.window))
        };
        let point = |estimate: &Option<PeriodValue>| {
            estimate.map_or((f64::NAN, Interval::default()), |estimate| (estimate.value, estimate.interval))
        };
        let chart = Chart::lines("", names(trend)).with_intervals("", series.values.iter().map(point));
        let chart = if finding.unit == Unit::Share { chart.with_percentages().with_range(0.0, 0.0) } else { chart };
        let name =
            format!("{} by {}", if finding.unit == Unit::Share { "Share of notes" } else { "Mean" }, trend.settings.by);
        html! {
            article .series {
                div { (self.title(finding, moved)) (self.grounds(finding)) }
                (chart.small(&name, Some(series.window.boundary)))
            }
        }
    }
}

fn names(trend: &Trend) -> impl Iterator<Item = &str> {
    trend.periods.iter().map(|period| period.name.as_str())
}

fn direction(direction: Direction) -> Markup {
    let (class, arrow) = if direction == Direction::Rose { ("b", "▲") } else { ("a", "▼") };
    html! { b class=(class) { span aria-hidden="true" { (arrow) "\u{a0}" } (direction) } }
}

fn periods(trend: &Trend) -> Markup {
    let notes = trend.periods.iter().map(|period| period.notes as f64);
    let rows = trend
        .periods
        .iter()
        .map(|period| [Cell::from(period.name.as_str()), period.notes.into(), period.sampled.into()]);
    let chart = Chart::lines("", names(trend)).with_series("", notes).with_range(0.0, 0.0);
    html! {
        section #periods {
            h2 { "Notes in each period" }
            (chart.small("Notes in each period", None))
            details { summary { "as a table" } (Table::new("", ["period", "notes", "read"]).with_rows(rows).markup()) }
        }
    }
}
