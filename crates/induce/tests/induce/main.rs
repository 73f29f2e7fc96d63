//! Draws from corpora whose features are known by construction.

mod binary;
mod continuous;
mod disjoint;
mod features;

use noteshift_core::{Corpus, Draw, Inducer, Note, Side};
use noteshift_induce::{Error, Feature, Induction};

/// Note `row` has `even` if its row is, `third` if that divides by 3, and `row` itself.
fn note(row: usize) -> Note {
    Note::new(row.to_string(), format!("note {row}"))
        .with_attribute("even", u8::from(row.is_multiple_of(2)).to_string())
        .with_attribute("third", u8::from(row.is_multiple_of(3)).to_string())
        .with_attribute("row", row.to_string())
}

fn corpus(notes: usize) -> Corpus {
    (0..notes).map(note).collect()
}

fn induction(feature: &str, change: &str, side: usize, held_out: usize) -> Induction {
    Induction::new(Feature::column(feature), change.parse().unwrap()).with_sizes(side, held_out).unwrap()
}

fn rows(corpus: &Corpus) -> Vec<usize> {
    corpus.notes().iter().map(|note| note.id().parse().unwrap()).collect()
}

fn multiples(corpus: &Corpus, of: usize) -> usize {
    rows(corpus).iter().filter(|row| row.is_multiple_of(of)).count()
}

fn parts(draw: &Draw) -> [&Corpus; 3] {
    [draw.side(Side::A), draw.side(Side::B), draw.held_out()]
}

fn refusal(induction: &Induction, corpus: &Corpus) -> Error {
    induction.draw(corpus, 0).unwrap_err().downcast_ref::<Error>().unwrap().clone()
}
