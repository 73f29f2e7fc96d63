//! Copies and groups.

use std::collections::HashSet;

use noteshift_core::{Corpus, Draw, Inducer, Note};
use noteshift_induce::Error;

use crate::{induction, multiples, note, parts, refusal};

fn grouped(notes: usize, each: usize) -> Corpus {
    (0..notes).map(|row| note(row).with_group((row / each).to_string())).collect()
}

#[test]
fn no_group_is_in_two_parts() {
    // The small corpus has too few groups to give each note its own.
    for corpus in [grouped(3000, 3), grouped(300, 10)] {
        for (seed, (feature, change)) in (0..20).zip([("even", "0.6v0.4"), ("row", "T=3")].into_iter().cycle()) {
            let draw = induction(feature, change, 80, 40).draw(&corpus, seed).unwrap();
            let [a, b, held_out] =
                parts(&draw).map(|part| part.notes().iter().map(Note::group).collect::<HashSet<_>>());
            assert!(a.is_disjoint(&b) && a.is_disjoint(&held_out) && b.is_disjoint(&held_out));
            assert_eq!(parts(&draw).map(Corpus::len), [80, 80, 40]);
            assert!(feature == "row" || parts(&draw).map(|part| multiples(part, 2)) == [48, 32, 20]);
        }
    }
}

#[test]
fn too_few_groups_are_named_as_the_cause() {
    let error = refusal(&induction("even", "0.6v0.4", 10, 10), &grouped(400, 200));
    assert!(matches!(error, Error::TooFewGroups { needed: 15, available: 11, .. }), "{error}");
}

#[test]
fn copies_count_once_and_blank_notes_not_at_all() {
    let blank = |row: usize| Note::new(row.to_string(), " ".repeat(row)).with_attribute("even", "1");
    let corpus: Corpus = (0..600).map(|row| note(row % 120)).chain((0..50).map(blank)).collect();
    let draw = induction("even", "0.6v0.4", 50, 20).draw(&corpus, 0).unwrap();
    assert_eq!(parts(&draw).iter().flat_map(|part| part.texts()).collect::<HashSet<_>>().len(), 120);
    let error = refusal(&induction("even", "0.7v0.4", 50, 20), &corpus);
    assert!(matches!(error, Error::TooFewNotes { needed: 65, available: 60, .. }), "{error}");
}

#[test]
fn a_callers_draw_is_checked() {
    let draw = |b: Note, level: f64| {
        Draw::new([(note(0).with_group("p"), 1.0)], [(b, 0.0)], [(note(2), level), (note(3), 0.0)])
    };
    assert!(draw(note(1), 1.0).is_ok());
    for refused in [draw(note(2), 1.0), draw(note(1).with_group("p"), 1.0), draw(note(1), 0.0), draw(note(1), f64::NAN)]
    {
        assert!(refused.is_err());
    }
}
