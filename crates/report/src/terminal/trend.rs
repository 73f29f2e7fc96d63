//! The summary of a trend.

use noteshift_core::{Direction, PeriodValue, Series, Trend};

use super::remarks::{parts, related, room};
use super::{MOST_LEADS, Terminal, filled, label, leads_heading, path, value, verdict};
use crate::{Cell, Table, plain, wording};

const MOST_FINDINGS_OF_A_CHANGE: usize = 3;
const WIDEST_SPARKLINE: usize = 24;

/// A summary of a trend in plain text, 100 columns wide, with no line break at its end.
pub fn trend_terminal(trend: &Trend) -> String {
    Terminal::new().trend(trend)
}

impl Terminal {
    /// A summary of a trend.
    pub fn trend(self, trend: &Trend) -> String {
        let (confirmed, leads): (Vec<_>, Vec<_>) = trend.findings.iter().partition(|series| series.finding.confirmed);
        let settings = &trend.settings;
        plain::blocks([
            summary(self, trend),
            findings(self, trend, &confirmed),
            changes(self, trend),
            filled(self, &wording::trend_segments(trend)),
            self::leads(self, trend, &leads),
            self.fit(&format!("Encoder {}, seed {}", path(settings.encoder.name()), settings.seed), "").join("\n"),
        ])
    }
}

fn summary(terminal: Terminal, trend: &Trend) -> String {
    let name = trend.tally.name.as_ref().map(|name| format!("{}: ", path(name)));
    let headline = wording::trend_headline(trend);
    let sentences = [
        wording::about_size(trend.verdict, trend.size, wording::BEFORE_AND_AFTER),
        Some(format!("{}{}", name.unwrap_or_default(), wording::tally(&trend.tally))),
        Some(wording::coverage(trend)),
    ];
    let headline = verdict(terminal, headline, trend.verdict, trend.p_value, wording::trend_size(trend));
    [headline]
        .into_iter()
        .chain(sentences.iter().flatten().map(|text| terminal.paragraph(text)))
        .collect::<Vec<_>>()
        .join("\n")
}

fn changes(terminal: Terminal, trend: &Trend) -> String {
    let mut table =
        Table::new("When the notes changed as a whole", ["change", "periods compared", "size (95% interval)", "p"])
            .with_note(wording::about_changes(trend));
    for change in &trend.changes {
        let confirmed = change.findings.iter().filter(|finding| finding.confirmed).take(MOST_FINDINGS_OF_A_CHANGE);
        let remarks = confirmed.map(|finding| {
            format!("{} {}: {}", Direction::of(finding), wording::from_to(&finding.figures()), label(finding))
        });
        let cells = [
            wording::when(trend, change).into(),
            wording::compared(trend, change.window).into(),
            wording::size(change.size).map(|size| Cell::figures(size, Vec::new())).into(),
            Cell::p_value(change.p_value),
        ];
        table.push_with_remarks(cells, remarks.collect());
    }
    filled(terminal, &table)
}

fn findings(terminal: Terminal, trend: &Trend, findings: &[&Series]) -> String {
    let span = plain::head(&wording::run(trend, 0..trend.periods.len()), WIDEST_SPARKLINE);
    let notes = [wording::unlisted(trend), wording::about_rows(&[&trend.tally]).map(String::from)];
    let mut table = Table::new("What rose or fell", ["about", "finding", &span, "change", "from", "to", "p"])
        .with_note(Vec::from_iter(notes.into_iter().flatten()).join(" "));
    for series in findings {
        let course =
            textwrap::wrap(&wording::course(trend, series), room(terminal)).into_iter().map(String::from).collect();
        let remarks = [course, parts(terminal, &series.finding), related(terminal, &series.finding.related)];
        table.push_with_remarks(
            row(series, [sparkline(&series.values), wording::onset(trend, series)]),
            remarks.concat(),
        );
    }
    filled(terminal, &table)
}

/// A lead has no sparkline, which would stretch noise to its full height.
fn leads(terminal: Terminal, trend: &Trend, leads: &[&Series]) -> String {
    let rows = leads.iter().take(MOST_LEADS).map(|lead| row(lead, [wording::period(trend, lead.window.boundary)]));
    filled(
        terminal,
        &Table::new(leads_heading(leads.len()), ["about", "lead", "at", "from", "to", "p"]).with_rows(rows),
    )
}

fn row(series: &Series, between: impl IntoIterator<Item = String>) -> Vec<Cell> {
    let finding = &series.finding;
    let words = [finding.about.to_string(), label(finding)].into_iter().chain(between).map(Cell::from);
    let values = [finding.value_a, finding.value_b].map(|own| value(finding.unit, own));
    words.chain(values).chain([Cell::p_value(finding.p_value)]).collect()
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
