//! How the time and memory of the main job grow with the number of notes, with the lexical encoder.
//!
//! Arguments are numbers of notes a side, in rising order. Each size is run on earlier against later reports. The last is
//! also run on sides that are alike, but for a sentence in 40 notes of B.

use std::path::PathBuf;
use std::time::Instant;

use noteshift::{Corpus, Note, Pipeline};
use noteshift_benches::{Outcome, peak_mib, print};
use rand::seq::IndexedRandom;

const ARRIVAL: &str = "Started on zorvatinib.";
const ARRIVALS: usize = 40;

fn main() -> Outcome {
    let data = std::env::var_os("NOTESHIFT_DATA").ok_or("set NOTESHIFT_DATA to the folder of test data")?;
    let reports = noteshift::io::read(PathBuf::from(data).join("vaers/reports.csv.gz"))?;
    let texts = reports.texts();
    let (earlier, later) = texts.split_at(texts.len() / 2);
    let pipeline = Pipeline::builder().build()?;
    let sizes = std::env::args().skip(1).filter(|argument| argument != "--bench").map(|size| size.parse());
    let sizes = Some(sizes.collect::<Result<Vec<usize>, _>>()?).filter(|sizes| !sizes.is_empty());
    let sizes = sizes.unwrap_or_else(|| vec![1_000, 10_000, 100_000]);

    print("| Notes a side | Seconds | Against the row above | Peak GiB | Confirmed |\n|--:|--:|--:|--:|--:|")?;
    let mut previous = None;
    for &size in &sizes {
        let (a, b) = (spliced(earlier, size, 0, 0), spliced(later, size, 0, 0));
        let start = Instant::now();
        let confirmed = pipeline.explain(&a, &b)?.findings.iter().filter(|finding| finding.confirmed).count();
        let seconds = start.elapsed().as_secs_f64();
        let growth = previous.replace(seconds).map(|before| format!("{:.1}×", seconds / before)).unwrap_or_default();
        print(format_args!("| {size} | {seconds:.2} | {growth} | {:.2} | {confirmed} |", peak_mib()? / 1024.0))?;
    }

    let size = sizes[sizes.len() - 1];
    let shift = pipeline.explain(&spliced(&texts, size, 1, 0), &spliced(&texts, size, 2, ARRIVALS))?;
    print(format_args!("\nWith “{ARRIVAL}” in {ARRIVALS} of {size} notes: {}", shift.verdict))?;
    for finding in shift.findings.iter().filter(|finding| finding.confirmed) {
        let distinct = (shift.b.notes - shift.b.duplicates) as f64;
        print(format_args!(
            "{}: {:.1} notes of B, p = {}",
            finding.label,
            finding.value_b * distinct,
            finding.p_value
        ))?;
    }
    Ok(())
}

/// Notes of real length: each is the first half of one report and the second half of another.
fn spliced(texts: &[&str], count: usize, seed: u64, arrivals: usize) -> Corpus {
    let mut rng = noteshift::math::rng(seed, "spliced notes");
    let mut halves =
        || texts.choose(&mut rng).map_or(("", ""), |text| text.split_at(text.floor_char_boundary(text.len() / 2)));
    let note = |row: usize| {
        let parts = [halves().0, halves().1].into_iter().chain((row < arrivals).then_some(ARRIVAL));
        Note::new(row.to_string(), Vec::from_iter(parts).join(" "))
    };
    (0..count).map(note).collect()
}
