use noteshift_core::{Corpus, FindingKind, Note, Side, Silent, Verdict};
use noteshift_find::{Search, describe};
use noteshift_synth::{Condition, Ward};

use crate::{WORDING, confirmed, pool, search, unchanged, ward};

fn with_sepsis(share: f64, count: usize, seed: u64) -> Corpus {
    Ward::new().with_share(Condition::Sepsis, share).unwrap().notes(count, seed)
}

#[test]
fn a_loud_template_hides_neither_a_rare_sentence_nor_a_clinical_shift() {
    let rewritten = |(row, note): (usize, &Note)| {
        let header = "DOCUMENT STATUS: Final\nThis record was produced by the new charting system and has been signed.";
        let ending = if row % 25 < 2 { " A chaplain visited at the request of the family." } else { "" };
        Note::new(note.id(), format!("{header}\n\nCOURSE:\n{}{ending}", note.text()))
    };
    let b: Corpus = with_sepsis(0.4, 500, 2).notes().iter().enumerate().map(rewritten).collect();
    let findings = search(&with_sepsis(0.6, 500, 1), &b);
    confirmed(&findings, &[FindingKind::Template], Side::B, "new charting system");
    assert_eq!(confirmed(&findings, &[FindingKind::Template], Side::B, "chaplain").value_b, 0.08);
    let clinical = confirmed(&findings, &WORDING, Side::A, "");
    assert!(clinical.merged.iter().chain([&clinical.label]).any(|label| label.contains("sepsis")));
}

#[test]
fn synonyms_that_never_meet_take_one_place() {
    const NAMES: [&str; 3] = ["sepsis", "septicaemia", "urosepsis"];
    let renamed = |corpus: Corpus| -> Corpus {
        let rename = |(row, note): (usize, &Note)| Note::new(note.id(), note.text().replace("sepsis", NAMES[row % 3]));
        corpus.notes().iter().enumerate().map(rename).collect()
    };
    let findings = search(&renamed(with_sepsis(0.7, 300, 1)), &renamed(with_sepsis(0.2, 300, 2)));
    let about_it = findings.list().iter().filter(|finding| finding.more_in == Side::A && finding.confirmed);
    let labels: Vec<&str> = about_it.filter(|f| WORDING.contains(&f.kind)).map(|f| f.label.as_str()).collect();
    assert_eq!(labels.len(), 1, "{labels:?}");
}

#[test]
fn synonyms_with_nothing_in_common_but_their_neighbours_are_one_finding() {
    let complaint = |row: usize, text: &str| {
        let (verb, symptom) =
            (["Reports", "Describes", "Mentions"][row % 3], ["dyspnea", "SOB", "orthopnea", "panting"][row / 2 % 4]);
        if row.is_multiple_of(2) { format!("{text} {verb} {symptom}.") } else { text.to_owned() }
    };
    let findings = search(&ward(300, 1, complaint), &ward(300, 2, unchanged));
    let wording: Vec<_> = findings.list().iter().filter(|f| f.confirmed && f.kind != FindingKind::Length).collect();
    assert_eq!(wording.iter().map(|finding| finding.value_a).collect::<Vec<_>>(), [0.5]);
}

#[test]
fn two_independent_sentences_that_stand_together_are_two_findings() {
    const SENTENCES: [&str; 2] = [
        "Further details are held in the scanned paper chart",
        "Valuables were returned and parking vouchers were duly issued",
    ];
    for [first, second] in [[4, 6], [4, 9], [10, 7]] {
        let edit = |row: usize, text: &str| {
            let added = SENTENCES.iter().zip([row % 10 < first, row / 10 % 10 < second]).filter(|(_, has)| *has);
            added.fold(text.to_owned(), |text, (sentence, _)| format!("{text} {sentence}."))
        };
        let findings = search(&ward(200, 1, unchanged), &ward(200, 2, edit));
        for (sentence, tenths) in SENTENCES.into_iter().zip([first, second]) {
            let finding = confirmed(&findings, &[FindingKind::Template], Side::B, sentence);
            assert_eq!((&*finding.label, finding.value_b), (sentence, tenths as f64 / 10.0));
        }
    }
}

#[test]
fn a_short_footer_is_found_after_any_ending_and_joins_no_other_change() {
    let edit = |row: usize, text: &str| {
        let text = if row % 5 < 3 { text.replacen(" with ", " zebrafied with ", 1) } else { text.to_owned() };
        let text = if row.is_multiple_of(7) { text.trim_end_matches('.') } else { &text };
        if row.is_multiple_of(3) { format!("{text} Transcribed by the portal.") } else { text.to_owned() }
    };
    let findings = search(&ward(300, 1, unchanged), &ward(300, 2, edit));
    assert_eq!(confirmed(&findings, &[FindingKind::Template], Side::B, "Transcribed by the portal").value_b, 1.0 / 3.0);
    assert!(!confirmed(&findings, &WORDING, Side::B, "zebrafied").label.contains("portal"));
}

#[test]
fn p_values_allow_for_the_search() {
    let any_confirmed = |&seed: &u64| {
        let findings = search(&ward(60, 2 * seed, unchanged), &ward(60, 2 * seed + 1, unchanged));
        assert!(!findings.list().is_empty());
        findings.list().iter().any(|finding| finding.confirmed)
    };
    assert!((0..100).filter(any_confirmed).count() <= 11);
}

#[test]
fn without_a_shifted_verdict_everything_is_a_lead() {
    let (a, b) = (with_sepsis(0.9, 100, 1), with_sepsis(0.1, 100, 2));
    let findings = Search::new(0.05).unwrap().run(&pool(&a, &b), Verdict::NoShiftFound, 0, &Silent).unwrap();
    assert!(findings.list()[0].p_value < 0.05 && findings.list().iter().all(|finding| !finding.confirmed));
    assert_eq!(describe(Verdict::NoShiftFound, findings.list()), "No shift was found.");
}

#[test]
fn the_score_sorts_new_notes_and_comes_from_the_listed_findings_alone() {
    let (a, b) = (with_sepsis(0.7, 200, 1), with_sepsis(0.2, 200, 2));
    let findings = search(&a, &b);
    let positive = |corpus: Corpus| findings.score(&corpus.texts()).iter().filter(|&&score| score > 0.0).count();
    assert!(positive(with_sepsis(1.0, 100, 3)) >= 95 && positive(with_sepsis(0.0, 100, 4)) <= 5);

    let one = Search::new(0.05)
        .unwrap()
        .with_most_findings(1)
        .unwrap()
        .run(&pool(&a, &b), Verdict::Shifted, 0, &Silent)
        .unwrap();
    let scores = one.score(&["Stroke with facial droop.", "A hip fracture after a fall.", "Sepsis with rigors."]);
    assert!(scores[0] == scores[1] && scores[2] > scores[1], "{scores:?}");
}
