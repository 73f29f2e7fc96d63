//! Scores whose right values follow from the planted shift.

use noteshift_core::ndarray::Array2;
use noteshift_core::{
    Account, Corpus, Embeddings, Encoder, EncoderInfo, Error, Note, Pick, Pool, Progress, Result, Selection, Selector,
    Side, Span,
};
use noteshift_eval::benchmark::{Benchmark, Mean};
use noteshift_select::{MeanDifference, Random};

use crate::{Log, accuracy, cells, corpus, looks_for, method, sepsis, shift};

#[test]
fn a_planted_shift_is_found_and_a_backward_account_is_not() {
    let scorers = sepsis()
        .method(method("right", |_| Ok(looks_for("sepsis", 1.0))))
        .method(method("backward", |_| Ok(looks_for("sepsis", -1.0))));
    let accuracies: Vec<f64> = cells(scorers.selector(MeanDifference::new()).oracle()).iter().map(accuracy).collect();
    assert_eq!(accuracies[..2], [1.0, 0.0]);
    assert!(accuracies[2] > 0.9 && accuracies[3] > 0.98, "{accuracies:?}");
}

#[test]
fn the_oracle_follows_the_direction_and_says_nothing_without_a_shift() {
    let shifts = ["0.4v0.6", "none"].map(|change| shift("condition=sepsis", change));
    let cells = cells(shifts.into_iter().fold(Benchmark::builder(), |builder, shift| builder.inducer(shift)).oracle());
    assert!(accuracy(&cells[0]) > 0.98 && (accuracy(&cells[1]) - 0.5).abs() < 0.06, "{cells:?}");
}

#[test]
fn purity_is_counted_by_side_and_by_feature_at_each_k() {
    let cells = cells(sepsis().selector(Random::new()).oracle().ks([3, 60]));
    assert_eq!(cells.iter().map(|cell| cell.k).collect::<Vec<_>>(), [Some(3), Some(60), None]);
    assert_eq!(cells[0].purity.unwrap().by_side.map(|count| count.mean), [3.0, 3.0]);
    // At k = 60 every note is picked, and nine in ten on each side are like that side.
    assert_eq!(cells[1].purity.unwrap().by_feature.map(|count| count.mean), [54.0, 54.0]);
    assert_eq!((cells[2].purity, cells[2].rubric), (None, None));
}

/// Picks for each side a note of the other, cut to a span.
struct Crossed(Span);

impl Selector for Crossed {
    fn name(&self) -> &str {
        "crossed"
    }

    fn select(&self, pool: &Pool<'_>, _: usize, _: u64, _: &dyn Progress) -> Result<Selection> {
        let pick = |side: Side| vec![Pick::new(pool.rows(side).start, 0.0).with_spans(vec![self.0])];
        Ok(Selection::new(pick(Side::B), pick(Side::A)))
    }
}

/// Puts a text at 1 if it starts with "yes" and at 0 otherwise, and logs it.
struct Line(Log);

impl Encoder for Line {
    fn info(&self) -> EncoderInfo {
        EncoderInfo::new("line")
    }

    fn encode(&self, texts: &[&str], _: &dyn Progress) -> Result<Embeddings> {
        texts.iter().for_each(|text| self.0.push(*text));
        Embeddings::new(Array2::from_shape_fn((texts.len(), 1), |(row, _)| f32::from(texts[row].starts_with("yes"))))
    }
}

fn yes_and_no() -> Corpus {
    let note = |(row, word): (usize, &str)| Note::new("", format!("{word} {row}")).with_attribute("x", word);
    ["yes", "no"].into_iter().cycle().take(200).enumerate().map(note).collect()
}

#[test]
fn notes_are_encoded_once_and_the_judge_sees_only_spans() {
    let log = Log::default();
    let benchmark = Benchmark::builder().inducer(shift("x", "1v0")).selector(Crossed(Span::new(0, 3))).trials(5);
    let cell = benchmark.encoder(Line(log.clone())).build().unwrap().run(&yes_and_no()).unwrap().cells.remove(0);
    assert_eq!((accuracy(&cell), cell.purity.unwrap().by_side[0].mean), (0.0, 0.0));

    let (spans, mut notes): (Vec<_>, Vec<_>) = log.take().into_iter().partition(|text| text.len() == 3);
    let encoded = notes.len();
    notes.sort();
    notes.dedup();
    assert_eq!((spans.len(), notes.len()), (10, encoded));
}

#[test]
fn mmd_has_its_closed_form_on_two_points() {
    let benchmark =
        Benchmark::builder().inducer(shift("x", "0.9v0.1")).oracle().trials(2).encoder(Line(Log::default()));
    let shift = benchmark.build().unwrap().run(&yes_and_no()).unwrap().shifts.remove(0);
    // The median distance is 1, so the kernel between the two points is exp(−1/2).
    let gap = 1.0 - (-0.5f64).exp();
    let biased = 2.0 * 0.8 * 0.8 * gap;
    let unbiased = biased - 2.0 * (2.0 * 0.9 * 0.1 * gap) / 59.0;
    assert!((shift.mmd_biased.unwrap().mean - biased).abs() < 1e-5, "{shift:?}");
    assert!((shift.mmd_unbiased.unwrap().mean - unbiased).abs() < 1e-5, "{shift:?}");
}

#[test]
fn standard_errors() {
    let estimate = Mean::of([2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]).unwrap();
    assert!(estimate.mean == 5.0 && (estimate.se.unwrap() - (32.0f64 / 7.0 / 8.0).sqrt()).abs() < 1e-12);
    assert_eq!((Mean::of([]), Mean::of([1.0]).unwrap().se), (None, None));

    let both = Mean::average([[0.0, 6.0], [10.0, 18.0]].map(|values| Mean::of(values).unwrap())).unwrap();
    assert_eq!((both.mean, both.se, both.trials), (8.5, Some(2.5), 4));
}

#[test]
fn faulty_methods_are_errors() {
    let error =
        |builder: noteshift_eval::benchmark::BenchmarkBuilder| builder.build().unwrap().run(&corpus()).unwrap_err();
    let beyond = error(sepsis().selector(Crossed(Span::new(0, 9999))));
    assert!(matches!(beyond, Error::Contract { stage: "selector", .. }));
    let words = error(sepsis().method(method("words", |_| Ok(Account::new().with_explanation("A is septic.")))));
    assert!(matches!(words, Error::Contract { stage: "method", .. }));
    assert!(error(sepsis().method(method("nan", |_| Ok(looks_for("", f64::NAN))))).to_string().contains("not finite"));
}

#[test]
fn bad_settings_are_refused_by_name() {
    for (builder, setting) in [
        (sepsis(), "method"),
        (sepsis().oracle().oracle(), "method"),
        (Benchmark::builder().oracle(), "shift"),
        (sepsis().oracle().inducer(shift("condition=sepsis", "0.9v0.1")), "shift"),
        (sepsis().oracle().trials(0), "trials"),
        (sepsis().oracle().ks([0]), "k"),
        (sepsis().oracle().ks([]), "k"),
    ] {
        assert!(matches!(builder.build(), Err(noteshift_core::Error::Setting { name, .. }) if name == setting));
    }
}
