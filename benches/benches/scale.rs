//! How the time and memory of the main job grow with the number of notes, with the lexical encoder.
//!
//! Arguments are numbers of notes a side, in rising order of their text; `20000x8` has notes of eight times the usual
//! length. Each size is run on earlier against later reports. The last is also run on sides that are alike, but for a
//! sentence in 40 notes of B. The allocator and the scratch file are the command's.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use noteshift::io::ScratchFile;
use noteshift::{Corpus, Note, Pipeline, Scratch};
use noteshift_benches::{Outcome, peak_mib, print};
use rand::seq::IndexedRandom;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ARRIVAL: &str = "Started on zorvatinib.";
const ARRIVALS: usize = 40;

/// So many notes a side, each as long as so many reports.
#[derive(Clone, Copy)]
struct Size {
    notes: usize,
    length: usize,
}

fn parse(argument: &str) -> Result<Size, std::num::ParseIntError> {
    let (notes, length) = argument.split_once('x').unwrap_or((argument, "1"));
    Ok(Size { notes: notes.parse()?, length: length.parse()? })
}

fn main() -> Outcome {
    let data = std::env::var_os("NOTESHIFT_DATA").ok_or("set NOTESHIFT_DATA to the folder of test data")?;
    let reports = noteshift::io::read(PathBuf::from(data).join("vaers/reports.csv.gz"))?;
    let texts = reports.texts();
    let (earlier, later) = texts.split_at(texts.len() / 2);
    let pipeline = Pipeline::builder().build()?;
    let sizes = std::env::args().skip(1).filter(|argument| argument != "--bench").map(|size| parse(&size));
    let sizes = Some(sizes.collect::<Result<Vec<_>, _>>()?).filter(|sizes| !sizes.is_empty());
    let sizes = sizes.unwrap_or_else(|| [1_000, 10_000, 100_000].map(|notes| Size { notes, length: 1 }).into());

    print(
        "| Notes a side | MiB of text | Seconds | Against the row above | Peak GiB | Confirmed |\n|--:|--:|--:|--:|--:|--:|",
    )?;
    let mut previous = None;
    for &size in &sizes {
        let [a, b] = sides([(earlier, 0, 0), (later, 0, 0)], size);
        let mib = a.notes().iter().chain(b.notes()).map(|note| note.body().bytes()).sum::<usize>() >> 20;
        let start = Instant::now();
        let confirmed = pipeline.explain(&a, &b)?.findings.iter().filter(|finding| finding.confirmed).count();
        let seconds = start.elapsed().as_secs_f64();
        let growth = previous.replace(seconds).map(|before| format!("{:.1}×", seconds / before)).unwrap_or_default();
        let gib = peak_mib()? / 1024.0;
        print(format_args!("| {} | {mib} | {seconds:.2} | {growth} | {gib:.2} | {confirmed} |", size.notes))?;
    }

    let size = sizes[sizes.len() - 1];
    let [a, b] = sides([(&texts, 1, 0), (&texts, 2, ARRIVALS)], size);
    let shift = pipeline.explain(&a, &b)?;
    print(format_args!("\nWith “{ARRIVAL}” in {ARRIVALS} of {} notes: {}", size.notes, shift.verdict))?;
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

/// Each side has its reports, its seed and its number of arrivals. A note joins the first half of one report to the second
/// half of another, as often as its length asks.
fn sides(sides: [(&[&str], u64, usize); 2], size: Size) -> [Corpus; 2] {
    let scratch: Arc<dyn Scratch> = Arc::new(ScratchFile::new());
    sides.map(|(texts, seed, arrivals)| {
        let mut rng = noteshift::math::rng(seed, "spliced notes");
        let mut halves =
            || texts.choose(&mut rng).map_or(("", ""), |text| text.split_at(text.floor_char_boundary(text.len() / 2)));
        let note = |row: usize| {
            let parts = (0..size.length).flat_map(|_| [halves().0, halves().1]);
            let text = Vec::from_iter(parts.chain((row < arrivals).then_some(ARRIVAL))).join(" ");
            Note::new(row.to_string(), text).set_aside(&scratch)
        };
        (0..size.notes).map(note).collect()
    })
}
