//! The results in sentences.

use noteshift_core::Unit;
use noteshift_eval::outcome::{Breakdown, ClassMetrics, Collapse, Estimate, Measure};

use crate::{Metric, ModelDrift, Reasons, SplitResult};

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
    let (mut sentences, worst) = (Vec::new(), worst_fall(model, split));
    // A collapse has its own sentence.
    let is_told =
        |&(measure, ..): &Fall| matches!(measure, Measure::Auroc | Measure::Recall) || change.collapses.is_empty();
    let worst = worst.filter(is_told);
    if let Some((measure, fall, before)) = worst {
        let [before, after] = [before, before + fall.value].map(|x| Unit::Share.format(x));
        sentences.push(format!("The drop in {measure} is {}, from {before} to {after}.", points(fall, -1.0)));
        sentences.extend(blame(split, measure));
    }
    if let Some(auroc) = change.shared_auroc.filter(|_| worst.is_none_or(|(measure, ..)| measure != Measure::Auroc)) {
        sentences.extend((auroc.interval.high < 0.0).then(|| format!("The drop in AUROC is {}.", points(auroc, -1.0))));
        sentences.extend((auroc.interval.low > 0.0).then(|| format!("AUROC rises by {}.", points(auroc, 1.0))));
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

/// A measure, its change, and its value in the reference.
type Fall = (Measure, Estimate, f64);

/// The measure that has clearly lost the largest share of what it had.
pub(crate) fn worst_fall(model: &ModelDrift, split: &SplitResult) -> Option<Fall> {
    let with_before = |(measure, fall): (Measure, Estimate)| {
        let of = |class: &ClassMetrics| match measure {
            Measure::Auroc => class.auroc,
            Measure::Auprc => class.auprc,
            Measure::Precision => class.precision,
            _ => class.recall,
        };
        let labels =
            model.splits[0].metrics.classes.iter().zip(&split.metrics.classes).take(model.card.task().labels().len());
        let shared = labels.filter_map(|(then, now)| then.auroc.and(now.auroc).and(of(now)).and(of(then)));
        let values: Vec<f64> = shared.map(|then| then.value).collect();
        // A multi-class AUROC is of pairs of classes, and so no mean over them.
        let macro_auroc = model.splits[0].metrics.auroc.filter(|_| measure == Measure::Auroc);
        (measure, fall, macro_auroc.map_or(values.iter().sum::<f64>() / values.len() as f64, |auroc| auroc.value))
    };
    let share = |&(measure, fall, before): &Fall| {
        (if measure == Measure::Auroc { Metric::Auroc } else { Metric::Recall }).share_lost(-fall.value, before)
    };
    split.change.as_ref()?.falls().map(with_before).max_by(|x, y| share(x).total_cmp(&share(y)))
}

/// Names the largest part of a drop. One that exceeds the whole, because others offset it, is not given as a number.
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
    let size = if part.value > breakdown.drop.value {
        "enough to account for all of it".to_owned()
    } else {
        points(part, 1.0)
    };
    Some(format!("The largest part of the drop in {measure}{over} is {name}, {size}{doubt}."))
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
