//! Accuracy, power and faithful labels on shifts induced in short notes and in long ones.

use std::path::Path;

use noteshift::induce::{Induction, ShiftRule};
use noteshift::ndarray::Axis;
use noteshift::{Corpus, Draw, Encoder, Finding, Inducer, Pipeline, Side, Silent, Verdict};
use noteshift_benches::{Outcome, print};
use rand::RngExt;

use crate::corpora::{self, Source};
use crate::reader::{Words, worded};

struct Trial {
    name: String,
    /// The accuracy of the score, of the labels' words and of the mean direction; whether it was called shifted; and
    /// whether anything was confirmed.
    measures: [f64; 5],
    /// Whether counting each worded label gives its figures.
    faithful: Vec<bool>,
}

pub(crate) fn run(
    pipeline: &Pipeline,
    encoder: &dyn Encoder,
    data: &Path,
    draws: usize,
    only: &str,
    seed: u64,
) -> Outcome {
    print("| Shifts | Draws | Accuracy | From labels | Mean direction | Power | Any confirmed | Faithful labels |")?;
    print("|---|--:|--:|--:|--:|--:|--:|--:|")?;
    for source in [corpora::vaers(data)?, corpora::mtsamples(data)?] {
        let mut trials = Vec::new();
        for (name, induction) in
            cells(&source)?.into_iter().filter(|cell| format!("{}, {}", source.name, cell.0).contains(only))
        {
            let mut rng = noteshift::math::rng(seed, &name);
            for _ in 0..draws {
                trials.push(trial(&name, pipeline, encoder, &induction.draw(&source.corpus, rng.random())?)?);
            }
            print_row(source.name, &name, &trials)?;
        }
        ["binary", "0.6 v 0.4", "continuous"].iter().try_for_each(|group| print_row(source.name, group, &trials))?;
    }
    Ok(())
}

fn cells(source: &Source) -> Outcome<Vec<(String, Induction)>> {
    let mut cells = Vec::new();
    for feature in &source.binary {
        for (a, b) in [(0.9, 0.1), (0.6, 0.4), (0.3, 0.0)] {
            cells.push((format!("binary, {}, {a} v {b}", feature.name()), feature, ShiftRule::prevalences(a, b)?));
        }
    }
    for feature in &source.continuous {
        for value in [1.0, 3.0, 5.0] {
            cells.push((
                format!("continuous, {}, T = {value}", feature.name()),
                feature,
                ShiftRule::temperature(value)?,
            ));
        }
    }
    let [side, held_out] = source.sizes;
    cells
        .into_iter()
        .map(|(name, feature, rule)| Ok((name, Induction::new(feature.clone(), rule).with_sizes(side, held_out)?)))
        .collect()
}

fn trial(name: &str, pipeline: &Pipeline, encoder: &dyn Encoder, draw: &Draw) -> Outcome<Trial> {
    const TOLERANCE: f64 = 0.03;
    let (a, b, held_out) = (draw.side(Side::A), draw.side(Side::B), draw.held_out());
    let shift = pipeline.explain(a, b)?;
    let scores: Vec<f64> = shift.score(held_out).iter().map(|score| score.score).collect();

    let mean = |side: &Corpus| -> Outcome<_> {
        Ok(encoder.encode(&side.texts(), &Silent)?.view().sum_axis(Axis(0)) / side.len() as f32)
    };
    let along = encoder.encode(&held_out.texts(), &Silent)?.view().dot(&(mean(a)? - mean(b)?));

    let words = [a, b].map(Words::of);
    let is_faithful = |finding: &Finding| {
        words
            .iter()
            .zip([finding.value_a, finding.value_b])
            .all(|(words, value)| (words.share(finding) - value).abs() <= TOLERANCE)
    };
    Ok(Trial {
        name: name.to_owned(),
        measures: [
            draw.accuracy(&scores)?,
            draw.accuracy(&Words::of(held_out).scores(&shift.findings))?,
            draw.accuracy(&along.mapv(f64::from).to_vec())?,
            f64::from(shift.verdict == Verdict::Shifted),
            f64::from(shift.findings.iter().any(|finding| finding.confirmed)),
        ],
        faithful: worded(&shift.findings).map(is_faithful).collect(),
    })
}

/// The mean and standard error over the trials whose names contain `name`.
fn print_row(source: &str, name: &str, trials: &[Trial]) -> Outcome {
    let trials: Vec<&Trial> = trials.iter().filter(|trial| trial.name.contains(name)).collect();
    if trials.is_empty() {
        return Ok(());
    }
    let count = trials.len() as f64;
    let cells = [0, 1, 2, 3, 4].map(|measure| {
        let mean = trials.iter().map(|trial| trial.measures[measure]).sum::<f64>() / count;
        let squares: f64 = trials.iter().map(|trial| (trial.measures[measure] - mean).powi(2)).sum();
        format!("{mean:.3} ± {:.3}", (squares / (count * (count - 1.0)).max(1.0)).sqrt())
    });
    let labels: Vec<bool> = trials.iter().flat_map(|trial| trial.faithful.clone()).collect();
    let faithful = labels.iter().filter(|&&is_faithful| is_faithful).count();
    print(format_args!("| {source}, {name} | {count} | {} | {faithful} of {} |", cells.join(" | "), labels.len()))
}
