//! The page for a trend.

use maud::{Markup, html};
use noteshift_core::{ChangePoint, Direction, Finding, Interval, Period, PeriodValue, Series, Trend, Unit};

use super::page::{self, Headline};
use super::{Html, finding, notice};
use crate::{Cell, Chart, Table, plain, share, wording};

const FINDINGS_OF_A_CHANGE_IN_VIEW: usize = 3;

impl Html {
    /// The page for a trend.
    pub fn trend(&self, trend: &Trend) -> String {
        // A shared page has the headline of all the findings, shown or not.
        let words = wording::trend_headline(trend);
        let body = match self.for_sharing {
            true => {
                let (shown, withheld) = share::trend(trend);
                body(&shown, words, notice::sharing(&withheld))
            }
            false => body(trend, words, html! {}),
        };
        self.page(words, &trend.settings.version, body)
    }
}

fn body(trend: &Trend, words: &'static str, notice: Markup) -> Markup {
    let Trend { verdict, p_value, size, ref settings, .. } = *trend;
    let headline = Headline {
        words,
        verdict,
        p_value,
        alpha: settings.alpha,
        size,
        size_in_words: wording::trend_size(trend),
        sides: wording::BEFORE_AND_AFTER,
        chance: "the notes had never changed",
    };
    let (confirmed, leads): (Vec<_>, Vec<_>) = trend.findings.iter().partition(|series| series.finding.confirmed);
    let order = settings.date_order.as_ref().map(|order| format!(", {order}")).unwrap_or_default();
    let cap = wording::count(settings.per_period, "note");
    html! {
        header {
            (headline.markup())
            div #counts .sides {
                div .side { div { (page::source(&trend.tally)) p { span { (plain::line(&wording::coverage(trend))) } } } }
            }
        }
        (notice)
        (page::warnings(&trend.warnings))
        section #findings {
            h2 { "What rose or fell " small { "with 95% intervals; a dashed line marks the onset" } }
            @if confirmed.is_empty() { p .muted { "No confirmed finding to show." } }
            @for own in &confirmed { (series(trend, own)) }
            @if let Some(note) = wording::unlisted(trend) { p .muted { (note) } }
            @if let Some(note) = wording::about_rows(&[&trend.tally]) && !confirmed.is_empty() { p .muted { (note) } }
        }
        @if !trend.changes.is_empty() {
            section #changes {
                h2 { "When the notes changed as a whole " small { "each p-value allows for the choice of periods" } }
                @for own in &trend.changes { (change(trend, own)) }
                p .muted { (wording::about_changes(trend)) }
            }
        }
        @if !trend.segments.is_empty() { section #segments { (wording::trend_segments(trend).markup()) } }
        @if !leads.is_empty() {
            section #leads {
                h2 { "Leads " small { (wording::LEADS) } }
                @for lead in leads {
                    @let compared = format!(", {}", wording::compared(trend, lead.window));
                    (finding::lead(&lead.finding, &compared, chart(trend, lead)))
                }
            }
        }
        div .columns {
            (periods(trend))
            (page::settings(&settings.encoder, &[
                ("Detector", settings.detector.clone()),
                ("Finders", settings.finders.join(", ")),
                ("Dates", format!("{}{order}", settings.date)),
                ("Periods", format!("by {}, at most {cap} each", settings.by)),
                ("Boundaries tested", trend.tested.to_string()),
                ("Significance level", settings.alpha.to_string()),
                ("Seed", settings.seed.to_string()),
            ]))
        }
    }
}

fn change(trend: &Trend, change: &ChangePoint) -> Markup {
    let confirmed = change.findings.iter().filter(|finding| finding.confirmed);
    let item = |own: &Finding| {
        html! {
            li {
                span { (direction(Direction::of(own))) " " (wording::from_to(&own.figures())) } " "
                span { span .tag { (own.about) } " " (finding::label(own)) }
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
                    @if wording::largest(trend).is_some_and(|largest| largest.window == change.window) {
                        " " span .tag.solid { "largest" }
                    }
                }
                p .tags { (wording::compared(trend, change.window)) }
                p .tags {
                    @if let Some(size) = wording::size(change.size) { "size " (size) " · " }
                    "p\u{a0}=\u{a0}" (wording::p_value(change.p_value))
                }
            }
            div {
                @if items.is_empty() { p .muted { "No confirmed finding to show." } }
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

fn series(trend: &Trend, series: &Series) -> Markup {
    let own = &series.finding;
    let moved = html! {
        (direction(series.direction)) " " (wording::from_to(&own.figures())) ", " (wording::compared(trend, series.window))
    };
    html! {
        article .series {
            div { (finding::title(own, moved)) p .course { (wording::course(trend, series)) } (finding::grounds(own)) }
            (chart(trend, series))
        }
    }
}

fn chart(trend: &Trend, series: &Series) -> Markup {
    let is_share = series.finding.unit == Unit::Share;
    let point = |estimate: &Option<PeriodValue>| {
        estimate.map_or((f64::NAN, Interval::default()), |estimate| (estimate.value, estimate.interval))
    };
    let chart = Chart::lines("", names(trend)).with_intervals("", series.values.iter().map(point));
    let chart = if is_share { chart.with_percentages().with_range(0.0, 0.0) } else { chart };
    let name = format!("{} by {}", if is_share { "Share of notes" } else { "Mean" }, trend.settings.by);
    chart.small(&name, Some(series.window.boundary))
}

fn names(trend: &Trend) -> impl Iterator<Item = &str> {
    trend.periods.iter().map(|period| period.name.as_str())
}

fn direction(direction: Direction) -> Markup {
    let (class, arrow) = if direction == Direction::Rose { ("b", "▲") } else { ("a", "▼") };
    html! { b class=(class) { span aria-hidden="true" { (arrow) "\u{a0}" } (direction) } }
}

fn periods(trend: &Trend) -> Markup {
    // Every period has a row, so one with none is masked.
    let counted = |period: &Period, count: usize| (period.notes + period.skipped > 0).then_some(count);
    let notes = trend.periods.iter().map(|period| counted(period, period.notes).map_or(f64::NAN, |notes| notes as f64));
    let columns = if trend.periods.iter().any(|period| period.skipped > 0) { 4 } else { 3 };
    let row = |period: &Period| {
        let counts = [period.notes, period.sampled, period.skipped].map(|count| Cell::from(counted(period, count)));
        [Cell::from(period.name.as_str())].into_iter().chain(counts).take(columns)
    };
    let header = ["period", "notes", "read", "blank rows"].into_iter().take(columns);
    let chart = Chart::lines("", names(trend)).with_series("", notes).with_range(0.0, 0.0);
    html! {
        section #periods {
            h2 { "Notes in each period" }
            (chart.small("Notes in each period", None))
            details { summary { "as a table" } (Table::new("", header).with_rows(trend.periods.iter().map(row)).markup()) }
        }
    }
}
