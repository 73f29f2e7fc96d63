//! Words as clinicians write them: on forms, in any Unicode form, and without spaces.

use noteshift_core::{Corpus, Note, Novelty, Side};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{WORDING, confirmed, confirmed_labels, search, unchanged, ward};

#[test]
fn only_the_field_whose_answer_changed_is_named() {
    for (answers, between) in
        [(["Yes", "No"], "\n"), (["Yes", "No"], "  "), (["present", "absent"], "\r\n"), (["Y", "N"], " ")]
    {
        let side = |seed: u64, smokers: usize| {
            ward(200, seed, |row, text| {
                let mut rng = ChaCha8Rng::seed_from_u64(row as u64);
                let [falls, alcohol, fever] = [(); 3].map(|()| answers.choose(&mut rng).unwrap());
                let smoker = answers[usize::from(row % 10 >= smokers)];
                [text, &format!("Falls: {falls}\nSmoker: {smoker}\nAlcohol: {alcohol}\nRigors: {fever}")]
                    .join("\n")
                    .replace('\n', between)
            })
        };
        let findings = search(&side(1, 1), &side(2, 6));
        let [label] = confirmed_labels(&findings)[..] else { panic!("{:?}", confirmed_labels(&findings)) };
        let finding = &findings.list()[0];
        let shares = if label == format!("Smoker: {}", answers[0]) { (0.1, 0.6) } else { (0.9, 0.4) };
        assert!(label.starts_with("Smoker: ") && (finding.value_a, finding.value_b) == shares, "{label}");
    }
}

#[test]
fn a_word_is_the_same_in_any_unicode_form() {
    let with = |words: &'static str| move |row: usize, text: &str| format!("{text} {}", ["", words][row % 2]);
    for other in [
        "Me\u{301}nie\u{300}re, fibrillation",
        "Ménière, ﬁbrillation",
        "Ménière, ｆｉｂｒｉｌｌａｔｉｏｎ",
        "Mé\u{ad}nière, fibril\u{ad}lation",
    ] {
        let findings = search(&ward(100, 1, with("Ménière, fibrillation")), &ward(100, 1, with(other)));
        assert!(findings.list().iter().all(|f| !(f.confirmed && WORDING.contains(&f.kind))), "{other}");
    }
}

#[test]
fn scripts_without_spaces_have_words() {
    let languages = [
        ("ผู้ป่วยมาด้วยอาการ", "และ", "ไอ คลื่นไส้ ผื่น อ่อนเพลีย หอบ อาเจียน บวม นอนไม่หลับ", "ไข้สูง", "ไข้"),
        ("患者主诉", "和", "咳嗽 恶心 头痛 头晕 皮疹 乏力 呕吐 失眠", "发烧", "发烧"),
        ("患者の症状は", "と", "咳 吐き気 頭痛 めまい 発疹 疲労 嘔吐 不眠", "発熱", "発熱"),
    ];
    for (opening, and, signs, fever, word) in languages {
        let signs: Vec<&str> = signs.split(' ').collect();
        let side = |seed: u64, tenths: usize| -> Corpus {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let note = |row: usize| {
                let mut said: Vec<&str> = signs.sample(&mut rng, 4).copied().collect();
                if row % 10 < tenths {
                    said[rng.random_range(0..4)] = fever;
                }
                Note::new(row.to_string(), format!("{opening}{}", said.join(and)))
            };
            (0..200).map(note).collect()
        };
        let findings = search(&side(1, 1), &side(2, 5));
        let finding = confirmed(&findings, &WORDING, Side::B, word);
        assert_eq!((finding.value_a, finding.value_b), (0.1, 0.5), "{}", finding.label);
    }
}

#[test]
fn a_phrase_in_one_note_of_fifty_and_none_of_the_other_side_is_listed() {
    for count in [400, 2000] {
        let rare =
            |row: usize, text: &str| if row % 50 == 7 { format!("{text} Suspect monkeypox.") } else { text.to_owned() };
        let findings = search(&ward(count, 1, unchanged), &ward(count, 2, rare));
        let listed = findings.list().iter().find(|finding| finding.label.contains("monkeypox")).expect("it is listed");
        assert_eq!((listed.value_a, listed.value_b), (0.0, 0.02));
        assert!(count < 2000 || (listed.confirmed && listed.novelty == Some(Novelty::New)));
    }
}

#[test]
fn an_answer_on_the_next_line_or_to_a_long_question_keeps_its_field() {
    for field in ["Smoker:\n", "Has the patient ever been a smoker? "] {
        let side = |seed: u64, smokers: usize| {
            let answer = |yes: bool| if yes { "Yes" } else { "No" };
            ward(200, seed, |row, text| {
                format!("{text}\n{field}{}\nFalls: {}", answer(row % 10 < smokers), answer(row % 3 == 0))
            })
        };
        let findings = search(&side(1, 1), &side(2, 7));
        assert!(findings.list()[0].label.to_lowercase().contains("smoker"), "{:?}", confirmed_labels(&findings));
    }
}
