use std::path::Path;

use noteshift::io::Reader;
use noteshift::select::{MeanDifference, Probe};
use noteshift::{
    About, Corpus, EncoderSpec, FindingKind, Note, Novelty, Pipeline, Selector, Shift, Side, Silent, Verdict,
};
use rand::seq::SliceRandom;

use crate::{confirmed_labels, corpus, explain};

/// The notes of a file, shuffled.
fn read(file: &str, attribute: &str) -> Vec<Note> {
    let path = Path::new(&std::env::var_os("NOTESHIFT_DATA").unwrap()).join(file);
    let mut notes = Reader::new().with_attribute(attribute).read(path).unwrap().notes().to_vec();
    notes.shuffle(&mut noteshift_math::rng(0, file));
    notes
}

/// Two sides of `size` notes, of which `counts` have the feature.
fn sides(notes: Vec<Note>, has: impl Fn(&Note) -> bool, counts: [usize; 2], size: usize) -> [Corpus; 2] {
    let (mut with, mut without): (Vec<Note>, Vec<Note>) = notes.into_iter().partition(has);
    counts.map(|count| with.drain(..count).chain(without.drain(..size - count)).collect())
}

fn died(note: &Note) -> bool {
    note.attribute("died") == Some("1")
}

fn speaks_of_death(label: &str) -> bool {
    ["died", "death", "dead", "expired"].iter().any(|word| label.contains(word))
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn deaths_are_found_and_both_linear_selectors_show_them() {
    let [a, b] = sides(read("vaers/bench.csv.gz", "died"), died, [450, 50], 500);
    let folder = tempfile::tempdir().unwrap();
    for selector in [Box::new(MeanDifference::new()) as Box<dyn Selector>, Box::new(Probe::new())] {
        let best = EncoderSpec::new(EncoderSpec::BEST).build(&Silent).unwrap();
        let encoder = noteshift::io::Store::open(folder.path()).unwrap().wrap(best);
        let shift = Pipeline::builder().encoder(encoder).selector(selector).build().unwrap().explain(&a, &b).unwrap();
        assert_eq!(shift.verdict, Verdict::Shifted);
        assert!(speaks_of_death(confirmed_labels(&shift)[0]));

        let is_death = |id: &str| a.notes().iter().chain(b.notes()).any(|note| note.id() == id && died(note));
        let right = shift.representatives.a.iter().filter(|note| is_death(&note.id)).count()
            + shift.representatives.b.iter().filter(|note| !is_death(&note.id)).count();
        assert!(right >= 9, "{right} of 10");
    }
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn the_change_of_style_from_the_nineties_to_2006_is_named() {
    let notes = read("vaers/reports.csv.gz", "year");
    let of = |years: &[&str]| -> Corpus {
        notes.iter().filter(|note| years.contains(&note.attribute("year").unwrap())).take(500).cloned().collect()
    };
    let shift = explain(&of(&["1997", "1998", "1999"]), &of(&["2006"]));
    let first = shift.findings.iter().find(|finding| finding.about != About::Feed).unwrap();
    assert!(first.confirmed && first.more_in == Side::A && first.label.contains("devel"), "{shift}");
    assert!(first.related.iter().any(|word| &*word.label == "developed" && word.value_b > word.value_a), "{shift}");
    assert!(shift.explanation.contains("less often use shorthand"), "{shift}");
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn random_halves_are_rarely_shifted() {
    let notes = read("vaers/bench.csv.gz", "year");
    let shifted = notes.chunks(200).filter(|draw| {
        let shift = explain(&Corpus::new(draw[..100].to_vec()), &Corpus::new(draw[100..].to_vec()));
        assert!(shift.verdict == Verdict::Shifted || confirmed_labels(&shift).is_empty());
        shift.verdict == Verdict::Shifted
    });
    assert!(shifted.count() <= 7, "of 60");
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn three_causes_in_long_notes_are_all_confirmed() {
    let mut notes = read("mtsamples/mtsamples.csv.gz", "specialty");
    let mut seen = std::collections::HashSet::new();
    notes.retain(|note| !note.is_blank() && seen.insert(note.text().to_owned()));
    let [a, b] = sides(notes, |note| note.text().to_lowercase().contains("incision"), [300, 200], 500);
    let rewritten = b.texts().into_iter().enumerate().map(|(row, text)| {
        let ending = if row % 25 < 2 { " A chaplain visited at the request of the family." } else { "" };
        format!(
            "STATUS: Final\nThis record was produced by the new charting system and has been signed.\n{text}{ending}"
        )
    });
    let shift = explain(&a, &corpus(rewritten));
    let has = |kinds: &[FindingKind], side: Side, words: &str| {
        let mut confirmed = shift.findings.iter().filter(|finding| finding.confirmed);
        confirmed.any(|f| kinds.contains(&f.kind) && f.more_in == side && f.label.contains(words))
    };
    assert!(has(&[FindingKind::Template], Side::B, "new charting system"), "{shift}");
    assert!(has(&[FindingKind::Template], Side::B, "chaplain"), "{shift}");
    assert!(has(&[FindingKind::Term, FindingKind::Theme], Side::A, "incision"), "{shift}");
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn the_smallpox_campaign_and_the_end_of_shorthand_are_named() {
    let notes = read("vaers/stream.csv.gz", "date");
    let year = |year: &str| -> Corpus {
        notes.iter().filter(|note| note.attribute("date").unwrap().starts_with(year)).cloned().collect()
    };
    let names = |shift: &Shift, word: &str| confirmed_labels(shift).iter().any(|label| label.contains(word));

    let shift = explain(&year("2002"), &year("2003"));
    let first = shift.findings.iter().find(|finding| finding.about == About::Content).unwrap();
    assert!(first.label.starts_with("smallpox") && first.novelty == Some(Novelty::New), "{shift}");
    assert!(names(&shift, "anthrax") && names(&shift, "chest pain"), "{shift}");

    let shift = explain(&year("1999"), &year("2001"));
    assert!(shift.explanation.contains("less often use shorthand") && names(&shift, "prevnar"), "{shift}");
}

/// Topics that hold a word of the change differ too, and must not vouch for their other words.
#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn a_change_to_every_long_note_confirms_nothing_else() {
    let notes = read("mtsamples/mtsamples.csv.gz", "specialty");
    let changes: [fn(&str) -> String; 2] = [
        |text| format!("This record was made by the new charting system.\n{text}"),
        |text| text.chars().take(1000).collect(),
    ];
    let (a, b) = (Corpus::new(notes[..200].to_vec()), &notes[200..400]);
    for change in changes {
        let shift = explain(&a, &corpus(b.iter().map(|note| change(note.text()))));
        assert_eq!(confirmed_labels(&shift).len(), 1, "{shift}");
    }
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn a_phrase_in_one_report_of_fifty_is_listed() {
    for draw in read("vaers/bench.csv.gz", "year").chunks(1000).take(4) {
        let rare = |(row, note): (usize, &Note)| match row % 50 {
            0 => format!("{} Suspect monkeypox.", note.text()),
            _ => note.text().to_owned(),
        };
        let shift = explain(&Corpus::new(draw[..500].to_vec()), &corpus(draw[500..].iter().enumerate().map(rare)));
        // “Suspect” may differ more by chance, and then the rest of the phrase stands under it.
        let mut labels = shift.findings.iter().flat_map(|finding| finding.merged.iter().chain([&finding.label]));
        assert!(labels.any(|label| label.contains("monkeypox")), "{shift}");
    }
}
