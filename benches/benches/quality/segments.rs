//! Whether a change is placed in the one segment of ten that has it, in all of them, or in their mix.

use std::path::Path;

use noteshift::{Corpus, Note, PipelineBuilder, Scope, Segment, Shift, Verdict};
use noteshift_benches::{Outcome, print};
use rand::seq::SliceRandom;

use crate::corpora;
use crate::planted::{names_phrase, with_phrase};

const COLUMN: &str = "site";
const SEGMENTS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    /// The phrase is in this share of B's notes of the first segment.
    InOne(f64),
    /// It is in this share of B's notes of every segment.
    InAll(f64),
    /// The shorter segments are a third as common in A, and the longer ones in B.
    Mix,
}

const CHANGES: [(&str, Change); 4] = [
    ("no change", Change::None),
    ("a phrase in 30% of one segment", Change::InOne(0.3)),
    ("a phrase in 10% of all", Change::InAll(0.1)),
    ("another mix", Change::Mix),
];

pub(crate) fn run(builder: impl Fn() -> PipelineBuilder, data: &Path, draws: usize, only: &str, seed: u64) -> Outcome {
    let pipeline = builder().segment(COLUMN).build()?;
    print("| Change | Draws | Placed rightly | Any unchanged segment shifted |\n|---|--:|--:|--:|")?;
    for source in [corpora::vaers(data)?, corpora::mtsamples(data)?] {
        // Segments by length differ from each other, as sites do.
        let mut notes = source.corpus.notes().to_vec();
        notes.sort_by_key(|note| note.text().len());
        for (change_name, change) in CHANGES {
            let name = format!("{}, {change_name}", source.name);
            if !name.contains(only) {
                continue;
            }
            let (mut rng, mut notes, mut counts) = (noteshift::math::rng(seed, &name), notes.clone(), [0; 2]);
            for _ in 0..draws {
                let (mut a, mut b, size) = (Vec::new(), Vec::new(), notes.len() / SEGMENTS);
                for (segment, own) in notes.chunks_exact_mut(size).take(SEGMENTS).enumerate() {
                    own.shuffle(&mut rng);
                    deal(own, segment, change, &mut a, &mut b);
                }
                let shift = pipeline.explain(&Corpus::new(a), &Corpus::new(b))?;
                counts.iter_mut().zip(judge(&shift, change)).for_each(|(count, holds)| *count += usize::from(holds));
            }
            print(format_args!("| {name} | {draws} | {} | {} |", counts[0], counts[1]))?;
        }
    }
    Ok(())
}

/// Gives each side 60 of a segment's notes, or 30 and 90 for another mix.
fn deal(notes: &[Note], segment: usize, change: Change, a: &mut Vec<Note>, b: &mut Vec<Note>) {
    let (in_a, share) = match change {
        Change::Mix => (if segment < SEGMENTS / 2 { 30 } else { 90 }, 0.0),
        Change::InOne(share) if segment == 0 => (60, share),
        Change::InAll(share) => (60, share),
        _ => (60, 0.0),
    };
    let mut notes = notes[..120].iter().map(|note| note.clone().with_attribute(COLUMN, segment.to_string()));
    a.extend(notes.by_ref().take(in_a));
    b.extend(notes.by_ref().take((share * 60.0).round() as usize).map(|note| with_phrase(&note, &[COLUMN])));
    b.extend(notes);
}

/// Whether the change was placed where it is and nowhere else, and whether an unchanged segment was called shifted.
fn judge(shift: &Shift, change: Change) -> [bool; 2] {
    let is_changed = |segment: &Segment| match change {
        Change::InOne(_) => &*segment.name == "0",
        other => matches!(other, Change::InAll(_)),
    };
    let is_false = shift.segments.iter().any(|own| own.verdict == Verdict::Shifted && !is_changed(own));
    let Some(segmentation) = &shift.segmentation else { return [false, is_false] };
    let of_phrase = segmentation.grid.iter().find(|row| names_phrase(&row.finding));
    let is_right = match change {
        Change::None => segmentation.scope == Scope::Nowhere,
        Change::Mix => segmentation.scope == Scope::Mix,
        Change::InAll(_) => of_phrase.is_some_and(|row| row.scope == Scope::AllSegments),
        Change::InOne(_) => of_phrase.is_some_and(|row| {
            let is_marked = row.cells.iter().map(|cell| cell.is_some_and(|cell| cell.changed));
            let is_found = shift.segments.iter().map(|own| own.findings.iter().any(names_phrase));
            let truth = || shift.segments.iter().map(is_changed);
            segmentation.scope == Scope::SomeSegments && is_marked.eq(truth()) && is_found.eq(truth())
        }),
    };
    [is_right, is_false]
}
