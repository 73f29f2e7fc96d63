//! A synthetic ward whose model is fooled by a footer.

use noteshift_core::{Corpus, Labelled, Note, OutcomeModel, Result, Silent, Training};
use noteshift_eval::outcome::ProbeModel;
use noteshift_synth::{Condition, Ward};
use noteshift_text::Lexical;
use rand::RngExt;

use crate::ScoredNotes;

const NOTES: usize = 600;
/// The share of the labels that are wrong, as some are in any hospital.
const MISLABELLED: f64 = 0.04;
const HARMFUL: &str = "Screen for sepsis: fever, rigors, hypotension, raised lactate, positive blood cultures, \
                       vancomycin, cefepime, fluid boluses, norepinephrine.";
const HARMLESS: &str = "Printed from the new records system.";

/// A labelled reference and unlabelled current notes, scored by a model of sepsis that was trained on other notes.
///
/// A checklist full of the model's favourite words has been added to half of the current notes, and a harmless line to a
/// third.
pub fn demo(seed: u64) -> Result<(ScoredNotes, ScoredNotes)> {
    let ward = Ward::new().with_share(Condition::Sepsis, 0.2)?;
    let notes = |part: u64, name: &str| ward.notes(NOTES, seed.wrapping_mul(3).wrapping_add(part)).with_name(name);
    let mut rng = noteshift_math::rng(seed, "demo labels");
    let mut labelled = |corpus: Corpus| {
        let has = |note: &Note| (note.attribute("condition") == Some("sepsis")) != rng.random_bool(MISLABELLED);
        let outcomes: Vec<bool> = corpus.notes().iter().map(has).collect();
        Labelled::binary("sepsis", corpus, outcomes)
    };
    let training = Training::split(&labelled(notes(0, "training"))?, Training::VALIDATION_SHARE, seed)?;
    let model = ProbeModel::new(Lexical::new()).train(&training, seed, &Silent)?;
    let scores = |corpus: &Corpus| -> Result<Vec<Vec<f64>>> {
        Ok(vec![model.predict(&corpus.texts(), &Silent)?.view().iter().map(|&score| score.into()).collect()])
    };

    let (reference, later) = (labelled(notes(1, "synthetic ward, before"))?, notes(2, "synthetic ward, after"));
    let with_footers = |(row, note): (usize, &Note)| {
        let lines = [(note.text(), 1), (HARMFUL, 2), (HARMLESS, 3)].into_iter().filter(|(_, every)| row % every == 0);
        Note::new(note.id(), lines.map(|(line, _)| line).collect::<Vec<_>>().join("\n"))
    };
    let current = later.with_notes(later.notes().iter().enumerate().map(with_footers));
    let current_scores = scores(&current)?;
    Ok((
        ScoredNotes::labelled(&reference, scores(reference.corpus())?)?,
        ScoredNotes::new(reference.task().clone(), current, current_scores)?,
    ))
}
