//! Reading notes: tokens, negation, sections, redaction marks and the lexical encoder.

use noteshift_core::{Encoder, Silent};
use noteshift_text::{Class, Document, Lexical, Redaction, normalise_redactions, redaction_marks};
use rand::RngExt;
use rand::seq::IndexedRandom;

fn negated(text: &str) -> Vec<String> {
    let document = Document::new(text);
    let words = document.terms().filter(|term| term.negation.is_some() && term.tokens.len() == 1);
    words.map(|term| document.slice(term.tokens).to_owned()).collect()
}

fn sections(text: &str) -> Vec<(&str, &str)> {
    let sections = Document::new(text).sections().into_iter();
    let slice = |span: noteshift_core::Span| span.slice(text).unwrap().trim();
    sections.map(|section| (section.heading.map_or("", slice), slice(section.body))).collect()
}

#[test]
fn clinical_shorthand_is_cut_into_the_right_tokens() {
    let document = Document::new("62 y/o w/pain, BP 120/80, HbA1c 7.5%; [**Name 1**] gave 1,000 mg");
    let of = |class: Class| -> Vec<&str> {
        let indices = (0..document.tokens().len()).filter(|&index| document.tokens()[index].class() == class);
        indices.map(|index| document.slice(index..index + 1)).collect()
    };
    assert_eq!(of(Class::Word), ["y/o", "pain", "BP", "HbA1c", "gave", "mg"]);
    assert_eq!(of(Class::Number), ["62", "7.5", "1,000"]);
    assert_eq!((of(Class::Figures), of(Class::Mark)), (vec!["120/80"], vec!["[**Name 1**]"]));
}

#[test]
fn a_word_keeps_its_combining_marks() {
    assert_eq!(Document::new("मृत्यु fie\u{300}vre").tokens().len(), 2);
}

#[test]
fn inflections_share_a_key_and_a_negated_term_has_its_own() {
    let key = |text: &str| Document::new(text).terms().next().unwrap().key;
    assert_eq!(key("Fevers"), key("fever"));
    assert_eq!(key("her"), key("She"));
    assert_eq!(key("no fever"), key("denies fevers"));
    assert_ne!(key("no fever"), key("fever"));
}

#[test]
fn a_negation_covers_its_list_and_stops_at_the_next_clause() {
    assert_eq!(negated("No fever, chills or rash. Cough."), ["fever", "chills", "rash"]);
    assert_eq!(negated("no fever but has cough"), ["fever"]);
    assert_eq!(negated("No fever, patient went home"), ["fever"]);
    assert_eq!(negated("Negative for blood."), ["blood"]);
    assert_eq!(negated("Denies pain in his knee"), ["pain", "knee"]);
    assert_eq!(negated("Denies cough, night sweats."), ["cough", "night", "sweats"]);
    assert_eq!(negated("No cough, night sweats, rash, chills."), ["cough", "night", "sweats", "rash", "chills"]);
    assert_eq!(negated("No evidence of\nDVT\nRash"), ["evidence", "DVT"]);
    assert!(negated("Not only fever. Rash").is_empty());
}

#[test]
fn a_forms_no_negates_its_own_field_and_not_the_next() {
    for between in ["\n", "\r", "  ", "\t", " ", ", "] {
        let form = ["Falls: Yes", "Smoker: No", "Alcohol use: Yes", "Fever: absent", "Rash: present"].join(between);
        assert_eq!(negated(&form), ["Smoker", "Fever"], "{between:?}");
        let document = Document::new(&form);
        let answers: Vec<_> =
            document.fields().map(|field| document.slice(field.name.start..field.answer.end)).collect();
        assert_eq!(answers.join(between), form);
    }
    assert_eq!(negated("Lungs: no wheeze. Chest pain? No."), ["wheeze", "Chest", "pain"]);
}

fn of_class(text: &str, class: Class) -> Vec<&str> {
    let tokens = Document::new(text).tokens().to_vec();
    tokens.iter().filter(|token| token.class() == class).map(|token| token.span().slice(text).unwrap()).collect()
}

#[test]
fn a_comma_in_a_number_groups_thousands_or_marks_decimals() {
    let text = "12,500 and 4,6 and 0,125 and 1.250,5 and 1,234.5 and 1,2,3";
    let numbers: Vec<_> = Document::new(text).tokens().iter().filter_map(|token| token.number(text)).collect();
    assert_eq!(numbers, [12500.0, 4.6, 0.125, 1250.5, 1234.5, 1.0, 2.0, 3.0]);
}

#[test]
fn dates_and_identifiers_are_neither_words_nor_numbers() {
    let text = "On 19OCT98, 3-Oct-2002 and May 4, 2003 lot 12B, U1234AA, 0647M, 1905M, MRN: 88, 4417832 may be given 500mg \
                of B12 in January; platelets 250000, dec appetite";
    assert_eq!(
        of_class(text, Class::Word),
        ["lot", "MRN", "may", "given", "mg", "B12", "platelets", "dec", "appetite"]
    );
    assert_eq!(of_class(text, Class::Number), ["500", "250000"]);
}

#[test]
fn a_word_is_the_same_in_any_unicode_form() {
    let forms = |text: &str| Document::new(text).tokens().iter().map(|token| token.form()).collect::<Vec<_>>();
    let [plain, other] = ["Fièvre, fibrose, œdème ECG", "fie\u{300}vre, ﬁbrose, œdè\u{ad}me ＥＣＧ"];
    assert_eq!(forms(plain), forms(other));
    assert_eq!(Lexical::new().encode(&[plain], &Silent).unwrap(), Lexical::new().encode(&[other], &Silent).unwrap());
    assert_ne!(forms("fever"), forms("fevers"));
}

#[test]
fn scripts_without_spaces_are_cut_into_words() {
    assert!(of_class("ผู้ป่วยมีไข้สูงและปวดท้อง38.5", Class::Word).contains(&"และ"));
    assert_eq!(of_class("ผู้ป่วยมีไข้38.5", Class::Number), ["38.5"]);
    assert_eq!(of_class("患者咳嗽，CT正常", Class::Word), ["患者", "咳嗽", "CT", "正常"]);
}

#[test]
fn the_first_revision_of_the_lexical_encoder_still_reads_as_it_did() {
    let info = noteshift_core::EncoderInfo::new("lexical").with_setting("revision", 1).with_setting("width", 1024);
    let texts = ["Smoker: No. Lot U1234AA", "Smoker. Lot U1234AA"];
    let are_equal = |encoder: Lexical| {
        let vectors = encoder.encode(&texts, &Silent).unwrap();
        vectors.select(&[0]) == vectors.select(&[1])
    };
    assert!(are_equal(Lexical::recorded_as(&info).unwrap()) && !are_equal(Lexical::new()));
}

#[test]
fn sections_cover_the_text_whatever_stands_before_the_first_heading() {
    let body = [("Chief Complaint", "cough"), ("PLAN", "Rest at 10:30.")];
    let text = "Chief Complaint: cough\n\nPLAN\nRest at 10:30.";
    assert_eq!(sections(text), body);
    assert_eq!(sections(&text.replace('\n', "\r\n")), body);
    assert_eq!(sections(&format!("Came in at 39 °C.\n{text}")), [&[("", "Came in at 39 °C.")], &body[..]].concat());
    assert_eq!(sections("Only prose here."), [("", "Only prose here.")]);
}

#[test]
fn a_heading_is_found_where_an_export_lost_the_line_break() {
    let found = sections("SUBJECTIVE:, Feels well.,MEDICATIONS:, None");
    assert_eq!(found.iter().map(|section| section.0).collect::<Vec<_>>(), ["SUBJECTIVE", "MEDICATIONS"]);
}

#[test]
fn redaction_marks_are_told_apart_and_normalised() {
    let text = "[**Name 1**] saw ___ and [NAME] ____________________";
    let styles: Vec<_> = redaction_marks(text).map(|(style, _)| style).collect();
    assert_eq!(styles, [Redaction::Starred, Redaction::Underscores, Redaction::Tag]);
    assert_eq!(normalise_redactions(text), "___ saw ___ and ___ ____________________");
}

#[test]
fn lexical_vectors_follow_the_words_and_not_the_batch() {
    let texts = ["fever and rash", "Rashes, fevers", "no fever or rash", ""];
    let all = Lexical::new().encode(&texts, &Silent).unwrap();
    let likeness = all.view().dot(&all.view().row(0));
    assert!((likeness[1] - 1.0).abs() < 1e-6 && likeness[2].abs() < 1e-6 && likeness[3] == 0.0, "{likeness}");
    assert_eq!(Lexical::new().encode(&texts[2..3], &Silent).unwrap(), all.select(&[2]));
}

#[test]
fn spans_slice_any_text_in_order() {
    let pieces: Vec<&str> =
        "no |not |or |PLAN|Hx|:|.|,|;| | |\n|\r\n|\t|°|é|痛|ไข้|\u{ad}|Oct|No|=|\r|\u{301}|’|'|1|.5|/|-|w/|y/o|___|[**|**]|#|\0|😷"
            .split('|')
            .collect();
    let mut rng = noteshift_math::rng(0, "random text");
    for _ in 0..5000 {
        let text: String = (0..rng.random_range(0..40)).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
        let document = Document::new(&text);
        assert!(document.tokens().iter().all(|token| token.span().slice(&text).is_some_and(|token| !token.is_empty())));
        assert!(document.tokens().windows(2).all(|pair| pair[0].span().end() <= pair[1].span().start()), "{text:?}");
        assert!(document.terms().all(|term| document.span(term.extent()).slice(&text).is_some()), "{text:?}");
        let parts =
            document.sections().into_iter().flat_map(|section| section.heading.into_iter().chain([section.body]));
        let rejoined: String = parts.map(|span| span.slice(&text).unwrap()).collect();
        assert_eq!(rejoined.replace(':', ""), text.replace(':', ""));
        let marks: Vec<_> = redaction_marks(&text).map(|(_, span)| span).collect();
        assert!(
            marks.is_sorted_by(|x, y| x.end() <= y.start()) && marks.iter().all(|span| span.slice(&text).is_some())
        );
        assert!(!marks.is_empty() || normalise_redactions(&text) == text);
    }
}
