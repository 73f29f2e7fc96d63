//! With no column of patients, notes that were copied forward are one unit, and the notes of a template are not.

use noteshift::math::{Rng, rng};
use noteshift::synth::Ward;
use noteshift::text::tie_copies;
use noteshift::{Corpus, GroupedBy, Note, Pipeline, Verdict};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

const TEMPLATE: &str = "The patient was asked about falls, food and housing, was given the leaflet on these, and \
    agreed to be called by the community team within the next two weeks.";

/// Each patient's notes.
type Patients = Vec<Vec<String>>;

/// Ten notes for each patient, which open with the same 25 words and are otherwise unrelated.
fn pasted(texts: &[&str], patients: usize, rng: &mut Rng) -> Patients {
    let notes = |own: &[&&str]| {
        let opening: String = own[0].split_inclusive(' ').take(25).collect();
        own[1..].iter().map(|text| format!("{opening}\n{text}")).collect()
    };
    texts.sample(rng, 11 * patients).collect::<Vec<_>>().chunks(11).map(notes).collect()
}

/// Stays of uneven length. Each day's note is the last one's, less a few sentences and with two new ones.
fn edited(texts: &[&str], patients: usize, rng: &mut Rng) -> Patients {
    let mut unused = texts.to_vec();
    unused.shuffle(rng);
    let mut sentences = || unused.pop().unwrap().split_inclusive(". ").collect::<Vec<_>>();
    let stay = |_| {
        let (mut note, mut notes) = (sentences(), Vec::new());
        while notes.is_empty() || rng.random_bool(0.8) {
            notes.push(note.concat());
            note.retain(|_| rng.random_bool(0.85));
            note.extend(sentences().into_iter().rev().take(2));
        }
        notes
    };
    (0..patients).map(stay).collect()
}

fn single(texts: &[&str], patients: usize, rng: &mut Rng) -> Patients {
    texts.sample(rng, patients).map(|&text| vec![text.to_owned()]).collect()
}

fn corpus(patients: &[Vec<String>]) -> Corpus {
    patients
        .iter()
        .flatten()
        .zip(0..)
        .map(|(text, row): (_, usize)| Note::new(row.to_string(), text.as_str()))
        .collect()
}

/// Half of the patients on each side. In B, every note of one patient in `one_in` ends with the template.
fn sides(mut patients: Patients, one_in: Option<usize>) -> [Corpus; 2] {
    let half = patients.len() / 2;
    if let Some(one_in) = one_in {
        patients[half..].iter_mut().step_by(one_in).flatten().for_each(|text| *text += &format!(" {TEMPLATE}"));
    }
    [corpus(&patients[..half]), corpus(&patients[half..])]
}

fn without_groups(corpus: &Corpus) -> Corpus {
    let mut off = GroupedBy::default();
    off.is_off = true;
    corpus.clone().with_grouped_by(off)
}

fn is_shifted([a, b]: &[Corpus; 2]) -> bool {
    let shift = Pipeline::builder().without_built_in_finders().build().unwrap().explain(a, b).unwrap();
    assert_ne!(shift.verdict, Verdict::TooFewNotes);
    shift.verdict == Verdict::Shifted
}

fn units(patients: &[Vec<String>]) -> Vec<usize> {
    Note::units(tie_copies(&[&corpus(patients)])[0].notes())
}

/// A sentence that no other note has.
fn unique(name: &str) -> String {
    (0..12).map(|word| format!("{name}x{word} ")).collect()
}

#[test]
fn patients_are_found_beneath_a_template_that_many_of_them_share() {
    let stay = |patient: usize| {
        let template = if patient.is_multiple_of(3) { TEMPLATE } else { "" };
        (0..5).map(|day| format!("{} Day {day}. {template}", unique(&format!("p{patient}")))).collect()
    };
    assert!(units(&(0..60).map(stay).collect::<Patients>()).into_iter().eq((0..300).map(|row| row / 5)));
}

#[test]
fn a_template_in_one_note_of_many_patients_does_not_join_them() {
    let stay = |patient: usize| {
        let note = |day| {
            let template = if day == 3 && patient < 20 { TEMPLATE } else { "" };
            format!("{} Day {day}. {template}", unique(&format!("p{patient}")))
        };
        (0..10).map(note).collect()
    };
    assert!(units(&(0..40).map(stay).collect::<Patients>()).into_iter().eq((0..400).map(|row| row / 10)));
}

#[test]
fn a_few_near_copies_among_single_notes_are_tied() {
    let notes = |patient: usize| {
        let days = if patient.is_multiple_of(10) { 2 } else { 1 };
        (0..days).map(|day| format!("{} Day {day}.", unique(&format!("p{patient}")))).collect()
    };
    let patients: Patients = (0..200).map(notes).collect();
    let truth = patients.iter().zip(0..).flat_map(|(notes, patient)| vec![patient; notes.len()]);
    assert!(units(&patients).into_iter().eq(truth));
}

#[test]
fn a_canned_text_is_found_though_it_is_one_patients_note() {
    let ward = Ward::new().notes(2000, 0);
    let mut patients = edited(&ward.texts(), 80, &mut rng(0, "patients"));
    let canned = patients.iter().rfind(|notes| notes.len() > 2).unwrap()[1].clone();
    patients[40..].iter_mut().for_each(|notes| notes.push(canned.clone()));
    let [a, b] = sides(patients, None);
    let shift = Pipeline::builder().build().unwrap().explain(&a, &b).unwrap();
    assert!(shift.b.grouped_by.copied_text);
    assert!(shift.findings[0].confirmed && shift.findings[0].label.contains("canned"));
}

#[test]
fn notes_copied_word_for_word_are_patients_unless_one_side_alone_repeats_its_rows() {
    let ward = Ward::new().notes(80, 0);
    let rows = |in_a: usize| {
        ward.texts()
            .into_iter()
            .zip(0..)
            .map(move |(text, patient)| vec![text.to_owned(); if patient < 40 { in_a } else { 10 }])
    };
    assert!(units(&rows(10).collect::<Patients>()).into_iter().eq((0..800).map(|row| row / 10)));
    assert!(!is_shifted(&sides(rows(10).collect(), None)));
    assert!(is_shifted(&sides(rows(1).collect(), None)));
}

#[test]
fn a_long_stay_whose_notes_only_grow_is_one_unit() {
    let day = |patient: usize, last: usize| (0..=last).map(|day| unique(&format!("p{patient}d{day}"))).collect();
    let patients: Patients = (0..3).map(|patient| (0..70).map(|last| day(patient, last)).collect()).collect();
    assert!(units(&patients).into_iter().eq((0..210).map(|row| row / 70)));
}

#[test]
fn forms_and_their_slots_tie_nothing() {
    let form = |row: usize| {
        let [start, middle, end] = ["start", "middle", "end"].map(|part| unique(&format!("form{}{part}", row % 6)));
        vec![format!("{start} age {} {middle} ward {} {end} {}", row % 37, row % 23, unique(&format!("n{row}")))]
    };
    for count in [60, 240, 1200] {
        assert!(units(&(0..count).map(form).collect::<Patients>()).into_iter().eq(0..count));
    }
}

#[test]
fn groups_that_the_caller_gave_or_turned_off_are_left_alone() {
    let ward = Ward::new().notes(500, 0);
    let notes = corpus(&pasted(&ward.texts(), 40, &mut rng(0, "patients")));
    let own: Corpus = notes.notes().iter().map(|note| note.clone().with_group(note.id())).collect();
    for given in [own, without_groups(&notes)] {
        assert_eq!(*tie_copies(&[&given])[0], given);
    }
    assert_eq!(tie_copies(&[&notes])[0].grouped_by().to_string(), " by copied text");
    assert_eq!(*tie_copies(&[&ward])[0], ward);
}

/// How many of the splits are called shifted.
fn shifted(draws: u64, split: impl Fn(&mut Rng) -> [Corpus; 2]) -> u64 {
    (0..draws).map(|seed| u64::from(is_shifted(&split(&mut rng(seed, "splits"))))).sum()
}

/// A rate of 5% stays within `most` false alarms on 99 seeds in 100.
fn assert_keeps_level_and_power(name: &str, texts: &[&str], draws: u64, most: u64) {
    let few = draws / 5;
    for (how, copy, patients) in
        [("pasted", pasted as fn(&[&str], usize, &mut Rng) -> Patients, 40), ("edited", edited, 80)]
    {
        let split = |rng: &mut Rng| sides(copy(texts, patients, rng), None);
        let (tied, untied) = (shifted(draws, split), shifted(few, |rng| split(rng).each_ref().map(without_groups)));
        println!("{name}, {how}: {tied} false alarms of {draws}, and with no groups {untied} of {few}");
        assert!(tied <= most && 2 * untied > few);
    }
    let among_singles = shifted(few, |rng| sides(single(texts, 400, rng), Some(10)));
    let among_stays = shifted(few, |rng| sides(edited(texts, 80, rng), Some(2)));
    println!("{name}, template: found in {among_singles} of {few} with one note each, and in {among_stays} with stays");
    assert!(among_singles.min(among_stays) >= few - 1);
}

#[test]
fn synthetic_patients_raise_few_false_alarms_and_hide_no_template() {
    assert_keeps_level_and_power("synthetic", &Ward::new().notes(2000, 0).texts(), 20, 4);
}

mod real_data {
    fn check(file: &str) {
        let folder = std::path::PathBuf::from(std::env::var_os("NOTESHIFT_DATA").unwrap());
        let notes = noteshift::io::read(folder.join(file)).unwrap();
        let mut texts = notes.texts();
        texts.retain(|text| !text.trim().is_empty());
        texts.sort_unstable();
        texts.dedup();
        super::assert_keeps_level_and_power(file, &texts, 30, 5);
    }

    #[test]
    #[ignore = "needs NOTESHIFT_DATA"]
    fn vaccine_reports() {
        check("vaers/bench.csv.gz");
    }

    #[test]
    #[ignore = "needs NOTESHIFT_DATA"]
    fn transcriptions() {
        check("mtsamples/mtsamples.csv.gz");
    }
}
