//! How often random splits of one pool are called shifted, when their files are read with no setting.

use std::path::Path;

use noteshift::math::Rng;
use noteshift::serde_json::json;
use noteshift::{Corpus, Pipeline, Verdict};
use noteshift_benches::{Outcome, print};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

const NOTES: usize = 400;
const NOTES_PER_PATIENT: usize = 10;

#[derive(Clone, Copy)]
enum Split {
    /// Notes go to A at random, up to this share.
    Notes(f64),
    /// Whole patients go to either side.
    Patients,
    /// Each patient has two stays, of 3 and 7 notes, and each stay goes to either side.
    Stays,
    /// Each patient has 2 notes in A and 8 in B.
    Uneven,
    /// Whole patients again, each of whose notes is the last one, edited. A stay ends on each day with this chance.
    Edited(f64),
}

const VAERS: &str = "vaers/bench.csv.gz";
/// The name, the file, the split, and whether the sides have the column `patient_id`.
const ROWS: [(&str, &str, Split, bool); 9] = [
    ("VAERS, halves", VAERS, Split::Notes(0.5), false),
    ("VAERS, 90% and 10%", VAERS, Split::Notes(0.9), false),
    ("MTSamples with its copies, halves", "mtsamples/mtsamples.csv.gz", Split::Notes(0.5), false),
    ("Patients split, with patient_id", VAERS, Split::Patients, true),
    ("Stays split, with patient_id", VAERS, Split::Stays, true),
    ("Patients with 2 and 8 notes, with patient_id", VAERS, Split::Uneven, true),
    ("Patients split, no column", VAERS, Split::Patients, false),
    ("Edited stays of 5 notes, no column", VAERS, Split::Edited(0.2), false),
    ("Edited stays of mostly 1 note, no column", VAERS, Split::Edited(0.8), false),
];

/// A note, its patient, and its side as 0 or 1.
struct Row {
    side: usize,
    patient: usize,
    text: String,
}

pub(crate) fn run(pipeline: &Pipeline, data: &Path, splits: usize, only: &str, seed: u64) -> Outcome {
    let folder = tempfile::tempdir()?;
    print("| Split | Splits | Shifted | Any confirmed | Confirmed without a shift |\n|---|--:|--:|--:|--:|")?;
    for (name, file, split, has_column) in ROWS.into_iter().filter(|row| row.0.contains(only)) {
        let texts = noteshift::io::read(data.join(file))?;
        let (texts, mut rng) = (texts.texts(), noteshift::math::rng(seed, name));
        let (mut shifted, mut confirmed, mut unfounded) = (0, 0, 0);
        for _ in 0..splits {
            let mut drawn: Vec<&str> = texts.sample(&mut rng, NOTES).copied().collect();
            drawn.shuffle(&mut rng);
            let rows = deal(&drawn, split, &mut rng);
            let side = |side| exported(rows.iter().filter(|row| row.side == side), has_column, folder.path());
            let shift = pipeline.explain(&side(0)?, &side(1)?)?;
            let is_confirmed = shift.findings.iter().any(|finding| finding.confirmed);
            shifted += usize::from(shift.verdict == Verdict::Shifted);
            confirmed += usize::from(is_confirmed);
            unfounded += usize::from(is_confirmed && shift.verdict != Verdict::Shifted);
        }
        let percent = |count: usize| format!("{:.1}%", 100.0 * count as f64 / splits as f64);
        print(format_args!("| {name} | {splits} | {} | {} | {unfounded} |", percent(shifted), percent(confirmed)))?;
    }
    Ok(())
}

/// The rows, written to a file and read back, so that the reader's defaults are measured too.
fn exported<'a>(rows: impl Iterator<Item = &'a Row>, has_column: bool, folder: &Path) -> Outcome<Corpus> {
    let record = |Row { patient, text, .. }: &Row| match has_column {
        true => json!({"patient_id": patient, "text": text}),
        false => json!({"text": text}),
    };
    let path = folder.join("side.jsonl");
    std::fs::write(&path, rows.map(|row| record(row).to_string() + "\n").collect::<String>())?;
    Ok(noteshift::io::read(path)?)
}

fn deal(texts: &[&str], split: Split, rng: &mut Rng) -> Vec<Row> {
    let patients = texts.chunks(NOTES_PER_PATIENT).enumerate();
    match split {
        Split::Notes(share) => {
            let side = |row: usize| usize::from(row as f64 >= share * NOTES as f64);
            texts.iter().zip(0..).map(|(&text, row)| Row { side: side(row), patient: row, text: text.into() }).collect()
        }
        Split::Patients => patients.flat_map(|(patient, own)| pasted(own, patient, |_| (patient % 2, None))).collect(),
        Split::Stays => {
            let stays = |(patient, own)| {
                let sides = [(); 2].map(|()| rng.random_range(..2usize));
                pasted(own, patient, |day| if day < 3 { (sides[0], Some(1)) } else { (sides[1], Some(2)) })
            };
            patients.flat_map(stays).collect()
        }
        Split::Uneven => {
            let uneven = |(patient, own)| {
                let turn = rng.random_range(..NOTES_PER_PATIENT);
                pasted(own, patient, |day| (usize::from((day + turn) % NOTES_PER_PATIENT >= 2), None))
            };
            patients.flat_map(uneven).collect()
        }
        Split::Edited(ending) => edited(texts, ending, rng),
    }
}

/// A patient's notes, which all open with the first one's 25 words. `place` gives each day's side, and any other note
/// whose opening it pastes too.
fn pasted(own: &[&str], patient: usize, place: impl Fn(usize) -> (usize, Option<usize>)) -> Vec<Row> {
    let opening = |source: usize| own[source].split_inclusive(' ').take(25).collect::<String>();
    let row = |(day, text)| {
        let (side, second) = place(day);
        Row { side, patient, text: format!("{}{}\n{text}", opening(0), second.map(opening).unwrap_or_default()) }
    };
    own.iter().enumerate().map(row).collect()
}

/// After a stay's first day, each sentence is dropped with a chance of 15%, and two from another note are added.
fn edited(texts: &[&str], ending: f64, rng: &mut Rng) -> Vec<Row> {
    let (mut patient, mut note) = (0, Vec::new());
    let mut rows = Vec::new();
    for text in texts {
        if rows.is_empty() || rng.random_bool(ending) {
            (patient, note) = (patient + 1, text.split_inclusive(". ").collect());
        } else {
            note.retain(|_| rng.random_bool(0.85));
            note.extend(text.split_inclusive(". ").take(2));
        }
        rows.push(Row { side: patient % 2, patient, text: note.concat() });
    }
    rows
}
