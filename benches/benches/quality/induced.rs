//! Accuracy and power on shifts induced in VAERS.

use std::path::Path;

use noteshift::induce::{Feature, Induction, ShiftRule};
use noteshift::io::Reader;
use noteshift::{Draw, Inducer, Pipeline, Side, Verdict};
use noteshift_examples::{Outcome, print};
use rand::RngExt;

/// Accuracy, whether it was called shifted, and whether anything was confirmed.
type Trial = [f64; 3];

pub(crate) fn run(pipeline: &Pipeline, data: &Path, draws: usize, only: &str, seed: u64) -> Outcome {
    let mut binary = ["died", "hospitalized", "female"].map(Feature::column).to_vec();
    binary.push(Feature::list_holds("vax_types", "VARCEL"));
    let continuous = ["age_years", "hosp_days", "onset_days"].map(Feature::column);
    let columns = binary.iter().chain(&continuous).filter_map(Feature::attribute);
    let corpus = columns.fold(Reader::new(), Reader::with_attribute).read(data.join("vaers/bench.csv.gz"))?;

    let mut cells = Vec::new();
    for feature in &binary {
        for (a, b) in [(0.9, 0.1), (0.6, 0.4), (0.3, 0.0)] {
            cells.push((format!("binary, {}, {a} v {b}", feature.name()), feature, ShiftRule::prevalences(a, b)?));
        }
    }
    for feature in &continuous {
        for value in [1.0, 3.0, 5.0] {
            cells.push((
                format!("continuous, {}, T = {value}", feature.name()),
                feature,
                ShiftRule::temperature(value)?,
            ));
        }
    }

    print("| Shifts | Draws | Accuracy | Power | Any confirmed |\n|---|--:|--:|--:|--:|")?;
    let mut trials: Vec<(String, Trial)> = Vec::new();
    for (name, feature, change) in cells.into_iter().filter(|cell| cell.0.contains(only)) {
        let induction = Induction::new(feature.clone(), change).with_sizes(500, 200)?;
        let mut rng = noteshift_math::rng(seed, &name);
        for _ in 0..draws {
            trials.push((name.clone(), trial(pipeline, &induction.draw(&corpus, rng.random())?)?));
        }
        print_row(&name, &trials)?;
    }
    ["binary", "0.6 v 0.4", "continuous"].iter().try_for_each(|group| print_row(group, &trials))
}

fn trial(pipeline: &Pipeline, draw: &Draw) -> Outcome<Trial> {
    let shift = pipeline.explain(draw.side(Side::A), draw.side(Side::B))?;
    let scores: Vec<f64> = shift.score(draw.held_out()).iter().map(|score| score.score).collect();
    let confirmed = shift.findings.iter().any(|finding| finding.confirmed);
    Ok([draw.accuracy(&scores)?, f64::from(shift.verdict == Verdict::Shifted), f64::from(confirmed)])
}

/// The mean and standard error over the trials whose names contain `name`.
fn print_row(name: &str, trials: &[(String, Trial)]) -> Outcome {
    let trials: Vec<&Trial> = trials.iter().filter(|trial| trial.0.contains(name)).map(|trial| &trial.1).collect();
    if trials.is_empty() {
        return Ok(());
    }
    let count = trials.len() as f64;
    let cells = [0, 1, 2].map(|measure| {
        let mean = trials.iter().map(|trial| trial[measure]).sum::<f64>() / count;
        let squares: f64 = trials.iter().map(|trial| (trial[measure] - mean).powi(2)).sum();
        format!("{mean:.3} ± {:.3}", (squares / (count * (count - 1.0)).max(1.0)).sqrt())
    });
    print(format_args!("| {name} | {count} | {} |", cells.join(" | ")))
}
