//! How the time and memory of the main job grow with the number of notes, with the lexical encoder.

use std::path::PathBuf;
use std::time::Instant;

use noteshift::{Corpus, Note, Pipeline};
use noteshift_benches::{Outcome, peak_mib, print};
use rand::seq::IndexedRandom;

fn main() -> Outcome {
    let data = std::env::var_os("NOTESHIFT_DATA").ok_or("set NOTESHIFT_DATA to the folder of test data")?;
    let reports = noteshift::io::read(PathBuf::from(data).join("vaers/reports.csv.gz"))?;
    let texts = reports.texts();
    let (earlier, later) = texts.split_at(texts.len() / 2);
    let pipeline = Pipeline::builder().build()?;

    print("| Notes a side | Seconds | Against the row above | Peak GiB | Confirmed |\n|--:|--:|--:|--:|--:|")?;
    let mut previous = None;
    for size in [1_000, 10_000, 100_000] {
        let (a, b) = (spliced(earlier, size), spliced(later, size));
        let start = Instant::now();
        let confirmed = pipeline.explain(&a, &b)?.findings.iter().filter(|finding| finding.confirmed).count();
        let seconds = start.elapsed().as_secs_f64();
        let growth = previous.replace(seconds).map(|before| format!("{:.1}×", seconds / before)).unwrap_or_default();
        print(format_args!("| {size} | {seconds:.1} | {growth} | {:.2} | {confirmed} |", peak_mib()? / 1024.0))?;
    }
    Ok(())
}

/// Distinct notes of real length: each is the first half of one report and the second half of another.
fn spliced(texts: &[&str], count: usize) -> Corpus {
    let mut rng = noteshift::math::rng(0, "spliced notes");
    let mut halves =
        || texts.choose(&mut rng).map_or(("", ""), |text| text.split_at(text.floor_char_boundary(text.len() / 2)));
    (0..count).map(|row| Note::new(row.to_string(), [halves().0, halves().1].join(" "))).collect()
}
