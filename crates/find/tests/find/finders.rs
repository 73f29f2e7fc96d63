use noteshift_core::{Candidate, Encoder, Finder, FindingKind, Side, Silent, Texts};
use noteshift_find::{Terms, Themes, default_finders};
use noteshift_text::Lexical;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{WORDING, confirmed, search, unchanged, ward};

#[test]
fn a_negated_term_is_not_the_term() {
    let with = |phrase: &'static str| move |_, text: &str| text.replacen(". ", &format!(". {phrase}. "), 1);
    let findings = search(&ward(100, 1, with("Pruritus")), &ward(100, 2, with("No pruritus")));
    assert_eq!(confirmed(&findings, &WORDING, Side::A, "pruritus").value_b, 0.0);
    assert_eq!(confirmed(&findings, &WORDING, Side::B, "no pruritus").value_a, 0.0);
}

#[test]
fn a_new_section_is_named_with_its_share() {
    let edit = |row: usize, text: &str| match row % 2 {
        0 => format!("38 °C. {text}\n\nTransitional Issues:\n{row}"),
        _ => format!("38 °C. {text}"),
    };
    let findings = search(&ward(100, 1, |_, text| edit(1, text)), &ward(100, 2, edit));
    let finding = confirmed(&findings, &[FindingKind::Section], Side::B, "Transitional Issues");
    assert_eq!((finding.value_a, finding.value_b), (0.0, 0.5));
}

#[test]
fn a_pasted_sentence_is_quoted_once_and_not_word_by_word() {
    let edit = |row: usize, text: &str| match row % 4 {
        0 => format!("{text} Interpreter number {row} attended the whole visit by video link."),
        _ => text.to_owned(),
    };
    let findings = search(&ward(200, 1, edit), &ward(200, 2, unchanged));
    let sentence = "Interpreter number # attended the whole visit by video link";
    assert_eq!(confirmed(&findings, &[FindingKind::Template], Side::A, sentence).value_a, 0.25);
    let repeats = findings.list().iter().filter(|f| f.label.contains("nterpreter") || f.label.contains("video"));
    assert_eq!(repeats.count(), 1);
}

#[test]
fn a_number_is_compared_in_its_context() {
    let dose = |low: usize| move |row: usize, text: &str| format!("{text} Gave {} mg.", low + row % 20);
    let findings = search(&ward(100, 1, dose(10)), &ward(100, 2, dose(20)));
    let finding = confirmed(&findings, &[FindingKind::Number], Side::B, "#");
    assert!((finding.value_b - finding.value_a - 10.0).abs() < 0.5);
}

#[test]
fn ages_in_months_and_years_are_compared_as_times() {
    let aged = |unit: &'static str, low: usize| {
        move |row: usize, text: &str| format!("{} {unit} old{}", low + row % 6, text.split_once("-old").unwrap().1)
    };
    let findings = search(&ward(100, 1, aged("month", 12)), &ward(100, 2, aged("year", 3)));
    let finding = confirmed(&findings, &[FindingKind::Number], Side::B, "age");
    assert!((finding.value_a - 1.2).abs() < 0.1 && (finding.value_b - 5.5).abs() < 0.1);
}

#[test]
fn longer_notes_are_found_with_no_new_word() {
    let findings = search(&ward(100, 1, |_, text| format!("{text} {text}")), &ward(100, 2, unchanged));
    let finding = confirmed(&findings, &[FindingKind::Length], Side::A, "length");
    assert!((finding.value_a / finding.value_b - 2.0).abs() < 0.1);
}

#[test]
fn a_change_of_case_is_a_format_and_no_change_of_words() {
    let findings = search(&ward(100, 1, |_, text| text.to_uppercase()), &ward(100, 1, unchanged));
    confirmed(&findings, &[FindingKind::Format], Side::A, "capitals");
    assert!(findings.list().iter().all(|finding| finding.kind.is_structural()));
}

#[test]
fn a_change_of_redaction_marks_is_named_as_such() {
    let signed = |mark: &'static str| move |_, text: &str| format!("{text} Seen by {mark}.");
    let findings = search(&ward(100, 1, signed("[**Name 1**]")), &ward(100, 1, signed("___")));
    confirmed(&findings, &[FindingKind::Redaction], Side::A, "[**");
    confirmed(&findings, &[FindingKind::Redaction], Side::B, "___");
}

#[test]
fn a_number_is_named_by_its_own_label_and_keeps_its_decimal_point() {
    let charted = |pulse: usize, pressure: usize, dose: &'static str| {
        move |row: usize, text: &str| {
            format!(
                "{text} HR {} BP {}/70 RR 16. Given {dose}{} mg.",
                pulse + row % 19,
                pressure + row % 23,
                5 + row % 4
            )
        }
    };
    let findings = search(&ward(100, 1, charted(100, 110, ".")), &ward(100, 2, charted(70, 150, "")));
    confirmed(&findings, &[FindingKind::Number], Side::A, "hr #");
    confirmed(&findings, &[FindingKind::Number], Side::B, "bp #/…");
    assert!(findings.list().iter().all(|finding| !finding.label.contains("# bp")));
    assert!(
        findings
            .list()
            .iter()
            .any(|finding| finding.kind == FindingKind::Number && (finding.value_a - 0.65).abs() < 0.01)
    );
}

#[test]
fn a_term_is_spelled_as_the_notes_that_differ_spell_it() {
    let edit = |extra: &'static str| {
        move |row: usize, text: &str| format!("{text} {}.", ["Interpretation", "Interpretation", extra, ""][row % 4])
    };
    let findings = search(&ward(300, 1, edit("Interpreter")), &ward(300, 2, edit("")));
    confirmed(&findings, &WORDING, Side::A, "interpreter");
}

#[test]
fn every_candidates_spans_slice_any_text() {
    let pieces: Vec<&str> = "no |fever |rash |PLAN:|7 |year old |day |1.5|mg |3/4/2019 |hours later |.|,| |\n|\r\n|°|é|İ|痛|\u{301}|’|___|[**|**]|\0|😷"
        .split('|')
        .collect();
    let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(0);
    let jumble = |_| (0..rng.random_range(0..60)).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
    let notes: Vec<String> = (0..150).map(jumble).collect();
    let texts = Texts::new(notes.iter().map(String::as_str).collect());
    let embeddings = Lexical::new().encode(texts.rows(), &Silent).unwrap();
    let mut spans = 0;
    for candidate in
        default_finders().iter().flat_map(|finder| Candidate::proposed_by(finder, &texts, &embeddings).unwrap())
    {
        for (row, note) in notes.iter().enumerate() {
            let reading = candidate.property().read(&texts, row);
            assert!(reading.spans.iter().all(|span| span.slice(note).is_some()), "{candidate:?} in {note:?}");
            spans += reading.spans.len();
        }
    }
    assert!(spans > 1000);
}

#[test]
fn themes_follow_the_embeddings_that_they_are_given() {
    let notes = ward(200, 1, unchanged);
    let lexical = Lexical::new().encode(&notes.texts(), &Silent).unwrap();
    let reversed = lexical.select(&Vec::from_iter((0..200).rev()));
    let strengths = |texts: &Texts<'_>, embeddings| -> Vec<_> {
        Themes::new().propose(texts, embeddings).unwrap().iter().map(|theme| theme.strengths().into_owned()).collect()
    };
    let texts = Texts::new(notes.texts());
    assert_ne!(strengths(&texts, &lexical), strengths(&texts, &reversed));
    assert_eq!(strengths(&texts, &reversed), strengths(&Texts::new(notes.texts()), &reversed));
}

#[test]
fn the_rarest_term_is_proposed_however_many_are_commoner() {
    let word = |number: usize| [1, 26, 676, 17_576].map(|place| char::from(b'a' + (number / place % 26) as u8));
    let words = Vec::from_iter((0..260_000).map(|number| format!("q{}", String::from_iter(word(number)))));
    let mut notes = Vec::from_iter(words.chunks(10_000).flat_map(|words| vec![words.join(" "); 5]));
    notes[..4].iter_mut().for_each(|note| *note += ". Zorvatinib.");
    let texts = Texts::new(notes.iter().map(String::as_str).collect());
    let embeddings = Lexical::default().encode(&vec!["fever"; notes.len()], &Silent).unwrap();
    let terms = Terms::new().propose(&texts, &embeddings).unwrap();
    let arrival = terms.iter().find(|term| &*term.property().label() == "zorvatinib").unwrap();
    assert_eq!(arrival.strengths().rows(), [0, 1, 2, 3]);
    assert!(terms.len() > 500_000);
}
