//! Accuracy and power on shifts induced in VAERS.

use std::path::Path;

use noteshift::io::Reader;
use noteshift::{Note, Pipeline, Verdict};
use noteshift_examples::{Outcome, print};
use noteshift_math::Rng;
use rand::seq::SliceRandom;

use crate::draws::{self, Draw, HELD_OUT};

const BINARY: [&str; 4] = ["died", "hospitalized", "female", "vax_types"];
const CONTINUOUS: [&str; 3] = ["age_years", "hosp_days", "onset_days"];

#[derive(Clone, Copy)]
enum Shift {
    Prevalences([f64; 2]),
    Temperature(f64),
}

/// Accuracy, whether it was called shifted, and whether anything was confirmed.
type Trial = [f64; 3];

pub(crate) fn run(pipeline: &Pipeline, data: &Path, draws: usize, only: &str, seed: u64) -> Outcome {
    let reader = BINARY.iter().chain(&CONTINUOUS).fold(Reader::new(), |reader, column| reader.attribute(*column));
    let corpus = reader.read(data.join("vaers/bench.csv.gz"))?;
    let binary =
        BINARY.map(|feature| [[0.9, 0.1], [0.6, 0.4], [0.3, 0.0]].map(|shares| (feature, Shift::Prevalences(shares))));
    let continuous = CONTINUOUS.map(|feature| [1.0, 3.0, 5.0].map(|value| (feature, Shift::Temperature(value))));

    print("| Shifts | Draws | Accuracy | Power | Any confirmed |\n|---|--:|--:|--:|--:|")?;
    let mut trials: Vec<(String, Trial)> = Vec::new();
    for &(feature, shift) in binary.as_flattened().iter().chain(continuous.as_flattened()) {
        let name = match shift {
            Shift::Prevalences([a, b]) => format!("{a} v {b}, {feature}, binary"),
            Shift::Temperature(value) => format!("T = {value}, {feature}, continuous"),
        };
        if !name.contains(only) {
            continue;
        }
        let notes: Vec<(&Note, f64)> =
            corpus.notes().iter().filter_map(|note| Some((note, value(note, feature)?))).collect();
        let mut rng = noteshift_math::rng(seed, &name);
        for _ in 0..draws {
            let draw = match shift {
                Shift::Prevalences(shares) => draws::binary(&notes, shares, &mut rng),
                Shift::Temperature(value) => draws::continuous(&notes, value, &mut rng),
            };
            trials.push((name.clone(), trial(pipeline, &draw, &mut rng)?));
        }
        print_row(&name, &trials)?;
    }
    ["binary", "0.6 v 0.4", "continuous"].iter().try_for_each(|group| print_row(group, &trials))
}

fn value(note: &Note, feature: &str) -> Option<f64> {
    let cell = note.attribute(feature);
    match feature {
        "vax_types" => Some(f64::from(cell.unwrap_or_default().split(';').any(|vaccine| vaccine == "VARCEL"))),
        _ => cell?.parse().ok(),
    }
}

fn trial(pipeline: &Pipeline, draw: &Draw, rng: &mut Rng) -> Outcome<Trial> {
    let shift = pipeline.explain(&draw.a, &draw.b)?;
    let scores = shift.score(&draw.held_out);
    // Shuffled first, so that tied scores gain nothing from the order of the notes.
    let mut rows: Vec<usize> = (0..scores.len()).collect();
    rows.shuffle(rng);
    rows.sort_by(|&x, &y| scores[y].score.total_cmp(&scores[x].score));
    let accuracy = rows[..HELD_OUT].iter().filter(|&&row| row < HELD_OUT).count() as f64 / HELD_OUT as f64;
    let confirmed = shift.findings.iter().any(|finding| finding.confirmed);
    Ok([accuracy, f64::from(shift.verdict == Verdict::Shifted), f64::from(confirmed)])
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
