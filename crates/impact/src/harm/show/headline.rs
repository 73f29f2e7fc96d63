//! The result in a few sentences, the worst harm first.

use noteshift_core::Unit;

use crate::harm::report::MOST_NEW_WORDS;
use crate::summary::some_of;
use crate::{Basis, Blame, Figure, Harm, ImpactReport, Metric, Outlook, Quality};

impl Outlook {
    /// The verdict and the worst harm, in a sentence or two that quote no note.
    pub fn headline(&self) -> String {
        let moves = |metric: Metric| movement(metric, &self.reference, &self.current);
        let both = || [Metric::Auroc, Metric::F1].into_iter().filter_map(moves).collect::<Vec<_>>().join(", and ");
        let hurt: Vec<_> = self.labels.iter().filter_map(|label| Some((label, label.worst?))).collect();
        let each = hurt.iter().map(|(of, worst)| {
            format!("{} ({})", of.label, movement(*worst, &of.reference, &of.current).unwrap_or_default())
        });
        let mean = if self.labels.len() > 1 { "mean " } else { "" };
        match (self.verdict, self.worst) {
            (Harm::Hurt, Some(worst)) => {
                let has_fallen = self.change.get(Metric::Auroc).is_some_and(|change| change.high < 0.0);
                let auroc = moves(Metric::Auroc).filter(|_| worst != Metric::Auroc && has_fallen);
                let falls: Vec<String> = moves(worst).into_iter().chain(auroc).map(|x| format!("{mean}{x}")).collect();
                let most = if mean.is_empty() || hurt.is_empty() {
                    String::new()
                } else {
                    format!(" Most hurt: {}.", some_of(each))
                };
                format!("The model is hurt: {}.{most}", falls.join(", and "))
            }
            (Harm::Hurt, None) => format!("The model is hurt on {}.", some_of(each)),
            (Harm::Holds, _) => format!("The model holds: {mean}{}.", both()),
            (Harm::Unclear, _) => format!("No clear harm, but it is not ruled out: {mean}{}.", both()),
        }
    }
}

/// Such as `recall goes from 71% to 35% (29% to 41%)`.
fn movement(metric: Metric, before: &Quality, after: &Quality) -> Option<String> {
    let Figure { value, low, high } = after.get(metric)?;
    let [before, value, low, high] =
        [before.get(metric)?.value, value, low, high].map(|x| format!("{:.0}%", 100.0 * x));
    Some(format!("{metric} goes from {before} to {value} ({low} to {high})"))
}

impl ImpactReport {
    pub(in crate::harm) fn sentences(&self) -> Vec<String> {
        let (notes, labelled) = (self.current_notes.notes, self.current_notes.labelled);
        let blindness = self.blindness().filter(|_| self.basis == Basis::Estimated);
        let mut sentences = match &blindness {
            Some(reason) => vec![format!("Labels are needed: {reason}. What follows is a rough guess.")],
            None => Vec::new(),
        };
        sentences.push(self.outlook.headline());
        sentences.extend(self.blame());
        sentences.push(match self.basis {
            Basis::Estimated => "This is estimated with no current labels.".to_owned(),
            Basis::Corrected if self.overruled => {
                format!(
                    "The labels of {labelled} of the {notes} current notes overrule what was estimated without them."
                )
            }
            Basis::Corrected => format!("This is estimated with labels for {labelled} of the {notes} current notes."),
            Basis::Measured => format!("This is measured, with labels for all {notes} current notes."),
        });
        if self.needs_labels && blindness.is_none() {
            sentences.push(format!("{} are needed to be surer.", if labelled == 0 { "Labels" } else { "More labels" }));
        }
        sentences
    }

    fn blindness(&self) -> Option<String> {
        let share = self.new_words.filter(|&share| share > MOST_NEW_WORDS).map(|share| Unit::Share.format(share));
        let new_words = share.map(|share| format!("{share} of the current words are new since the reference"));
        let strayed =
            "the scores no longer follow the text, as if the model or the join of scores to notes had changed";
        new_words.or(self.scores_strayed.then(|| strayed.to_owned()))
    }

    /// The first cause, with its part of the worst harm. A part that exceeds the whole is not given as a number.
    fn blame(&self) -> Option<String> {
        let cause = self.causes.first().filter(|cause| cause.blame == Blame::Harmful);
        let Some(cause) = cause else {
            return (self.outlook.verdict == Harm::Hurt)
                .then(|| "No one change in the notes is clearly to blame.".into());
        };
        let [before, after] = [cause.reference, cause.current].map(|value| cause.unit.format(value));
        let named = format!("{} ({before} → {after})", cause.title);
        let part = |metric: Metric| {
            let (part, whole) = (cause.harm.as_ref()?.get(metric)?.value, -self.outlook.change.get(metric)?.value);
            (part > 0.0).then(|| match part < 0.95 * whole {
                true => {
                    format!(", which costs {:.1} of the {:.1} points of {metric} lost", 100.0 * part, 100.0 * whole)
                }
                false => format!(", which accounts for all of the loss in {metric}"),
            })
        };
        Some(format!("The most harmful change is {named}{}.", self.outlook.worst.and_then(part).unwrap_or_default()))
    }
}
