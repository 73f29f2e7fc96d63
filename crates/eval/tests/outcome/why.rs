//! A made-up model whose errors are planted, so that each cause's true part is known.

use std::sync::Arc;

use noteshift_core::{FindingKind, Labelled, Predictions, Property, Quote, Reading, Silent, TaskKind, Texts};
use noteshift_eval::outcome::{Attribution, Bootstrap, Breakdown, Estimate, Scored};
use rand::RngExt;

use crate::{evaluate, labelled, matrix, task};

struct Word(&'static str);

impl Property for Word {
    fn kind(&self) -> FindingKind {
        FindingKind::Term
    }
    fn label(&self) -> Quote {
        self.0.into()
    }
    fn definition(&self) -> Quote {
        self.0.into()
    }
    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        Reading::new(None, f32::from(texts.rows()[row].contains(self.0)), Vec::new())
    }
}

/// The share of notes with each change. The model guesses on `harmful` notes and on `hidden` ones, which no word marks.
#[derive(Clone, Copy)]
struct Ward {
    kind: TaskKind,
    prevalence: f64,
    harmful: f64,
    harmless: f64,
    hidden: f64,
}

const BEFORE: Ward = Ward { kind: TaskKind::Binary, prevalence: 0.4, harmful: 0.0, harmless: 0.0, hidden: 0.0 };
const WORDS: [&str; 3] = ["harmful", "harmless", "symptom"];

impl Ward {
    fn notes(self, count: usize, seed: u64) -> (Predictions, Labelled) {
        let mut rng = noteshift_math::rng(seed, "ward");
        let width = if self.kind == TaskKind::Binary { 1 } else { 3 };
        let note = |row: usize| {
            let mut labels: Vec<usize> = (0..width).filter(|_| rng.random_bool(self.prevalence)).collect();
            if self.kind == TaskKind::MultiClass {
                labels = vec![labels.first().copied().unwrap_or(2)];
            }
            let symptom = if labels.contains(&0) { 0.8 } else { 0.1 };
            let has = [self.harmful, self.harmless, symptom, self.hidden].map(|share| rng.random_bool(share));
            let words: Vec<_> = WORDS.iter().zip(has).filter(|(_, has)| *has).collect();
            let is_read = !has[0] && !has[3];
            let score = |label| {
                let seems_to = if is_read { labels.contains(&label) } else { rng.random() };
                rng.random_range(0.0..0.6) + if seems_to { 0.4 } else { 0.0 }
            };
            let scores: Vec<f32> = (0..width).map(score).collect();
            (scores, (format!("{seed} {row} {words:?}"), labels))
        };
        let (scores, notes): (Vec<_>, Vec<_>) = (0..count).map(note).unzip();
        (Predictions::new(matrix(&scores)).unwrap(), labelled(task(self.kind, width), notes))
    }
}

fn split(a: &(Predictions, Labelled), b: &(Predictions, Labelled), words: &[&'static str]) -> Attribution {
    let properties: Vec<_> = words.iter().map(|&word| Arc::new(Word(word)) as Arc<dyn Property>).collect();
    let [a, b] = [a, b].map(|(predictions, truth)| Scored::new(predictions, truth).unwrap());
    Attribution::new(a, b, &properties, Bootstrap::new(100, 0).unwrap(), &Silent).unwrap()
}

fn after(ward: Ward) -> Attribution {
    split(&BEFORE.notes(2000, 0), &ward.notes(2000, 1), &WORDS)
}

#[track_caller]
fn assert_takes_the_drop(part: Estimate, of: &Breakdown) {
    assert!(of.drop.value > 0.1 && part.interval.low > 0.0, "{of:#?}");
    assert!((part.value - of.drop.value).abs() < 0.2 * of.drop.value, "{of:#?}");
}

#[test]
fn a_harmful_change_takes_the_drop_from_a_louder_harmless_one() {
    for kind in [TaskKind::Binary, TaskKind::MultiClass, TaskKind::MultiLabel] {
        let before = Ward { kind, ..BEFORE };
        let (a, b) = (before.notes(2000, 0), Ward { harmful: 0.4, harmless: 0.6, ..before }.notes(2000, 1));
        let why = split(&a, &b, &WORDS);
        assert!(!why.too_little_overlap);
        // Recall rests on the positives alone, and is too noisy for these bounds. The test of copies holds it exactly.
        for breakdown in &why.breakdowns[..3] {
            assert_takes_the_drop(breakdown.causes[0].unwrap(), breakdown);
            assert!(breakdown.causes[1].unwrap().value.abs() < 0.15 * breakdown.drop.value, "{breakdown:#?}");
            let parts = breakdown.causes.iter().flatten().chain([&breakdown.prevalence, &breakdown.unexplained]);
            assert!((parts.map(|part| part.value).sum::<f64>() - breakdown.drop.value).abs() < 1e-9);
        }
        let [a, b] = [a, b].map(|(predictions, truth)| evaluate(&predictions, &truth));
        let change = b.change_from(&a).unwrap();
        assert!((why.breakdowns[0].drop.value + change.auroc.unwrap().value).abs() < 1e-9);
        assert!((why.breakdowns[1].drop.value + change.shared_auprc.unwrap().value).abs() < 1e-9);
        assert!((why.breakdowns[3].drop.value + change.shared_recall.unwrap().value).abs() < 1e-9);
    }
}

#[test]
fn the_order_of_causes_does_not_matter_and_swapping_the_sides_turns_the_signs() {
    let (a, b) = (BEFORE.notes(500, 0), Ward { harmful: 0.4, harmless: 0.5, prevalence: 0.2, ..BEFORE }.notes(700, 1));
    let (forward, backward) = (split(&a, &b, &WORDS), split(&b, &a, &[WORDS[2], WORDS[1], WORDS[0]]));
    for (forward, backward) in forward.breakdowns.iter().zip(&backward.breakdowns) {
        assert!((forward.prevalence.value + backward.prevalence.value).abs() < 1e-5);
        for (x, y) in forward.causes.iter().zip(backward.causes.iter().rev()) {
            assert!((x.unwrap().value + y.unwrap().value).abs() < 1e-5);
        }
    }
}

#[test]
fn a_rarer_outcome_is_not_blamed_on_the_symptom_that_follows_it() {
    let why = after(Ward { prevalence: 0.05, ..BEFORE });
    assert_eq!(why.breakdowns[0].prevalence.value, 0.0);
    for breakdown in &why.breakdowns[1..3] {
        assert_takes_the_drop(breakdown.prevalence, breakdown);
        assert!(breakdown.causes[2].unwrap().value.abs() < 0.01);
    }
}

/// Here the reweighted sides are exactly alike, so anything left over is an error in the derivatives or their integral.
#[test]
fn copies_of_the_same_notes_leave_nothing_unexplained() {
    let (predictions, truth) = Ward { harmful: 0.3, ..BEFORE }.notes(1500, 0);
    let copies = |row: usize| {
        let is_harmful = truth.corpus().notes()[row].text().contains("harmful");
        vec![row; if is_harmful { 3 } else { 1 } * if truth.labels()[row].is_empty() { 4 } else { 1 }]
    };
    let rows: Vec<usize> = (0..truth.len()).flat_map(copies).collect();
    let b = (Predictions::new(predictions.view().select(ndarray::Axis(0), &rows)).unwrap(), truth.select(&rows));
    for breakdown in split(&(predictions, truth), &b, &WORDS).breakdowns {
        assert!(breakdown.drop.value > 0.09 && breakdown.unexplained.value.abs() < 5e-4, "{breakdown:#?}");
    }
}

#[test]
fn a_drop_that_no_property_marks_stays_unexplained() {
    let auroc = after(Ward { hidden: 0.4, harmless: 0.5, ..BEFORE }).breakdowns.remove(0);
    assert_takes_the_drop(auroc.unexplained, &auroc);
}

#[test]
fn a_harmless_changes_interval_holds_zero_about_as_often_as_it_says() {
    let holds_zero = |seed: &u64| {
        let after = Ward { harmful: 0.3, harmless: 0.5, ..BEFORE };
        let why = split(&BEFORE.notes(300, 2 * seed), &after.notes(300, 2 * seed + 1), &WORDS);
        let interval = why.breakdowns[0].causes[1].unwrap().interval;
        interval.low <= 0.0 && 0.0 <= interval.high
    };
    let held = (0..60).filter(holds_zero).count();
    assert!(held >= 52, "{held} of 60");
}

#[test]
fn a_change_in_every_note_cannot_be_judged_and_does_not_hide_another() {
    for harmless in [0.98, 1.0] {
        let why = after(Ward { harmful: 0.4, harmless, ..BEFORE });
        assert_eq!(why.causes.iter().map(|cause| cause.separates).collect::<Vec<_>>(), [false, true, false]);
        assert_eq!(why.breakdowns[0].causes[1], None);
        assert_takes_the_drop(why.breakdowns[0].causes[0].unwrap(), &why.breakdowns[0]);
    }
}

#[test]
fn changes_that_together_leave_few_comparable_notes_are_warned_of() {
    let why = after(Ward { harmful: 0.8, harmless: 0.8, ..BEFORE });
    assert!(why.too_little_overlap && why.causes.iter().all(|cause| !cause.separates), "{why:#?}");
}

#[test]
fn no_properties_or_too_few_notes_are_no_error() {
    let why = split(&BEFORE.notes(200, 0), &BEFORE.notes(200, 1), &[]);
    assert_eq!(why.breakdowns[0].unexplained.value, why.breakdowns[0].drop.value);
    assert!(split(&BEFORE.notes(200, 0), &BEFORE.notes(6, 1), &WORDS).breakdowns.is_empty());
}
