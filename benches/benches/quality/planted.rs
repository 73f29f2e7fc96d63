//! Whether one change, planted in half of ACI-Bench's visit notes, is named first and takes one place.

use std::path::Path;

use noteshift::{Corpus, Finding, Note, Pipeline};
use noteshift_benches::{Outcome, print};
use rand::seq::SliceRandom;

use crate::corpora;

/// A change's name, the share of B that gets it, the change, and what the first finding's label must hold.
type Change = (&'static str, f64, fn(&str) -> String, &'static str);

const CHANGES: [Change; 9] = [
    (
        "A sentence is added",
        0.25,
        |text| format!("{text}\nAn interpreter joined the visit by video link."),
        "interpreter",
    ),
    ("A header is added", 1.0, |text| format!("This record was made by the new charting system.\n{text}"), "charting"),
    ("A word is replaced", 1.0, |text| text.replace("patient", "client").replace("Patient", "Client"), "client"),
    ("A heading is renamed", 1.0, |text| text.replace("CHIEF COMPLAINT", "REASON FOR VISIT"), "reason for visit"),
    ("Capitals", 0.5, str::to_uppercase, "capitals"),
    ("Blank", 0.3, |_| String::new(), "blank"),
    ("A stub", 0.3, |_| "See scanned document.".to_owned(), "scanned"),
    ("Cut at 1,000 characters", 1.0, |text| text.chars().take(1000).collect(), "1000"),
    ("Read as Latin-1", 1.0, |text| text.bytes().map(char::from).collect(), "garbled"),
];

const PHRASE: &str = "telehealth interpreter requested";

/// The note with a phrase that no corpus has, and with its values in `columns`.
pub(crate) fn with_phrase(note: &Note, columns: &[&str]) -> Note {
    let planted = Note::new(note.id(), format!("{} {PHRASE}.", note.text()));
    let planted = note.group().into_iter().fold(planted, Note::with_group);
    columns
        .iter()
        .fold(planted, |planted, &name| planted.with_attribute(name, note.attribute(name).unwrap_or_default()))
}

/// Whether a finding is confirmed, and names that phrase.
pub(crate) fn names_phrase(finding: &Finding) -> bool {
    finding.confirmed && PHRASE.split(' ').any(|word| finding.label.contains(word))
}

pub(crate) fn run(pipeline: &Pipeline, data: &Path, draws: usize, only: &str, seed: u64) -> Outcome {
    let mut notes = corpora::aci_bench(data)?.notes().to_vec();
    print("| Change | Share of B | Draws | Named first | Confirmed findings |\n|---|--:|--:|--:|--:|")?;
    for (name, share, change, words) in CHANGES.into_iter().filter(|change| change.0.contains(only)) {
        let (mut rng, mut named, mut places) = (noteshift::math::rng(seed, name), 0, 0);
        for _ in 0..draws {
            notes.shuffle(&mut rng);
            let (a, b) = notes.split_at(notes.len() / 2);
            let (changed, same) = b.split_at((share * b.len() as f64) as usize);
            let b: Corpus =
                changed.iter().map(|note| Note::new(note.id(), change(note.text()))).chain(same.to_vec()).collect();
            let shift = pipeline.explain(&Corpus::new(a.to_vec()), &b)?;
            let confirmed: Vec<_> = shift.findings.iter().filter(|finding| finding.confirmed).collect();
            named += usize::from(confirmed.first().is_some_and(|first| first.label.to_lowercase().contains(words)));
            places += confirmed.len();
        }
        print(format_args!("| {name} | {share} | {draws} | {named} | {:.1} |", places as f64 / draws as f64))?;
    }
    Ok(())
}
