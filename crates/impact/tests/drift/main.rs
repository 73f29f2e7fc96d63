//! Drift studies from notes to reasons, with changes planted in the notes.

mod load;
mod real_data;

use noteshift::drift::{Drift, DriftReport, Sources};
use noteshift::eval::outcome::{Bootstrap, LabelColumn, Measure, ProbeModel};
use noteshift::synth::{Condition, Ward};
use noteshift::{Corpus, Lexical, Note, Pipeline};
use rand::RngExt;

/// Leaves a note's first sentence, and hides the rest.
fn cut_short(note: &Note) -> String {
    format!("{}. Further details are held in the scanned paper chart.", note.text().split(". ").next().unwrap())
}

/// Harms 40% of the notes, and independently adds a harmless sentence to 60%.
fn planted(notes: &Corpus, mut harm: impl FnMut(&Note) -> String, seed: u64) -> Corpus {
    let mut rng = noteshift_math::rng(seed, "planted changes");
    let change = |note: &Note| {
        let mut text = if rng.random_bool(0.4) { harm(note) } else { note.text().to_owned() };
        if rng.random_bool(0.6) {
            text += " Valuables were returned and parking vouchers issued.";
        }
        Note::new(note.id(), text).with_attribute("outcome", note.attribute("outcome").unwrap())
    };
    notes.notes().iter().map(change).collect::<Corpus>().with_name("later")
}

/// Four in five patients with sepsis have the outcome, and one in fifty of the others.
fn ward(count: usize, sepsis: f64, seed: u64) -> Corpus {
    let mut rng = noteshift_math::rng(seed, "outcomes");
    let label = |note: &Note| {
        let has = rng.random_bool(if note.attribute("condition") == Some("sepsis") { 0.8 } else { 0.02 });
        note.clone().with_attribute("outcome", has.to_string())
    };
    Ward::new().with_share(Condition::Sepsis, sepsis).unwrap().notes(count, seed).notes().iter().map(label).collect()
}

fn study(sources: &Sources, seed: u64) -> DriftReport {
    let (training, tests) = sources.label(&LabelColumn::new("outcome"), seed).unwrap();
    let drift = Drift::new().with_bootstrap(Bootstrap::new(100, seed).unwrap());
    drift
        .with_reasons(Pipeline::builder().build().unwrap())
        .run(&[&ProbeModel::new(Lexical::new())], &training, &tests)
        .unwrap()
}

/// The share of the drop in AUROC that goes to the findings with one of these words, of which there must be some.
#[track_caller]
fn share_of_drop(report: &DriftReport, words: [&str; 2]) -> f64 {
    let why = &report.models[0].splits[1].reasons.as_ref().expect("there is a clear drop").attribution;
    let auroc = &why.breakdowns[0];
    let has_word = |label: &str| words.iter().any(|word| label.to_lowercase().contains(word));
    let parts = why.causes.iter().zip(&auroc.causes).filter(|(cause, _)| has_word(&cause.label));
    let sum = parts.map(|(_, part)| part.unwrap().value).reduce(|x, y| x + y);
    sum.unwrap_or_else(|| panic!("{}", report.page().terminal())) / auroc.drop.value
}

const HARMLESS: [&str; 2] = ["valuables", "voucher"];

fn planted_study(harm: impl FnMut(&Note) -> String, seed: u64) -> DriftReport {
    let later = planted(&ward(2000, 0.4, 10 + seed), harm, seed);
    study(&Sources::new(ward(600, 0.4, seed), vec![later]).with_reference(ward(2000, 0.4, 20 + seed)), seed)
}

#[test]
fn the_drop_is_put_down_to_the_harmful_change_and_not_the_commoner_harmless_one() {
    for seed in 0..3 {
        let strangers = ward(2000, 0.4, 30 + seed);
        let mut texts = strangers.texts().into_iter();
        let report =
            planted_study(|_| format!("Copied forward by the legacy interface. {}", texts.next().unwrap()), seed);
        let shares = [["copied", "legacy"], HARMLESS].map(|words| share_of_drop(&report, words));
        assert!(shares[0] > 0.7 && shares[1].abs() < 0.25, "{shares:?} {}", report.page().terminal());
    }
}

#[test]
fn notes_that_are_replaced_by_one_stub_are_blamed() {
    let report = planted_study(|_| "See the scanned attachment.".to_owned(), 0);
    let auroc = &report.models[0].splits[1].reasons.as_ref().unwrap().attribution.breakdowns[0];
    let shares = [share_of_drop(&report, HARMLESS), auroc.unexplained.value / auroc.drop.value];
    assert!(shares.iter().all(|share| share.abs() < 0.3), "{shares:?} {}", report.page().terminal());
    assert!(share_of_drop(&report, ["scanned", "attachment"]) > 0.0);
}

/// Cutting notes short shows as many findings, which share the blame.
#[test]
fn a_harmful_change_with_many_faces_is_not_blamed_on_the_harmless_one() {
    let report = planted_study(cut_short, 0);
    let auroc = &report.models[0].splits[1].reasons.as_ref().unwrap().attribution.breakdowns[0];
    let shares = [share_of_drop(&report, HARMLESS), auroc.unexplained.value / auroc.drop.value];
    assert!(shares.iter().all(|share| share.abs() < 0.3), "{shares:?} {}", report.page().terminal());
}

#[test]
fn a_rarer_outcome_is_flagged_and_put_down_to_prevalence() {
    // The later ward has the same patients of each outcome, but a tenth as many who have it.
    let mut kept = 0;
    let is_kept = |note: &&Note| {
        kept += usize::from(note.attribute("outcome") == Some("true"));
        note.attribute("outcome") == Some("false") || kept % 10 == 0
    };
    let later: Corpus = ward(2000, 0.4, 1).notes().iter().filter(is_kept).cloned().collect();
    let report = study(&Sources::new(ward(2000, 0.4, 0), vec![later]), 0);
    assert_eq!(report.models[0].splits[1].change.as_ref().unwrap().collapses[0].measure, Measure::Precision);
    let page = report.page().markdown();
    assert!(page.contains("precision collapses") && page.contains("drop in precision is label prevalence"), "{page}");
}

#[test]
fn a_study_repeats_and_warns_of_leaks_and_of_sets_with_one_class() {
    let train = ward(200, 0.4, 0);
    let healthy: Corpus =
        ward(40, 0.4, 1).notes().iter().map(|note| note.clone().with_attribute("outcome", "no")).collect();
    let sources = Sources::new(train.clone(), vec![train.with_name("again"), healthy.with_name("healthy")]);
    let report = study(&sources, 0);
    assert_eq!(report.json(), study(&sources, 0).json());
    let warnings = report.warnings.join("\n");
    assert!(warnings.contains("on again: 150 of 200 notes share their text"), "{warnings}");
    assert!(
        warnings.contains("on healthy: its 40 notes have one class") && !warnings.contains("on held out"),
        "{warnings}"
    );
    assert!(!report.page().html().contains("NaN"));
}

#[test]
fn one_file_is_divided_by_a_column() {
    let years = ["2019", "2020.0", "998", "2021"];
    let dated = |(note, year): (&Note, &&str)| note.clone().with_attribute("year", *year);
    let notes: Corpus = ward(400, 0.4, 0).notes().iter().zip(years.iter().cycle()).map(dated).collect();
    let report = study(&Sources::split_by(&notes, "year", &["2019", "2020"]).unwrap(), 0);
    let sets: Vec<_> = report.models[0].splits.iter().map(|split| (split.name.as_str(), split.metrics.notes)).collect();
    assert_eq!(sets, [("held out", 50), ("year 998", 100), ("year 2021", 100)]);
    assert!(Sources::split_by(&notes, "year", &["2018"]).unwrap_err().to_string().contains("\"2018\""));
}

#[test]
fn a_recall_that_halves_leads_and_no_part_is_said_to_exceed_it() {
    let (training, tests) = {
        let dilute = |(row, note): (usize, &Note)| {
            let padding = " Valuables were returned and parking vouchers issued by the porter at the east lodge.";
            let text = note.text().to_owned() + &padding.repeat(if row % 3 == 0 { 0 } else { 60 });
            Note::new(note.id(), text).with_attribute("outcome", note.attribute("outcome").unwrap())
        };
        let later = ward(600, 0.2, 1).notes().iter().enumerate().map(dilute).collect();
        let sources = Sources::new(ward(600, 0.2, 0), vec![later]).with_reference(ward(600, 0.2, 2));
        sources.label(&LabelColumn::new("outcome"), 0).unwrap()
    };
    let drift = Drift::new().with_threshold(noteshift::eval::outcome::Threshold::default());
    let drift = drift.with_bootstrap(Bootstrap::new(60, 0).unwrap());
    let report = drift.run(&[&ProbeModel::new(Lexical::new())], &training, &tests).unwrap();
    let page = report.page().markdown();
    let headline = page.lines().find(|line| line.contains("The drop in")).unwrap_or_else(|| panic!("{page}"));
    let number_after = |start: &str| {
        let words: Vec<&str> =
            headline[headline.find(start).unwrap()..].split(". ").next().unwrap().split(' ').collect();
        words.windows(2).find(|pair| pair[1] == "points").map(|pair| pair[0].parse::<f64>().unwrap())
    };
    assert!(headline.contains(": The drop in recall is"), "{page}");
    let (whole, part) = (number_after("The drop in recall").unwrap(), number_after("The largest part"));
    assert!(whole > 35.0 && part.is_none_or(|part| part <= whole), "{page}");
}
