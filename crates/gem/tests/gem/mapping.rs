use std::sync::Arc;

use noteshift_gem::IcdVersion::{Icd9, Icd10};
use noteshift_gem::{Code, CodeMapper, CodeStanding, GemMapper, Grouping, Impact, Policy, Resolution};

use crate::{nine, spell, table, ten};

fn mapper(policy: Policy) -> GemMapper {
    GemMapper::new([table()], Icd9, policy).unwrap()
}

fn trained_on(codes: &[&str]) -> Policy {
    Policy::MostFrequent(codes.iter().map(|code| nine(code)).collect())
}

fn outcome(mapper: impl CodeMapper, code: &str) -> (Resolution, String) {
    let mapped = mapper.map(&[ten(code)]).unwrap();
    (mapped.records()[0].resolution(), spell(mapped.records()[0].targets()))
}

#[test]
fn each_policy_treats_an_ambiguous_code_its_own_way() {
    for (policy, expected) in [
        (Policy::DropAdmission, None),
        (Policy::DropCode, Some("001+427")),
        (Policy::KeepAll, Some("001+296+311+427")),
        (trained_on(&["311", "311", "29620"]), Some("001+311+427")),
    ] {
        let mapper: Arc<dyn CodeMapper> = Arc::new(mapper(policy).with_grouping(Grouping::ThreeDigits));
        let mapped = mapper.map(&[ten("F329"), nine("42731"), ten("A000"), ten("A000")]).unwrap();
        assert_eq!(mapped.targets().as_deref().map(spell).as_deref(), expected);
        assert_eq!(mapped.records().len(), 4);
        assert_eq!(mapped.records()[1].resolution(), Resolution::Unchanged);
    }
}

#[test]
fn frequency_counts_whole_codes_before_groups() {
    let choice = |training: &[&str]| outcome(mapper(trained_on(training)).with_grouping(Grouping::ThreeDigits), "F329");
    // Bipolar disorder shares 296 with depression, and says nothing about how depression is coded.
    assert_eq!(choice(&["29680", "29680", "311"]), (Resolution::MostFrequent, "311".into()));
    assert_eq!(choice(&["29680"]), (Resolution::MostFrequent, "296".into()));
    assert_eq!(choice(&["4019"]), (Resolution::Lowest, "296".into()));
    // A combination is no more frequent than its rarest code.
    let training = trained_on(&["0020", "0020", "0020", "0030", "0060", "0060"]);
    assert_eq!(outcome(mapper(training), "X02"), (Resolution::MostFrequent, "0060".into()));
}

#[test]
fn unlisted_codes_are_told_apart_from_no_map_rows() {
    let codes = [ten("R402142"), ten("I42"), ten("I4201"), ten("U071")];
    let records = |mapper: GemMapper| -> Vec<_> {
        let mapped = mapper.with_grouping(Grouping::ThreeDigits).map(&codes).unwrap();
        mapped.records().iter().map(|record| (record.resolution(), record.standing(), record.via())).collect()
    };
    let no_map = (Resolution::NoMap, CodeStanding::Listed, None);
    let absent = (Resolution::Unknown, CodeStanding::Absent, None);
    let by_stand_ins = [
        no_map,
        (Resolution::Unique, CodeStanding::Category, Some(ten("I42"))),
        (Resolution::Unique, CodeStanding::Unlisted, Some(ten("I420"))),
        absent,
    ];
    let unknown = |standing| (Resolution::Unknown, standing, None);
    let without = [no_map, unknown(CodeStanding::Category), unknown(CodeStanding::Unlisted), absent];
    assert_eq!(records(mapper(Policy::DropCode)), by_stand_ins);
    assert_eq!(records(mapper(Policy::DropCode).with_stand_ins(false)), without);
    assert_eq!(records(mapper(Policy::DropAdmission)), without);
}

#[test]
fn settings_that_cannot_work_are_refused() {
    assert!(GemMapper::new([table()], Icd10, Policy::DropCode).unwrap_err().to_string().contains("maps to ICD-10"));
    assert!(GemMapper::new([table(), table()], Icd9, Policy::DropCode).unwrap_err().to_string().contains("twice"));
    assert!(GemMapper::new([table()], Icd9, trained_on(&[])).unwrap_err().to_string().contains("frequencies"));
    let procedure = Code::procedure(Icd10, "02HV33Z").unwrap();
    assert!(mapper(Policy::DropCode).map(&[procedure]).unwrap_err().to_string().contains("ICD-10 procedure"));
}

#[test]
fn impact_counts_admissions_rows_and_culprits() {
    let admissions = [
        vec![ten("A000")],
        vec![ten("F329"), ten("F329"), ten("U071")],
        vec![ten("F329")],
        vec![ten("R402142"), ten("A000")],
        vec![],
    ];
    let paper = Impact::measure(&mapper(Policy::DropAdmission), &admissions).unwrap();
    assert_eq!((paper.admissions, paper.kept, paper.complete, paper.affected), (4, 1, 1, 3));
    assert_eq!((paper.rows[&Resolution::Ambiguous], paper.admissions_with[&Resolution::Ambiguous]), (3, 2));
    assert_eq!((paper.culprits[0].code, paper.culprits[0].admissions), (ten("F329"), 2));
    assert_eq!(paper.share_of_top(1), Some(0.5));

    let all = Impact::measure(&mapper(Policy::KeepAll), &admissions).unwrap();
    assert_eq!((all.kept, all.complete, all.affected), (4, 3, 2));
}
