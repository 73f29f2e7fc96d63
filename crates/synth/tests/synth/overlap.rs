use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::SignedDuration;
use jiff::civil::Time;
use noteshift_synth::{DecoyKind, Hospital};

use crate::{Admission, HOSPITAL, rows};

fn key(admission: &Admission) -> (&[Vec<String>; 2], SignedDuration, Time) {
    let admitted = admission.time("admittime");
    (&admission.codes, admission.time("dischtime").duration_since(admitted), admitted.time())
}

#[test]
fn only_planted_stays_share_a_key() {
    let mut by_key: HashMap<_, [Vec<u64>; 2]> = HashMap::new();
    for (side, database) in [&HOSPITAL.iii, &HOSPITAL.iv].into_iter().enumerate() {
        for (&id, admission) in database {
            by_key.entry(key(admission)).or_default()[side].push(id);
        }
    }
    let shared = by_key.values().filter(|[iii, iv]| iii.len() + iv.len() > 1);
    assert_eq!(shared.count(), HOSPITAL.truth.pairs.len());
    for pair in &HOSPITAL.truth.pairs {
        let [iii, iv] = &by_key[&key(&HOSPITAL.iii[&pair.hadm_id_iii])];
        assert!(iv.contains(&pair.hadm_id_iv));
        assert_eq!(iii.len() + iv.len(), 2 + usize::from(pair.ambiguous));
    }
    assert!(HOSPITAL.truth.pairs.len() > 400);
}

#[test]
fn each_decoy_differs_in_just_the_way_that_it_says() {
    for decoy in &HOSPITAL.truth.decoys {
        let (old, new) = (key(&HOSPITAL.iii[&decoy.hadm_id_iii]), key(&HOSPITAL.iv[&decoy.hadm_id_iv]));
        let differs = [old.0[0] != new.0[0], old.0[1] != new.0[1], old.1 != new.1, old.2 != new.2];
        let kinds = [DecoyKind::Diagnosis, DecoyKind::Procedure, DecoyKind::LengthOfStay, DecoyKind::TimeOfDay];
        if decoy.kind == DecoyKind::Identifier {
            assert!(decoy.hadm_id_iii == decoy.hadm_id_iv && old != new);
        } else {
            assert_eq!(differs, kinds.map(|kind| kind == decoy.kind));
        }
    }
    assert_eq!(HOSPITAL.truth.decoys.iter().map(|decoy| decoy.kind).collect::<HashSet<_>>().len(), 7);
}

#[test]
fn the_shortcuts_to_matching_all_go_wrong() {
    let pairs = &HOSPITAL.truth.pairs;
    let shared = || pairs.iter().map(|pair| &HOSPITAL.iv[&pair.hadm_id_iv]);
    assert!(shared().any(|admission| admission.earliest_year("dischtime") > 2012), "no pair outside EPY");
    assert!(shared().any(|admission| !admission.has_icu_stay), "no pair outside the ICU module");
    assert!(
        HOSPITAL.iv.values().filter(|admission| admission.earliest_year("dischtime") <= 2012).count() > 2 * pairs.len()
    );

    let ids = |table: &str, keep: &dyn Fn(&crate::Row) -> bool| -> BTreeSet<u64> {
        rows(HOSPITAL.folder.join(table)).into_iter().filter(keep).map(|row| row["hadm_id"].parse().unwrap()).collect()
    };
    let subset = ids(&format!("{}/ADMISSIONS.csv", Hospital::CAREVUE), &|_| true);
    let by_source = ids(&format!("{}/ICUSTAYS.csv", Hospital::III), &|row| row["dbsource"] == "carevue");
    assert_eq!(subset.len(), HOSPITAL.truth.carevue.admissions);
    assert!(pairs.iter().all(|pair| !subset.contains(&pair.hadm_id_iii)));
    assert!(pairs.iter().any(|pair| by_source.contains(&pair.hadm_id_iii)));
}

#[test]
fn shifted_dates_keep_the_weekday() {
    for pair in &HOSPITAL.truth.pairs {
        let times =
            [&HOSPITAL.iii[&pair.hadm_id_iii], &HOSPITAL.iv[&pair.hadm_id_iv]].map(|stay| stay.time("admittime"));
        assert_eq!(times[0].weekday(), times[1].weekday());
        assert!(times.iter().all(|time| time.year() > 2100));
    }
}
