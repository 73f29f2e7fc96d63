//! SIReNs's two studies. The hospital's courses grow longer and take up "Issues", and its ICD-9 code for depression
//! goes with psychiatric care more than its ICD-10 code does.

use noteshift::mimic::{Database, Summaries};
use noteshift::study::RealShifts;
use noteshift::synth::Hospital;
use noteshift::{Pipeline, Result, Silent, Verdict};

use super::hospital;

fn study(name: &str, admissions: usize, cohort_size: usize) -> Result<RealShifts> {
    let (folder, _) = hospital(200, admissions, 0);
    let database = Database::open(folder.path().join(name), &Silent)?;
    RealShifts::study(&Summaries::open(&database, None, &Silent)?, cohort_size, &Pipeline::builder().k(10).build()?)
}

#[test]
fn the_planted_changes_are_found() {
    let shifts = study(Hospital::IV, 6000, 80).unwrap();
    let year = |year| shifts.years.iter().find(|row| row.year == year).unwrap();
    assert!(year(2017).words > 1.2 * year(2008).words);
    assert!(year(2008).issues < 0.05 && year(2017).issues > 0.4, "{:?}", shifts.years);
    assert!(shifts.headings.iter().any(|trend| &*trend.heading == "transitional issues"));
    assert_eq!(shifts.without_course, 0);

    let depression = shifts.depression.as_ref().unwrap();
    assert!(depression.cohorts.iter().all(|cohort| cohort.points.len() == 80));
    let (from_icd9, others) = depression.distances.split_at(3);
    assert!(
        from_icd9.iter().all(|far| others.iter().all(|near| far.mmd_unbiased > near.mmd_unbiased)),
        "{:?}",
        depression.distances
    );
    assert!(depression.distances.iter().all(|distance| distance.mmd_biased > distance.mmd_unbiased));
    assert_eq!((depression.shift.verdict, depression.shift.representatives.a.len()), (Verdict::Shifted, 10));
    assert_eq!(shifts.page().charts().count(), 3);
    assert_eq!(super::parsed(&shifts.json())["depression"]["shift"]["verdict"], "shifted");
}

#[test]
fn too_few_notes_cost_only_the_depression_study() {
    let shifts = study(Hospital::IV, 20, 500).unwrap();
    assert!(shifts.depression.is_none() && !shifts.years.is_empty());
}

#[test]
fn mimic_iii_and_a_tiny_cohort_are_refused() {
    assert!(study(Hospital::III, 20, 500).unwrap_err().to_string().contains("no real years"));
    assert!(study(Hospital::IV, 20, 1).unwrap_err().to_string().contains("cohort_size"));
}
