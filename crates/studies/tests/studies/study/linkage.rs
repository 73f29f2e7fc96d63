//! Matching the two databases.

use std::collections::HashMap;

use noteshift::mimic::{Database, Part, Summaries};
use noteshift::study::Databases;
use noteshift::synth::Hospital;
use noteshift::{
    Admission, Corpus, Error, FindingKind, MatchedPair, Matcher, Matches, Note, Pipeline, Result, Silent, Verdict,
};

use super::{databases, hospital};

#[test]
fn every_unambiguous_pair_is_found_and_no_decoy() {
    for seed in 0..3 {
        let (folder, truth) = hospital(400, 1200, seed);
        let linkage = databases(folder.path()).link(&Silent).unwrap();
        let matches = linkage.matches();
        let planted = truth.pairs.iter().filter(|pair| !pair.ambiguous);
        let mut planted: Vec<_> = planted.map(|pair| MatchedPair::new(pair.hadm_id_iii, pair.hadm_id_iv)).collect();
        planted.sort();
        assert_eq!(matches.pairs, planted);
        assert!(planted.len() > 100 && truth.decoys.len() > 10 && !matches.ambiguous.is_empty());
        assert!(
            truth.decoys.iter().all(|decoy| !planted.contains(&MatchedPair::new(decoy.hadm_id_iii, decoy.hadm_id_iv)))
        );
        assert!(truth.pairs.iter().all(|pair| matches.maybe_in_iii().contains(&pair.hadm_id_iv)));
        assert_eq!(super::parsed(&linkage.json())["iii"]["in_carevue"], truth.carevue.admissions);
        assert!(linkage.overlap().only_first > 0, "EPY alone has false positives");
    }
}

#[test]
fn an_admission_in_the_carevue_subset_is_not_matched() {
    let (folder, _) = hospital(200, 600, 0);
    let [iii, iv] = [Hospital::III, Hospital::IV].map(|name| folder.path().join(name));
    assert_eq!(Databases::new(&iii, &iv).with_carevue(&iii).link(&Silent).unwrap().matches(), &Matches::default());
}

#[test]
fn matching_needs_no_icu_stays_but_the_splits_do() {
    let (folder, _) = hospital(200, 600, 0);
    let databases = databases(folder.path()).without_notes();
    let whole = databases.link(&Silent).unwrap();
    std::fs::remove_file(folder.path().join(Hospital::IV).join("icu/icustays.csv")).unwrap();
    assert_eq!(databases.link(&Silent).unwrap().matches(), whole.matches());
    assert!(databases.split(&Silent).unwrap_err().to_string().contains("no table `icustays`"));
}

/// Pairs admissions in the order of their ids.
struct InOrder;

impl Matcher for InOrder {
    fn name(&self) -> &str {
        "in order"
    }

    fn find(&self, iii: &[&Admission], iv: &[&Admission]) -> Result<Matches> {
        let mut matches = Matches::default();
        matches.pairs = iii.iter().zip(iv).map(|(iii, iv)| MatchedPair::new(iii.id, iv.id)).collect();
        Ok(matches)
    }
}

#[test]
fn passages_confirm_true_pairs_and_not_those_of_a_bad_matcher() {
    let (folder, _) = hospital(400, 1200, 0);
    let check =
        |databases: Databases| databases.link(&Silent).unwrap().check_passages(None, 80, 0, &Silent).unwrap().clone();
    let (good, bad) = (check(databases(folder.path())), check(databases(folder.path()).with_matcher(InOrder)));
    assert_eq!((good.checked, good.unconfirmed.len()), (80, 0));
    assert!(good.found.unwrap() > 0.8 && good.found_in_another.unwrap() < 0.3, "{good:?}");
    assert!(bad.unconfirmed.len() > 75, "{bad:?}");
}

#[test]
fn the_same_notes_differ_by_their_redaction_marks_until_those_are_normalised() {
    let (folder, _) = hospital(600, 1500, 0);
    let linkage = databases(folder.path()).link(&Silent).unwrap();
    let courses = |database: &Database, normalise| {
        let (summaries, mut courses) = (Summaries::open(database, None, &Silent).unwrap(), HashMap::new());
        let read = summaries.with_normalised_redactions(normalise).for_each(&Silent, |admission, summary| {
            courses.extend(summary.text(Part::HospitalCourse).map(|text| (admission.id, Note::new("", text))));
            Ok::<_, Error>(())
        });
        read.map(|()| courses).unwrap()
    };
    let [marked, normalised] = [false, true].map(|normalise| {
        let (iii, iv) = (courses(linkage.iii(), normalise), courses(linkage.iv(), normalise));
        let both = |pair: &MatchedPair| iii.get(&pair.iii).cloned().zip(iv.get(&pair.iv).cloned());
        let (a, b) = linkage.matches().pairs.iter().filter_map(both).unzip();
        Pipeline::builder().build().unwrap().explain(&Corpus::new(a), &Corpus::new(b)).unwrap()
    });
    assert_eq!((marked.verdict, marked.findings[0].kind), (Verdict::Shifted, FindingKind::Redaction));
    assert_eq!(normalised.verdict, Verdict::NoShiftFound, "{normalised}");
}
