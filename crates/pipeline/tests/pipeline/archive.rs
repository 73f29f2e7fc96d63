//! More notes than the index keeps, or than have their whole embeddings kept, and none of them in memory.

use noteshift::{Corpus, Note, Pipeline, Side, Texts, Verdict};
use rand::RngExt;

const NOTES: usize = 25_500;
const ARRIVAL: &str = "Started on zorvatinib.";

/// Four to twelve words of a thousand and a dose, and in the share `rash` of the notes a rash.
fn notes(side: &str, rash: f64, heaviest_dose: u32) -> Vec<String> {
    let mut rng = noteshift::math::rng(0, side);
    let note = |_| {
        let length = rng.random_range(4..=12);
        let mut syllable = || ["ba", "ko", "mi", "tu", "re", "lo", "ni", "pa", "gu", "ze"][rng.random_range(..10usize)];
        let words = Vec::from_iter((0..length).map(|_| [syllable(), syllable(), syllable()].concat()));
        let rash = if rng.random_bool(rash) { " Rash." } else { "" };
        format!("{}. Gave {} mg.{rash}", words.join(", "), rng.random_range(1..=heaviest_dose))
    };
    (0..NOTES).map(note).collect()
}

fn corpus(texts: &[String]) -> Corpus {
    texts.iter().enumerate().map(|(row, text)| Note::new(row.to_string(), text.as_str())).collect()
}

#[test]
fn every_note_counts_for_a_rare_arrival_a_slight_change_and_a_number() {
    let (a, mut b) = (notes("a", 0.1, 100), notes("b", 0.118, 106));
    b.iter_mut().step_by(NOTES / 40 + 1).for_each(|text| *text += &format!(" {ARRIVAL}"));
    let shift = crate::scratch::explain_aside(Pipeline::builder(), [&corpus(&a), &corpus(&b)]);
    assert_eq!((shift.verdict, &shift.warnings[..]), (Verdict::Shifted, &[][..]));

    let confirmed = Vec::from_iter(shift.findings.iter().zip(shift.properties()).filter(|own| own.0.confirmed));
    let named =
        |word: &str| confirmed.iter().find(|own| own.0.label.contains(word)).unwrap_or_else(|| panic!("{shift}"));
    let share = |texts: &[String]| {
        let has_any = |text: &&String| named("rash").0.label.split(", ").any(|word| text.to_lowercase().contains(word));
        texts.iter().filter(has_any).count() as f64 / NOTES as f64
    };
    assert_eq!([named("zorvatinib").0.value_a, named("zorvatinib").0.value_b], [0.0, 40.0 / NOTES as f64]);
    assert_eq!([named("rash").0.value_a, named("rash").0.value_b], [share(&a), share(&b)]);
    assert_eq!(confirmed.len(), 3, "{shift}");

    // The figures are those of reading each note by itself.
    let (dose, property) = named("#");
    let mean = |texts: &[String]| {
        texts.iter().map(|text| property.read(&Texts::new(vec![text]), 0).value.unwrap()).sum::<f64>() / NOTES as f64
    };
    assert!((dose.value_a - mean(&a)).abs() < 1e-9 && (dose.value_b - mean(&b)).abs() < 1e-9);
    for evidence in confirmed.iter().flat_map(|own| &own.0.evidence) {
        let text = &b[evidence.id.parse::<usize>().unwrap()];
        assert_eq!((evidence.side, evidence.span.slice(text)), (Side::B, Some(&*evidence.text)));
    }
    assert_eq!(named("zorvatinib").0.evidence.len(), 5);
}
