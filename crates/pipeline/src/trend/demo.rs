//! Synthetic notes whose history is known.

use noteshift_core::{Corpus, Note, Result};
use noteshift_synth::{Condition, Ward};

const NOTES_A_QUARTER: usize = 150;

/// Notes of each quarter from 2021 to 2023, with the attribute `date`. A screening sentence comes into 40% of them in
/// 2022-Q1, and sepsis rises from 10% to 45% in 2023-Q2.
pub fn demo(seed: u64) -> Result<Corpus> {
    let mut notes = Vec::new();
    for quarter in 0..12 {
        let ward = Ward::new()
            .with_screening(if quarter >= 4 { 0.4 } else { 0.0 })?
            .with_share(Condition::Sepsis, if quarter >= 9 { 0.45 } else { 0.1 })?;
        let written = ward.notes(NOTES_A_QUARTER, seed.wrapping_mul(12).wrapping_add(quarter as u64));
        for (number, note) in written.notes().iter().enumerate() {
            let date = format!("{}-{:02}-{:02}", 2021 + quarter / 4, quarter % 4 * 3 + number % 3 + 1, number % 28 + 1);
            notes.push(Note::new((notes.len() + 1).to_string(), note.text()).with_attribute("date", date));
        }
    }
    Ok(Corpus::new(notes).with_name("synthetic ward"))
}
