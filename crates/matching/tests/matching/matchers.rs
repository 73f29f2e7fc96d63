//! EPY and FBM.

use std::collections::BTreeSet;

use noteshift_core::{Admission, AmbiguousMatch, Code, IcdVersion, MatchedPair, Matcher, Matches};
use noteshift_matching::{EarliestYear, FeatureBased, Overlap};
use rand::RngExt;
use rand::seq::SliceRandom;

fn diagnosis(text: &str) -> Code {
    Code::diagnosis(IcdVersion::Icd9, text).unwrap()
}

fn stay(id: u64) -> Admission {
    let mut stay = Admission::new(id, id);
    (stay.second_of_day, stay.stay_seconds) = (26_100, 300_000);
    stay.diagnoses = vec![diagnosis("01882"), diagnosis("E030")];
    stay.procedures = vec![Code::procedure(IcdVersion::Icd9, "3893").unwrap()];
    stay
}

fn find(matcher: impl Matcher, iii: &[Admission], iv: &[Admission]) -> Matches {
    matcher.find(&Vec::from_iter(iii), &Vec::from_iter(iv)).unwrap()
}

#[test]
fn equal_identifiers_mean_nothing_and_every_feature_counts() {
    let near_misses: [fn(&mut Admission); 6] = [
        |stay| stay.second_of_day += 1,
        |stay| stay.stay_seconds += 60,
        |stay| stay.diagnoses[0] = diagnosis("1882"),
        |stay| stay.diagnoses[1] = Code::diagnosis(IcdVersion::Icd10, "E030").unwrap(),
        |stay| stay.procedures.clear(),
        |stay| stay.diagnoses.push(diagnosis(stay.procedures.remove(0).as_str())),
    ];
    for change in near_misses {
        let (mut decoy, mut partner) = (stay(1), stay(2));
        change(&mut decoy);
        partner.diagnoses.reverse();
        let matches = find(FeatureBased::new(), &[stay(1)], &[decoy, partner]);
        assert_eq!((matches.pairs, matches.ambiguous), (vec![MatchedPair::new(1, 2)], vec![]));
    }
}

#[test]
fn a_key_that_fits_several_is_ambiguous_and_still_suspect() {
    let matches = find(FeatureBased::new(), &[stay(1)], &[stay(8), stay(7)]);
    assert_eq!((&matches.pairs, &matches.ambiguous), (&vec![], &vec![AmbiguousMatch::new(vec![1], vec![7, 8])]));
    assert_eq!(matches.maybe_in_iii(), [7, 8].into());
    assert_eq!(find(FeatureBased::new(), &[stay(1), stay(2)], &[]), Matches::default());
}

#[test]
fn the_hash_join_agrees_with_comparing_all_pairs() {
    let mut rng = noteshift_math::rng(0, "stays");
    let (mut pairs, mut ambiguous) = (0, 0);
    for _ in 0..50 {
        let [iii, iv] = [40, 80].map(|count| {
            let mut stays: Vec<_> = (0..count).map(stay).collect();
            for stay in &mut stays {
                (stay.second_of_day, stay.stay_seconds) = (rng.random_range(0..5), rng.random_range(-2..3));
                stay.diagnoses.retain(|_| rng.random_bool(0.5));
                stay.diagnoses.shuffle(&mut rng);
            }
            stays
        });
        let key =
            |stay: &Admission| (stay.second_of_day, stay.stay_seconds, BTreeSet::from_iter(stay.diagnoses.clone()));
        let alike = |stays: &[Admission], stay| {
            stays.iter().filter(|other| key(other) == key(stay)).map(|other| other.id).collect::<Vec<_>>()
        };
        let expected = iii.iter().filter_map(|stay| match (&alike(&iii, stay)[..], &alike(&iv, stay)[..]) {
            (&[iii], &[iv]) => Some(MatchedPair::new(iii, iv)),
            _ => None,
        });
        let matches = find(FeatureBased::new(), &iii, &iv);
        assert_eq!(matches.pairs, expected.collect::<Vec<_>>());
        assert_eq!(matches.maybe_in_iii(), iii.iter().flat_map(|stay| alike(&iv, stay)).collect());
        (pairs, ambiguous) = (pairs + matches.pairs.len(), ambiguous + matches.ambiguous.len());
    }
    assert!(pairs > 100 && ambiguous > 100);
}

#[test]
fn epy_suspects_what_can_have_ended_before_2013_and_fbm_may_reach_beyond_it() {
    let iv = [(1, 2008), (2, 2012), (3, 2013)].map(|(id, year)| {
        let mut stay = stay(id);
        (stay.earliest_admission_year, stay.earliest_discharge_year) = (Some(year - 1), Some(year));
        stay.stay_seconds = id as i64;
        stay
    });
    let early = find(EarliestYear::new(), &[], &iv);
    assert_eq!(early.suspected, [1, 2]);
    let overlap = Overlap::between(&early, &find(FeatureBased::new(), &iv[2..], &iv));
    assert_eq!([overlap.first, overlap.second, overlap.both, overlap.only_first, overlap.only_second], [2, 1, 0, 2, 1]);
}
