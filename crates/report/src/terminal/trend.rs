//! The summary of a trend.

use noteshift_core::{Direction, PeriodValue, Series, Trend};

use super::{MOST_LEADS, filled, label, leads_heading, paragraph, path, value, verdict};
use crate::{Cell, Table, plain, wording};

const MOST_FINDINGS_OF_A_CHANGE: usize = 3;
const WIDEST_SPARKLINE: usize = 24;

/// A summary of a trend in plain text, 100 columns wide, with no line break at its end.
pub fn trend_terminal(trend: &Trend) -> String {
    let (confirmed, leads): (Vec<_>, Vec<_>) = trend.findings.iter().partition(|series| series.finding.confirmed);
    let settings = &trend.settings;
    plain::blocks([
        summary(trend),
        changes(trend),
        findings(trend, "What rose or fell", &confirmed),
        findings(trend, &leads_heading(leads.len()), &leads[..leads.len().min(MOST_LEADS)]),
        format!("Encoder {}, seed {}", path(settings.encoder.name()), settings.seed),
    ])
}

fn summary(trend: &Trend) -> String {
    let name = trend.tally.name.as_ref().map(|name| format!("{}: ", path(name)));
    let mut lines = vec![
        verdict(wording::trend_headline(trend.verdict), trend.verdict, trend.p_value),
        paragraph(&format!("{}{}", name.unwrap_or_default(), wording::tally(&trend.tally))),
        paragraph(&wording::coverage(trend)),
    ];
    lines.extend(wording::largest(trend).map(|change| {
        paragraph(&format!("The largest of {} changes is {}.", trend.changes.len(), wording::when(trend, change)))
    }));
    lines.join("\n")
}

fn changes(trend: &Trend) -> String {
    let mut table =
        Table::new("When", ["change", "periods compared", "separation", "p"]).with_note(wording::about_changes(trend));
    for change in &trend.changes {
        let confirmed = change.findings.iter().filter(|finding| finding.confirmed).take(MOST_FINDINGS_OF_A_CHANGE);
        let remarks = confirmed.map(|finding| {
            format!("{} {}: {}", Direction::of(finding), wording::from_to(finding), plain::line(&finding.label))
        });
        let cells = [
            wording::when(trend, change).into(),
            wording::compared(trend, change.window).into(),
            change.separation.map(|separation| Cell::number(separation, 2)).into(),
            Cell::p_value(change.p_value),
        ];
        table.push_with_remarks(cells, remarks.collect());
    }
    filled(&table)
}

fn findings(trend: &Trend, title: &str, findings: &[&Series]) -> String {
    let span = wording::run(trend, 0..trend.periods.len());
    let rows = findings.iter().map(|series| {
        let finding = &series.finding;
        [
            finding.kind.to_string().into(),
            label(finding).into(),
            sparkline(&series.values).into(),
            format!("{} {}", series.direction, wording::period(trend, series.window.boundary)).into(),
            value(finding.unit, finding.value_a),
            value(finding.unit, finding.value_b),
            Cell::p_value(finding.p_value),
        ]
    });
    filled(
        &Table::new(title, ["kind", "label", &plain::head(&span, WIDEST_SPARKLINE), "change", "from", "to", "p"])
            .with_rows(rows),
    )
}

/// A block for each period, or for each few, from the lowest value to the highest.
fn sparkline(values: &[Option<PeriodValue>]) -> String {
    const BLOCKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let mean = |periods: &[Option<PeriodValue>]| {
        let notes: usize = periods.iter().flatten().map(|estimate| estimate.notes).sum();
        periods.iter().flatten().map(|estimate| estimate.value * estimate.notes as f64).sum::<f64>() / notes as f64
    };
    let means: Vec<f64> = values.chunks(values.len().div_ceil(WIDEST_SPARKLINE).max(1)).map(mean).collect();
    let (low, high) = (means.iter().copied().fold(f64::NAN, f64::min), means.iter().copied().fold(f64::NAN, f64::max));
    let block = |mean: &f64| BLOCKS[(((mean - low) / (high - low) * 7.0).round() as usize).min(7)];
    means.iter().map(|mean| if mean.is_nan() { '·' } else { block(mean) }).collect()
}
