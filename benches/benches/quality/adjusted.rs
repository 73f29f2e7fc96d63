//! What is left of a shift that was induced through some columns, once those are adjusted for.

use std::path::Path;

use noteshift::induce::{Feature, Induction, ShiftRule};
use noteshift::math::Rng;
use noteshift::{Corpus, Inducer, Note, Pipeline, PipelineBuilder, Side, Sides, Verdict};
use noteshift_benches::{Outcome, print};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::corpora::{self, Source};
use crate::planted::{names_phrase, with_phrase};

const NOTES_PER_PATIENT: usize = 5;

struct Row<'a> {
    name: &'static str,
    source: &'a Source,
    columns: &'static [&'static str],
    induction: Induction,
    has_patients: bool,
}

fn rows<'a>(vaers: &'a Source, mtsamples: &'a Source) -> Outcome<Vec<Row<'a>>> {
    let (most, warm) = (ShiftRule::prevalences(0.8, 0.2)?, ShiftRule::temperature(3.0)?);
    let by = |column: &str, rule| Induction::new(Feature::column(column), rule);
    let row = |name, source, columns, induction| Row { name, source, columns, induction, has_patients: false };
    let both = by("age_years", warm).and(Feature::column("hospitalized"), most);
    let (hospital, age) = (by("hospitalized", most), by("age_years", warm));
    Ok(vec![
        row("VAERS, a category", vaers, &["hospitalized"], hospital.clone()),
        row(
            "VAERS, a category at 0.9 v 0.1",
            vaers,
            &["hospitalized"],
            by("hospitalized", ShiftRule::prevalences(0.9, 0.1)?),
        ),
        row("VAERS, a number", vaers, &["age_years"], age.clone()),
        row("VAERS, both and two more", vaers, &["age_years", "hospitalized", "onset_days", "female"], both),
        Row { has_patients: true, ..row("VAERS, patients across a category", vaers, &["hospitalized"], hospital) },
        Row { has_patients: true, ..row("VAERS, patients across a number", vaers, &["age_years"], age) },
        row("MTSamples, a category", mtsamples, &["surgery"], Induction::new(Feature::equals("surgery", "true"), most)),
        row("MTSamples, a number", mtsamples, &["age"], by("age", warm)),
    ])
}

pub(crate) fn run(builder: impl Fn() -> PipelineBuilder, data: &Path, draws: usize, only: &str, seed: u64) -> Outcome {
    let (vaers, mtsamples) = (corpora::vaers(data)?, corpora::mtsamples(data)?);
    print(
        "| Shift through | Draws | Shifted, unadjusted | Shifted, adjusted | Phrase confirmed | And nothing else | Size |",
    )?;
    print("|---|--:|--:|--:|--:|--:|--:|")?;
    for row in rows(&vaers, &mtsamples)?.into_iter().filter(|row| row.name.contains(only)) {
        let pipeline = row.columns.iter().copied().fold(builder(), PipelineBuilder::adjust).build()?;
        let induction = row.induction.with_sizes(row.source.sizes[0], 2)?;
        let (mut rng, mut counts, mut size) = (noteshift::math::rng(seed, row.name), [0; 4], 0.0);
        for _ in 0..draws {
            let draw = induction.draw(&row.source.corpus, rng.random())?;
            let [a, b] =
                [Side::A, Side::B].map(|side| shuffled(draw.side(side), side, row.has_patients, row.columns, &mut rng));
            let (measures, of_phrase) = trial(&pipeline, &a, &b, row.columns)?;
            counts.iter_mut().zip(measures).for_each(|(count, holds)| *count += usize::from(holds));
            size += of_phrase / draws as f64;
        }
        let counts = counts.map(|count| count.to_string()).join(" | ");
        print(format_args!("| {} | {draws} | {counts} | {:.0}% |", row.name, 100.0 * size))?;
    }
    Ok(())
}

/// The notes in random order. A patient has a few of them, whatever their strata, and all open with the first one's words.
fn shuffled(corpus: &Corpus, side: Side, has_patients: bool, columns: &[&str], rng: &mut Rng) -> Corpus {
    let mut notes = corpus.notes().to_vec();
    notes.shuffle(rng);
    for (patient, own) in notes.chunks_mut(NOTES_PER_PATIENT).enumerate().filter(|_| has_patients) {
        // Words of no stratum, so that the columns still account for the whole shift.
        let opening = format!("Lives in district {}.", char::from(rng.random_range(b'a'..=b'z')).to_string().repeat(4));
        for note in own {
            let pasted =
                Note::new(note.id(), format!("{opening} {}", note.text())).with_group(format!("{side}{patient}"));
            *note = columns
                .iter()
                .fold(pasted, |new, &name| new.with_attribute(name, note.attribute(name).unwrap_or_default()));
        }
    }
    notes.shuffle(rng);
    Corpus::new(notes)
}

/// The table's four counts, and the adjusted size with the phrase in a tenth of B.
fn trial(pipeline: &Pipeline, a: &Corpus, b: &Corpus, columns: &[&str]) -> Outcome<([bool; 4], f64)> {
    let sides = Sides::new(a, b);
    let pool = pipeline.prepare(&sides)?;
    let [raw, adjusted] = [pipeline.test(&pool.clone().with_strata(None))?.0, pipeline.test(&pool)?.0];

    let (changed, same) = b.notes().split_at(b.len() / 10);
    let b: Corpus = changed.iter().map(|note| with_phrase(note, columns)).chain(same.to_vec()).collect();
    let sides = Sides::new(a, &b);
    let pool = pipeline.prepare(&sides)?;
    let findings = pipeline.find(&pool, pipeline.test(&pool)?.0)?;
    let is_named = findings.list().iter().any(names_phrase);
    let is_alone = is_named && findings.list().iter().filter(|finding| finding.confirmed).count() == 1;
    Ok(([raw == Verdict::Shifted, adjusted == Verdict::Shifted, is_named, is_alone], findings.size().value))
}
