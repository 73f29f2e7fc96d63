//! How often random splits of one pool are called shifted.

use std::path::Path;

use noteshift::{Corpus, Note, Pipeline, Verdict};
use noteshift_examples::{Outcome, print};
use noteshift_math::Rng;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

const NOTES: usize = 400;
const NOTES_PER_PATIENT: usize = 10;

#[derive(Clone, Copy)]
enum Split {
    /// Notes go to A at random, up to this share.
    Notes(f64),
    /// Whole patients go to either side.
    Patients { grouped: bool },
    /// Each patient has two stays, of 3 and 7 notes, and each stay goes to either side.
    Stays,
    /// Each patient has 2 notes in A and 8 in B.
    Uneven,
}

const VAERS: &str = "vaers/bench.csv.gz";
const ROWS: [(&str, &str, Split); 7] = [
    ("VAERS, halves", VAERS, Split::Notes(0.5)),
    ("VAERS, 90% and 10%", VAERS, Split::Notes(0.9)),
    ("MTSamples with its copies, halves", "mtsamples/mtsamples.csv.gz", Split::Notes(0.5)),
    ("Patients split, group given", VAERS, Split::Patients { grouped: true }),
    ("Stays split, group given", VAERS, Split::Stays),
    ("Patients with 2 and 8 notes, group given", VAERS, Split::Uneven),
    ("Patients split, group withheld", VAERS, Split::Patients { grouped: false }),
];

pub(crate) fn run(pipeline: &Pipeline, data: &Path, splits: usize, only: &str, seed: u64) -> Outcome {
    print("| Split | Splits | Shifted | Any confirmed | Confirmed without a shift |\n|---|--:|--:|--:|--:|")?;
    for (name, file, split) in ROWS.into_iter().filter(|row| row.0.contains(only)) {
        let corpus = noteshift::io::read(data.join(file))?;
        let mut rng = noteshift_math::rng(seed, name);
        let (mut shifted, mut confirmed, mut unfounded) = (0, 0, 0);
        for _ in 0..splits {
            let notes: Vec<&Note> = corpus.notes().sample(&mut rng, NOTES).collect();
            let [a, b] = sides(notes, split, &mut rng);
            let shift = pipeline.explain(&a, &b)?;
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

fn sides(mut notes: Vec<&Note>, split: Split, rng: &mut Rng) -> [Corpus; 2] {
    notes.shuffle(rng);
    let mut sides = [Vec::new(), Vec::new()];
    for (patient, own) in notes.chunks(NOTES_PER_PATIENT).enumerate() {
        let stay_sides = [(); 2].map(|()| rng.random_range(..2usize));
        let first_in_a = if matches!(split, Split::Uneven) { rng.random_range(..NOTES_PER_PATIENT) } else { 0 };
        for (index, note) in own.iter().enumerate() {
            let stay = usize::from(index >= 3);
            // Notes are tied together as by copy and paste: all of a patient's, or a stay's, open with the same text.
            let opening = |source: usize| own[source].text().split_inclusive(' ').take(25).collect::<String>();
            let tied = |opening: String| Note::new(note.id(), format!("{opening}\n{}", note.text()));
            let row = patient * NOTES_PER_PATIENT + index;
            let (side, note) = match split {
                Split::Notes(share) => (usize::from(row as f64 >= share * NOTES as f64), (*note).clone()),
                Split::Patients { grouped: false } => (patient % 2, tied(opening(0))),
                Split::Patients { grouped: true } => (patient % 2, tied(opening(0)).with_group(patient.to_string())),
                Split::Uneven => {
                    let side = usize::from((index + NOTES_PER_PATIENT - first_in_a) % NOTES_PER_PATIENT >= 2);
                    (side, tied(opening(0)).with_group(patient.to_string()))
                }
                Split::Stays => {
                    (stay_sides[stay], tied(opening(0) + &opening(1 + stay)).with_group(patient.to_string()))
                }
            };
            sides[side].push(note);
        }
    }
    sides.map(Corpus::new)
}
