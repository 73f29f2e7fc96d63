//! What random features cost the MMD test in power.

use std::path::Path;

use noteshift::detect::Mmd;
use noteshift::induce::{Feature, Induction, ShiftRule};
use noteshift::io::Reader;
use noteshift::{Detector, Encoder, Inducer, Pool, Side, Silent};
use noteshift_benches::{Outcome, print};

pub(crate) fn run(encoder: &dyn Encoder, data: &Path, draws: usize, seed: u64) -> Outcome {
    // Weak shifts, so that neither test always finds them.
    let cells = [("hospitalized", ShiftRule::prevalences(0.56, 0.44)?), ("age_years", ShiftRule::temperature(1.0)?)];
    let corpus = cells.iter().fold(Reader::new(), |reader, cell| reader.with_attribute(cell.0));
    let corpus = corpus.read(data.join("vaers/bench.csv.gz"))?;
    print("| Feature | Shift | Draws | Exact kernel | Random features |\n|---|---|--:|--:|--:|")?;
    for (column, change) in cells {
        let induction = Induction::new(Feature::column(column), change);
        let mut found = [0; 2];
        for seed in (seed..).take(draws) {
            let draw = induction.draw(&corpus, seed)?;
            let (a, b) = (draw.side(Side::A), draw.side(Side::B));
            let pool = Pool::new(a.notes(), b.notes(), encoder.encode(&[a.texts(), b.texts()].concat(), &Silent)?)?;
            for (found, test) in found.iter_mut().zip([Mmd::new(), Mmd::new().with_exact_kernel_up_to(0)]) {
                *found += usize::from(test.detect(&pool, seed, &Silent)?.p_value <= 0.05);
            }
        }
        let [exact, features] = found.map(|found| found as f64 / draws as f64);
        print(format_args!("| {column} | {} | {draws} | {exact:.2} | {features:.2} |", induction.shift()))?;
    }
    Ok(())
}
