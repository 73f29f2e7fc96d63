//! The results in sentences.

use noteshift_core::Unit;
use noteshift_eval::outcome::{Breakdown, Collapse, Estimate, Measure};

use crate::{ModelDrift, Reasons, SplitResult};

const MOST_NAMED: usize = 3;
/// With fewer independent notes in a class, only a very large change can show.
const FEWEST_OF_A_CLASS: usize = 10;

/// Which sets the model does clearly worse or better on, and why.
pub(crate) fn verdicts(model: &ModelDrift) -> Vec<String> {
    let mut verdicts: Vec<String> = model.splits.iter().filter_map(|split| verdict(model, split)).collect();
    let is_compared = |split: &SplitResult| split.change.as_ref().is_some_and(|change| change.shared_auroc.is_some());
    if verdicts.is_empty() && model.splits.iter().any(is_compared) {
        verdicts.push(format!("{}: nothing clearly drops.", model.title()));
    }
    verdicts
}

fn verdict(model: &ModelDrift, split: &SplitResult) -> Option<String> {
    let change = split.change.as_ref()?;
    let mut sentences = Vec::new();
    let rise = change.shared_auroc.filter(|auroc| auroc.interval.low > 0.0);
    sentences.extend(rise.map(|auroc| format!("AUROC rises by {}.", points(auroc, 1.0))));
    let changes = [
        (Measure::Auroc, change.shared_auroc),
        (Measure::Auprc, change.shared_auprc),
        (Measure::Precision, change.shared_precision),
    ];
    let fall =
        changes.into_iter().find_map(|(measure, change)| Some((measure, change.filter(|x| x.interval.high < 0.0)?)));
    if let Some((measure, fall)) = fall.filter(|(measure, _)| *measure == Measure::Auroc || change.collapses.is_empty())
    {
        sentences.push(format!("The drop in {measure} is {}.", points(fall, -1.0)));
        sentences.extend(blame(split, measure));
    }
    if let Some(first) = change.collapses.first() {
        let describe = |Collapse { label, measure, before, after, .. }: &Collapse| {
            format!("{measure} on {label} from {} to {}", Unit::Share.format(*before), Unit::Share.format(*after))
        };
        sentences.push(format!(
            "The ranking holds while precision collapses: {}.",
            some_of(change.collapses.iter().map(describe))
        ));
        sentences.extend(blame(split, first.measure));
    }
    (!sentences.is_empty()).then(|| format!("{} on {}: {}", model.title(), split.name, sentences.join(" ")))
}

/// Names the largest part of a drop.
fn blame(split: &SplitResult, measure: Measure) -> Option<String> {
    let reasons = split.reasons.as_ref()?;
    let why = &reasons.attribution;
    let breakdown = why.breakdowns.iter().find(|of| of.measure == measure && of.drop.value > 0.0)?;
    let (name, part) = parts(reasons, breakdown).max_by(|x, y| x.1.value.total_cmp(&y.1.value))?;
    let doubt = match (why.too_little_overlap, part.interval.low > 0.0) {
        (true, _) => ", but the sides overlap too little to be sure",
        (false, false) => ", which may be chance",
        (false, true) => "",
    };
    let over =
        if why.labels.len() > 1 { format!(", as a mean over {} labels,", why.labels.len()) } else { String::new() };
    Some(format!("The largest part of the drop in {measure}{over} is {name}, {}{doubt}.", points(part, 1.0)))
}

/// Each part that could be estimated, with its name.
pub(crate) fn parts<'a>(reasons: &'a Reasons, of: &'a Breakdown) -> impl Iterator<Item = (String, Estimate)> + 'a {
    let named = reasons.findings.iter().map(|finding| finding.figures().title().to_string());
    let causes = named.zip(&of.causes).filter_map(|(name, part)| Some((name, (*part)?)));
    [("label prevalence".to_owned(), of.prevalence)]
        .into_iter()
        .chain(causes)
        .chain([("unexplained".to_owned(), of.unexplained)])
}

/// An estimate in percentage points, times a sign.
fn points(estimate: Estimate, sign: f64) -> String {
    let [value, from, to] = [estimate.value, estimate.interval.low, estimate.interval.high].map(|x| 100.0 * sign * x);
    format!("{value:.1} points ({:.1} to {:.1})", from.min(to), from.max(to))
}

pub(crate) fn some_of(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(MOST_NAMED);
    let named = names.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

/// What should make a reader doubt a model's figures. Findings are not quoted, because warnings end up in logs.
pub(crate) fn warnings(model: &ModelDrift) -> Vec<String> {
    let mut warnings = Vec::new();
    let unlearned = model.card.unlearned();
    if !unlearned.is_empty() {
        let labels = some_of(unlearned.iter().map(|&label| model.card.task().labels()[label].clone()));
        warnings.push(format!(
            "{}: no training note, or every one, has {labels}; each such label scores 0.5.",
            model.title()
        ));
    }
    for split in &model.splits {
        let mut warn = |problem: String| warnings.push(format!("{} on {}: {problem}.", model.title(), split.name));
        let SplitResult { metrics, reasons, .. } = split;
        if metrics.auroc.is_none() {
            warn(format!("its {} notes have one class at most, so there is no AUROC", metrics.notes));
        }
        let scarce = metrics.classes.iter().filter(|class| (1..FEWEST_OF_A_CLASS).contains(&class.groups));
        let scarce: Vec<String> = scarce.map(|class| format!("{} ({})", class.label, class.groups)).collect();
        // A task of many labels always has rare ones, and its means do not rest on any of them.
        if !scarce.is_empty() && metrics.classes.len() - scarce.len() < FEWEST_OF_A_CLASS {
            let scarce = some_of(scarce.into_iter());
            warn(format!("too few independent notes have {scarce}, so the intervals are wide and may hide a change"));
        }
        if metrics.truncated > 0 {
            warn(format!("{} notes were not read to their end", metrics.truncated));
        }
        let Some(why) = reasons.as_ref().map(|reasons| &reasons.attribution) else { continue };
        if why.breakdowns.is_empty() && metrics.auroc.is_some() {
            warn("no label is common enough on both sides to split the drop".to_owned());
        }
        let separating = why.causes.iter().filter(|cause| cause.separates).count();
        if separating > 0 {
            warn(format!(
                "the sides barely overlap in {separating} of the findings, whose part stays in the unexplained"
            ));
        }
        if why.too_little_overlap {
            let kept = Unit::Share.format(why.overlap);
            warn(format!(
                "the sides overlap too little to trust the parts; reweighting keeps {kept} of one class's notes"
            ));
        }
    }
    warnings
}
