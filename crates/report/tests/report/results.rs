//! Results with every field filled in.

use noteshift_core::{
    ChangePoint, CheckedClaim, Claim, Comparison, ComparisonSettings, Detection, EncoderInfo, Evidence, Figures,
    Finding, FindingKind, Headcount, Interval, MapPoint, Note, Period, PeriodValue, Representative, Score, Series,
    Side, Size, Span, Statistic, Support, Tally, Trend, TrendSettings, Unit, Verdict, Window,
};

/// So many patients have a property, and so many lack it.
pub(crate) fn support(with: usize, without: usize) -> Support {
    Support::new(Headcount::new(with, 0), Headcount::new(without, 0))
}

/// A word that so many of the 200 patients on each side have.
pub(crate) fn word(label: &str, patients: [usize; 2]) -> Figures {
    let mut word = Figures::new(FindingKind::Term, label, Unit::Share, patients.map(|count| count as f64 / 200.0));
    word.support = patients.map(|count| support(count, 200 - count));
    word
}

/// A confirmed finding at 10% against 40%. `private` fills whatever may quote or name a note, or is one patient's.
pub(crate) fn finding(kind: FindingKind, label: &str, private: &str) -> Finding {
    let note = Note::new(private, format!("{private} before FOUND after {private}"));
    let start = private.len() + " before ".len();
    let mut finding = Finding::new(kind, label, Unit::Share, 0.1, 0.4);
    (finding.confirmed, finding.p_value, finding.interval) = (true, 0.002, Interval::new(-0.36, -0.24));
    finding.definition = private.into();
    finding.support = [support(20, 180), support(80, 120)];
    finding.related = vec![word("rigors", [12, 30]), word(private, [0, 1])];
    finding.merged = vec![private.into()];
    finding.evidence = vec![Evidence::new(Side::B, &note, Span::new(start, start + "FOUND".len())).unwrap(); 2];
    finding
}

fn findings(label: &str, private: &str) -> Vec<Finding> {
    let mut lead = finding(FindingKind::Term, "a lead", private);
    (lead.confirmed, lead.p_value) = (false, 0.4);
    let mut theme = finding(FindingKind::Theme, &format!("{label}, chills"), private);
    theme.parts = vec![word(label, [16, 60]), word("chills", [12, 40])];
    let mut template = finding(FindingKind::Template, private, private);
    template.support = [support(1, 199), support(10, 190)];
    vec![theme, template, lead]
}

fn tally(private: &str) -> Tally {
    let mut tally = Tally::default();
    (tally.name, tally.notes, tally.skipped, tally.duplicates) = (Some(private.to_owned()), 1200, 2, 1);
    (tally.groups, tally.headcount) = (Some(200), Headcount::new(200, 0));
    tally
}

fn encoder(private: &str) -> EncoderInfo {
    EncoderInfo::new(format!("/home/{private}/model"))
}

pub(crate) fn comparison(label: &str, private: &str) -> Comparison {
    let mut detection = Detection::new(0.001);
    detection.statistics.push(Statistic::new(label, 0.02, 0.001));
    let mut comparison =
        Comparison::new(Verdict::Shifted, detection, ComparisonSettings::new(0, 0.05, encoder(private)));
    (comparison.a, comparison.b) = (tally(private), tally(private));
    comparison.size = Size::new(0.29, 0.24, 0.34);
    comparison.findings = findings(label, private);
    comparison.representatives.a = vec![Representative::new(private, 0.4, Side::B, private.repeat(40))];
    (comparison.explanation, comparison.explained_by) = (private.into(), Some(private.to_owned()));
    comparison.claims = vec![CheckedClaim::new(Claim::new(private, Side::A, [private]))];
    comparison.scores = Some(vec![Score::new(private, 1.2)]);
    comparison.warnings = vec![private.to_owned()];
    comparison.map = vec![MapPoint::new(Side::A, [0.0, 1.0]), MapPoint::new(Side::B, [1.0, 0.0])];
    comparison
}

/// Four years, with a change before 2021 and no value in 2022.
pub(crate) fn trend(label: &str, private: &str) -> Trend {
    let mut settings = TrendSettings::new(0, 0.05, encoder(private));
    (settings.by, settings.per_period, settings.date) = ("year".to_owned(), 100, label.to_owned());
    let mut trend = Trend::new(settings);
    (trend.verdict, trend.p_value, trend.tally, trend.undated) = (Verdict::Shifted, 0.002, tally(private), 3);
    trend.periods = ["2019", "2020", "2021", "2022"].map(|year| Period::new(year, 300, 100)).into();
    trend.periods.iter_mut().for_each(|period| period.support = support(200, 0));
    trend.size = Size::new(0.29, 0.24, 0.34);
    trend.warnings = vec![private.to_owned()];

    let mut change = ChangePoint::new(Window::new(0, 2, 4), 0.002);
    (change.pinpointed, change.size, change.findings) = (true, trend.size, findings(label, private));
    let estimate = |share: f64| {
        let mut estimate = PeriodValue::new(share, Interval::new(share - 0.05, share + 0.05), 100);
        estimate.support = support(20, 80);
        Some(estimate)
    };
    let values = vec![estimate(0.1), estimate(0.1), estimate(0.4), None];
    trend.findings =
        change.findings.iter().map(|own| Series::new(own.clone(), change.window, values.clone())).collect();
    trend.changes = vec![change];
    trend
}
