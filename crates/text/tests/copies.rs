//! Notes that are put together from stock text, which chains them to each other as no patient's are.

use noteshift_core::{Corpus, Note};
use noteshift_text::{Key, tie_copies, tie_sides};

/// Each note has one of 1,000 openings and one of as many endings, from the stock called `stock`.
fn assembled(stock: &str, side: &str, notes: usize) -> Corpus {
    let half = |row: usize, half: &str| {
        let pick = (0..3).map(|digit| {
            let key = |value: &u8| Key::of(&format!("{side} {row} {half} {digit} {value}"));
            (0..10).min_by_key(key).unwrap().to_string()
        });
        let pick = String::from_iter(pick);
        Vec::from_iter((0..14).map(|word| format!("{stock}{half}{pick}x{word}"))).join(" ")
    };
    (0..notes)
        .map(|row| Note::new(row.to_string(), format!("{} {side}{row} {}", half(row, "o"), half(row, "e"))))
        .collect()
}

#[test]
fn a_chain_through_most_of_the_notes_is_not_one_patient() {
    let (a, b) = (assembled("old", "a", 4000), assembled("new", "b", 4000));
    let tied = tie_copies(&[&a, &b]);
    let units = Note::units(tied[0].notes());
    let largest = (0..4000).map(|unit| units.iter().filter(|&&own| own == unit).count()).max().unwrap();
    assert!((3..=50).contains(&largest), "{largest}");
}

#[test]
fn copies_that_fall_on_both_sides_by_chance_are_untied_for_a_comparison_and_a_stay_is_not() {
    let history = Vec::from_iter((0..30).map(|word| format!("history{word}"))).join(" ");
    let stay = (0..30).map(|day| Note::new("stay", format!("{history} day{day}")));
    let a = assembled("same", "a", 9000);
    let b: Corpus = assembled("same", "b", 9000).notes().iter().cloned().chain(stay).collect();
    let tied = tie_sides(&a, &b);
    let grouped = Vec::from_iter(tied.iter().flat_map(|side| side.notes()).filter(|note| note.group().is_some()));
    assert!(grouped.len() == 30 && grouped.iter().all(|note| note.id() == "stay"), "{}", grouped.len());
    // A split for training must still keep copies together.
    assert!(tie_copies(&[&a, &b])[0].notes().iter().filter(|note| note.group().is_some()).count() > 4500);
}
