//! A check, and the whole history, as pages.

use noteshift_core::Unit;
use noteshift_report::{Cell, Chart, Page, Table, versioned_json};

use super::{counted, listed};
use crate::series::{Family, Kind, Series};
use crate::{Alert, Change, Check, Checked, Monitor, Point, Status};

const SCHEMA: u32 = 1;
const MOST_RELATED: usize = 6;
const RECENT_VALUES: usize = 6;

impl Check {
    /// Indented JSON that is safe to print.
    pub fn json(&self) -> String {
        versioned_json(SCHEMA, self)
    }

    /// The new alerts with their evidence, then those that ended or go on.
    pub fn page(&self) -> Page {
        let periods = listed(&self.periods.iter().map(|period| &period.name).collect::<Vec<_>>());
        let mut page = Page::new(match self.alerts.len() {
            0 => format!("{periods}: no new alert"),
            1 => format!("{periods}: 1 new alert"),
            count => format!("{periods}: {count} new alerts"),
        });
        page = self.periods.iter().map(Checked::in_words).fold(page, Page::with_paragraph);
        page = self.alerts.iter().fold(page, with_alert);
        for (heading, alerts) in [("Ended", &self.ended), ("Still open", &self.open)] {
            if !alerts.is_empty() {
                page = page.with_heading(heading).with_table(alerts_table(alerts));
            }
        }
        if !self.noticed.is_empty() {
            page =
                page.with_heading("Noticed, and an alert if it lasts").with_table(changes_table(self.noticed.iter()));
        }
        self.warnings.iter().map(|warning| format!("Warning: {warning}.")).fold(page, Page::with_paragraph)
    }
}

impl Checked {
    fn in_words(&self) -> String {
        let Self { name, rows, baseline, .. } = self;
        let remarks = [
            (self.replaced, " It replaces the earlier check."),
            (self.late, " It came late."),
            (self.broken, " Its feed is broken, so it is not taken as ordinary."),
        ];
        let remarks: String = remarks.iter().filter(|remark| remark.0).map(|remark| remark.1).collect();
        let model = self.model.as_ref().map(|model| format!(" By its scores alone: {}", model.headline()));
        format!(
            "{name} has {rows} rows, and was held against {baseline} earlier periods.{remarks}{}",
            model.unwrap_or_default()
        )
    }
}

impl Monitor {
    /// What is known, in a sentence.
    pub fn in_words(&self) -> String {
        let (Some(first), Some(last)) = (self.periods.first(), self.periods.last()) else { return String::new() };
        format!(
            "The history has {} rows in {}, from {} to {}. False alerts are held to {} of ordinary {}s.",
            self.periods.iter().map(|period| period.rows).sum::<usize>(),
            counted(self.periods.len(), self.settings.step),
            first.name,
            last.name,
            format_args!("{}%", (100.0 * self.settings.false_alerts) as f32),
            self.settings.step
        )
    }

    /// Every alert, as indented JSON that is safe to print.
    pub fn json(&self) -> String {
        versioned_json(SCHEMA, &std::collections::BTreeMap::from([("alerts", self.alerts())]))
    }

    /// The open alerts, the history and every earlier alert. Like the state, it holds no note and no id.
    pub fn page(&self) -> Page {
        let mut alerts = self.alerts();
        alerts.sort_by(|x, y| y.since.cmp(&x.since));
        let (open, earlier): (Vec<Alert>, Vec<Alert>) =
            alerts.into_iter().partition(|alert| alert.status == Status::Open);
        let mut page = Page::new(match open.len() {
            0 => "Monitor: no open alert".to_owned(),
            1 => "Monitor: 1 open alert".to_owned(),
            count => format!("Monitor: {count} open alerts"),
        });
        page = page.with_paragraph(self.in_words());
        if !open.is_empty() {
            page = page.with_table(alerts_table(&open));
        }
        page = self.with_history(page.with_heading("History"));
        page = open.iter().fold(page, with_alert);
        if !earlier.is_empty() {
            page = page.with_heading("Earlier alerts").with_table(alerts_table(&earlier));
        }
        page
    }

    fn with_history(&self, page: Page) -> Page {
        let names = || self.periods.iter().map(|period| period.name.as_str());
        let rows = || self.periods.iter().map(|period| period.rows as f64);
        let alerted = self.periods.iter().map(|period| self.episodes.iter().any(|own| own.first() == period.number));
        let volume = Chart::lines("Rows, and the periods that raised an alert", names())
            .with_series("rows", rows())
            .with_series("alert", rows().zip(alerted).map(|(rows, alerted)| if alerted { rows } else { f64::NAN }))
            .with_range(0.0, 1.0);
        let latest = self.periods.iter().rev().find_map(|period| period.summary.as_ref());
        let is_shown = |series: &&Series| series.kind == Kind::Overall || series.kind.family() == Family::Questions;
        let shown = latest.into_iter().flat_map(|summary| summary.measures.keys()).filter(is_shown).enumerate();
        shown.fold(page.with_chart("rows.svg", volume), |page, (place, series)| {
            let chart = chart(&capitalised(&series.title()), series.kind.unit(), &self.history(series, None));
            page.with_chart(format!("history-{place}.svg"), chart)
        })
    }
}

fn with_alert(page: Page, alert: &Alert) -> Page {
    let change = &alert.change;
    let up_to = alert.history.iter().take_while(|point| point.period < alert.since).collect::<Vec<_>>();
    let before = up_to[up_to.len().saturating_sub(RECENT_VALUES)..].iter();
    let before: Vec<String> = before.map(|point| figure(change.unit, point.value, point.at_most)).collect();
    let mut page = page
        .with_heading(format!("Alert {}, since {}", alert.id, alert.since))
        .with_paragraph(alert.label.as_str())
        .with_table(changes_table([change].into_iter().chain(&alert.related)))
        .with_paragraph(format!("Before that, {}: {}.", change.title, before.join(", ")))
        .with_chart(
            format!("alert-{}.svg", alert.id),
            chart(&capitalised(&change.title), change.unit, &alert.history).with_reference(change.ordinary),
        );
    if !alert.evidence.is_empty() {
        let quoted = alert.evidence.iter().map(|own| {
            let text = if own.text.trim().is_empty() { "(blank)".to_owned() } else { format!("[{}]", own.text) };
            [own.id.as_str().into(), format!("{}{text}{}", own.before, own.after).into()]
        });
        page = page.with_table(Table::new("", ["note", "evidence"]).with_rows(quoted));
    }
    page
}

fn chart(title: &str, unit: Unit, points: &[Point]) -> Chart {
    let gap = Point { period: "…".to_owned(), value: f64::NAN, at_most: false, follows_gap: false };
    let points: Vec<&Point> =
        points.iter().flat_map(|own| own.follows_gap.then_some(&gap).into_iter().chain([own])).collect();
    let values =
        |at_most: bool| points.iter().map(move |own| if own.at_most == at_most { own.value } else { f64::NAN });
    let mut chart =
        Chart::lines(title, points.iter().map(|point| point.period.as_str())).with_series("", values(false));
    if points.iter().any(|point| point.at_most) {
        chart = chart.with_series("at most: too rare to be kept", values(true));
    }
    if unit == Unit::Share { chart.with_percentages().with_range(0.0, 0.01) } else { chart }
}

fn changes_table<'a>(changes: impl Iterator<Item = &'a Change> + Clone) -> Table {
    let row = |own: &Change| {
        let figures = [figure(own.unit, own.ordinary, own.ordinary_at_most), figure(own.unit, own.value, false)];
        [own.title.to_string()].into_iter().chain(figures).map(Cell::from)
    };
    let table =
        Table::new("", ["what moved", "ordinary", "found"]).with_rows(changes.clone().take(MOST_RELATED).map(row));
    match changes.skip(MOST_RELATED).count() {
        0 => table,
        more => table.with_note(format!("And {more} more, which the JSON lists.")),
    }
}

fn alerts_table(alerts: &[Alert]) -> Table {
    let row = |alert: &Alert| {
        let Change { unit, ordinary, ordinary_at_most, .. } = alert.change;
        let status = match (alert.status, &alert.ended) {
            (Status::Accepted, _) => ", accepted".to_owned(),
            (Status::Muted, _) => ", muted".to_owned(),
            (_, Some(ended)) => format!(", ended {ended}"),
            _ => String::new(),
        };
        let found = if alert.status == Status::Open { alert.latest } else { alert.change.value };
        let figures = [figure(unit, ordinary, ordinary_at_most), figure(unit, found, false)];
        let words = [alert.id.to_string(), format!("{}{status}", alert.since), alert.label.to_string()];
        words.into_iter().chain(figures).map(Cell::from)
    };
    Table::new("", ["alert", "since", "what", "ordinary", "found"]).with_rows(alerts.iter().map(row))
}

fn capitalised(title: &str) -> String {
    let mut letters = title.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn figure(unit: Unit, value: f64, at_most: bool) -> String {
    format!("{}{}", if at_most { "≤ " } else { "" }, unit.format(value))
}
