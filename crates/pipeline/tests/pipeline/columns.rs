//! Like with like, segments and splits.

use noteshift::detect::{Mmd, Permutations};
use noteshift::ndarray::Array2;
use noteshift::synth::Ward;
use noteshift::{
    Corpus, Detection, Detector, Embeddings, Note, Pipeline, Pool, Progress, Result, Scope, Shift, Side, Silent, Split,
    Strata, Verdict, strata_of,
};
use rand::RngExt;

use crate::confirmed_labels;

/// For each site, its number of notes and how many of those say "petechiae".
fn side(seed: u64, sites: &[(&str, usize, usize)]) -> Corpus {
    let fresh = Ward::new().notes(sites.iter().map(|site| site.1).sum(), seed);
    let rows = sites.iter().flat_map(|&(site, notes, with)| (0..notes).map(move |row| (site, row < with)));
    let note = |(note, (site, has)): (&Note, (&str, bool))| {
        let text = format!("{}{}", note.text(), if has { " Petechiae." } else { "" });
        Note::new(note.id(), text).with_attribute("site", site)
    };
    fresh.notes().iter().zip(rows).map(note).collect()
}

fn adjusted(a: &Corpus, b: &Corpus) -> Shift {
    Pipeline::builder().adjust("site").build().unwrap().explain(a, b).unwrap()
}

fn segmented(a: &Corpus, b: &Corpus) -> Shift {
    Pipeline::builder().segment("site").build().unwrap().explain(a, b).unwrap()
}

#[test]
fn a_finding_that_the_mix_reverses_is_kept_and_says_so() {
    // Simpson's paradox: 60% → 100% and 0% → 40% in the sites, but 54% → 46% over both.
    let (a, b) = (side(1, &[("x", 450, 270), ("y", 50, 0)]), side(3, &[("x", 50, 50), ("y", 450, 180)]));
    let shift = adjusted(&a, &b);
    assert_eq!(confirmed_labels(&shift), ["petechiae"]);
    let (finding, plain) = (&shift.findings[0], shift.findings[0].unadjusted.unwrap());
    assert!((finding.value_a - 0.3).abs() < 1e-9 && (finding.value_b - 0.7).abs() < 1e-9);
    assert!(finding.more_in == Side::B && finding.interval.low < -0.4 && finding.interval.high < -0.25);
    assert_eq!((plain.value_a, plain.value_b, plain.reversed), (0.54, 0.46, true));
    assert!(shift.to_string().contains("Unadjusted, it goes the other way: 54% → 46%"));
    assert!((shift.size.low..shift.size.high).contains(&0.4), "{:?}", shift.size);
}

#[test]
fn a_word_is_found_though_most_of_its_notes_are_where_the_other_side_is_scarce() {
    // Its plain z-score is 4.4, which rare words in the scarce notes pass by chance.
    let shift = adjusted(&side(1, &[("x", 450, 0), ("y", 50, 0)]), &side(3, &[("x", 50, 5), ("y", 450, 45)]));
    assert_eq!((confirmed_labels(&shift), shift.findings[0].p_value), (vec!["petechiae"], 0.001));
}

#[test]
fn a_test_that_loses_notes_to_patients_who_span_strata_says_so() {
    let patients = |seed: u64| -> Corpus {
        let notes = Ward::new().notes(120, seed);
        let placed = |(note, row): (&Note, u64)| {
            note.clone().with_group(format!("{seed} {}", row / 4)).with_attribute("site", (row % 31).to_string() + "x")
        };
        notes.notes().iter().zip(0..).map(placed).collect()
    };
    let warnings = adjusted(&patients(1), &patients(3)).warnings.join(" ");
    assert!(warnings.contains("lie in many strata") && warnings.contains("not 240"), "{warnings}");
}

#[test]
fn notes_with_no_like_are_counted_and_change_nothing() {
    let a = side(1, &[("x", 80, 0)]);
    let shift = adjusted(&a, &side(2, &[("x", 80, 0), ("new", 60, 60)]));
    let adjustment = shift.adjustment.as_ref().unwrap();
    assert_eq!((shift.verdict, adjustment.unmatched_a, adjustment.unmatched_b), (Verdict::NoShiftFound, 0, 60));
    assert_eq!(&*adjustment.explained[0].finding.label, "petechiae");
    assert!(shift.representatives.b.iter().all(|note| !note.text.contains("Petechiae")));

    let shift = adjusted(&a, &side(2, &[("new", 60, 60)]));
    assert_eq!((shift.verdict, shift.adjustment.as_ref().unwrap().accounts_for), (Verdict::TooFewNotes, None));
    assert!(shift.findings.is_empty());
}

#[test]
fn a_flaw_of_one_site_is_no_shift_when_that_site_grows_but_is_when_it_spreads() {
    let with_blanks = |seed, sites: &[_]| -> Corpus {
        let blank = |note: &Note| Note::new(note.id(), "").with_attribute("site", note.attribute("site").unwrap());
        let all = side(seed, sites);
        all.notes()
            .iter()
            .map(|note| if note.text().contains("Petechiae") { blank(note) } else { note.clone() })
            .collect()
    };
    let a = with_blanks(1, &[("x", 120, 0), ("y", 30, 15)]);
    let grown = adjusted(&a, &with_blanks(3, &[("x", 30, 0), ("y", 120, 60)]));
    assert_eq!(grown.verdict, Verdict::NoShiftFound);
    assert!(grown.adjustment.as_ref().unwrap().explained[0].finding.label.contains("blank"));

    let silenced = segmented(&a, &with_blanks(2, &[("x", 120, 120), ("y", 30, 15)]));
    let verdicts = Vec::from_iter(silenced.segments.iter().map(|own| own.verdict));
    assert!(verdicts[0] == Verdict::Shifted && verdicts[1] != Verdict::Shifted);
    assert!(silenced.segments[0].findings[0].label.contains("blank"));
}

#[test]
fn a_change_in_one_segment_in_all_and_in_their_mix_are_told_apart() {
    let a = side(1, &[("x", 100, 0), ("y", 100, 0), ("z", 30, 18)]);
    for (b, scope) in [
        ([("x", 100, 60), ("y", 100, 0), ("z", 30, 18)], Scope::SomeSegments),
        ([("x", 100, 40), ("y", 100, 40), ("z", 30, 30)], Scope::AllSegments),
        ([("x", 50, 0), ("y", 50, 0), ("z", 130, 78)], Scope::Mix),
    ] {
        let shift = segmented(&a, &side(2, &b));
        let whole = shift.segmentation.as_ref().unwrap();
        assert_eq!((whole.scope, whole.grid[0].scope, whole.mix_changed), (scope, scope, scope == Scope::Mix));
    }
}

#[test]
fn opposite_changes_that_cancel_are_found_in_their_segments() {
    let shift = segmented(&side(1, &[("x", 80, 40), ("y", 80, 0)]), &side(2, &[("x", 80, 0), ("y", 80, 40)]));
    assert_eq!(shift.verdict, Verdict::NoShiftFound);
    assert!(shift.to_string().starts_with("2 segments shifted") && shift.explanation.contains("In y:"));
    assert_eq!(shift.segmentation.as_ref().unwrap().grid.len(), 1);
}

#[test]
fn a_detector_that_cannot_honour_strata_is_refused() {
    struct Blind;
    impl Detector for Blind {
        fn name(&self) -> &str {
            "blind"
        }

        fn detect(&self, _: &Pool<'_>, _: u64, _: &dyn Progress) -> Result<Detection> {
            Ok(Detection::new(0.0))
        }
    }
    let refused = Pipeline::builder().add_detector(Blind).adjust("site").build().unwrap_err();
    assert!(refused.to_string().contains("`blind` does not honour strata"));
    assert!(Pipeline::builder().detector(Mmd::new()).segment("site").build().is_ok());

    let notes = side(1, &[("x", 20, 0)]);
    let pool = Pool::new(&notes.notes()[..10], &notes.notes()[10..], Embeddings::new(Array2::zeros((20, 1))).unwrap());
    let pipeline = Pipeline::builder().detector(Blind).build().unwrap();
    assert!(pipeline.test(&pool.unwrap().with_strata(Strata::new(|note| note.id().len()))).is_err());
}

/// Each patient has an offset of their own, and notes in wards that differ. B's are more often in the last wards.
#[test]
fn patients_who_span_strata_keep_the_error_rate_and_a_real_shift_is_found() {
    let mut rng = noteshift::math::rng(0, "spanning");
    let mut shifted = |wards: usize, on_both_sides: f64, shift: f32, draws: u64| {
        let draw = |&seed: &u64| {
            let mut rows = Vec::new();
            for patient in 0..60 {
                let (offset, is_on_both) = (rng.random::<f32>(), rng.random_bool(on_both_sides));
                for day in 0..4 {
                    let is_b = (patient + if is_on_both { day } else { 0 }) % 2 == 1;
                    let [one, other] = [(); 2].map(|()| rng.random_range(..wards));
                    let ward = if is_b { one.max(other) } else { one.min(other) };
                    let value = offset + ward as f32 + rng.random::<f32>() + if is_b { shift } else { 0.0 };
                    let note =
                        Note::new("", "").with_group(patient.to_string()).with_attribute("ward", ward.to_string());
                    rows.push((is_b, note, value));
                }
            }
            rows.sort_by_key(|row| row.0);
            let values = Embeddings::new(Array2::from_shape_fn((rows.len(), 1), |(row, _)| rows[row].2)).unwrap();
            let of = |is_b: bool| rows.iter().filter(move |row| row.0 == is_b).map(|row| &row.1);
            let pool = Pool::new(of(false), of(true), values).unwrap();
            let strata = strata_of(pool.notes(), &["ward"]).unwrap();
            let test = Mmd::new().with_permutations(Permutations::new(99).unwrap());
            test.detect(&pool.with_strata(strata), seed, &Silent).unwrap().p_value <= 0.05
        };
        (0..draws).filter(draw).count()
    };
    for (wards, on_both_sides) in [(2, 0.0), (6, 0.0), (3, 0.5)] {
        let false_alarms = shifted(wards, on_both_sides, 0.0, 200);
        assert!((2..=19).contains(&false_alarms), "{false_alarms} of 200 with {wards} wards");
        assert!(shifted(wards, on_both_sides, 1.0, 10) >= 9, "{wards} wards");
    }
}

#[test]
fn numbers_that_do_not_overlap_are_not_taken_for_alike() {
    let aged = |seed, from: usize, count| -> Corpus {
        let notes = Ward::new().notes(count, seed);
        let aged = |(note, row): (&Note, usize)| note.clone().with_attribute("age", format!("{}.5", from + row % 30));
        notes.notes().iter().zip(0..).map(aged).collect()
    };
    let shift =
        Pipeline::builder().adjust("age").build().unwrap().explain(&aged(1, 0, 110), &aged(2, 60, 150)).unwrap();
    assert_eq!(shift.verdict, Verdict::TooFewNotes);
}

#[test]
fn a_split_takes_values_with_commas_and_refuses_a_date_finer_than_its_column() {
    let notes =
        |values: [&str; 3]| Corpus::from_iter(values.map(|value| Note::new(value, "Well.").with_attribute("x", value)));
    let ids = |split: &str, values| {
        let (a, b) = split.parse::<Split>().unwrap().apply(&notes(values))?;
        Ok::<_, noteshift::Error>([a, b].map(|side| side.notes().iter().map(Note::id).collect::<String>()))
    };
    assert_eq!(ids("x=a, b,c", ["c", "a, b", "a"]).unwrap(), ["a, b", "c"]);
    assert_eq!(ids("x", ["10", "9.0", "NULL"]).unwrap(), ["9.0", "10"]);
    assert_eq!(ids("x", ["pre", "post", ""]).unwrap(), ["pre", "post"]);
    assert_eq!(ids("x=2020-01-01", ["2019", "2020", "2021"]).unwrap(), ["2019", "20202021"]);
    assert!(ids("x=2020-06", ["2019", "2020", "2021"]).unwrap_err().to_string().contains("only the year in record 2"));
}
