//! Compares notes that a program already holds, and says which are about the same patient.

use noteshift::{Corpus, Note, Pipeline, Result};

/// Three notes for each of 30 patients, as your database might give them.
fn ward(year: u32, antibiotic: &str) -> Corpus {
    let note = |(patient, day): (u32, u32)| {
        let text = format!("Day {day} in bed {patient}. Cough is easing on {antibiotic}.");
        // A patient's notes are not independent. Without the group, three notes would count as three patients.
        Note::new(format!("{year}-{patient}-{day}"), text).with_group(format!("{year}-{patient}"))
    };
    let days = (1..=30).flat_map(|patient| (1..=3).map(move |day| (patient, day)));
    days.map(note).collect::<Corpus>().with_name(year.to_string())
}

fn main() -> Result<()> {
    let shift = Pipeline::builder().build()?.explain(&ward(2019, "ceftriaxone"), &ward(2024, "cefepime"))?;
    println!("{shift}");
    Ok(())
}
