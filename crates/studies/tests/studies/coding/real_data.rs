//! The FY2018 tables on the MIMIC-IV demo, against counts made outside this code.

use std::path::PathBuf;

use noteshift::coding::{CodingStudy, frequencies};
use noteshift::gem::Gem;
use noteshift::mimic::Database;
use noteshift::{CodeKind, Grouping, IcdVersion, Resolution, Silent};

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn the_papers_rule_keeps_31_of_123_admissions_and_ours_keep_all() {
    let data = PathBuf::from(std::env::var_os("NOTESHIFT_DATA").expect("NOTESHIFT_DATA is set"));
    let gems = Gem::read_folder(data.join("cms-gem-2018")).unwrap();
    let database = Database::open(data.join("mimic-iv-demo-2.2"), &Silent).unwrap();
    let counts = frequencies(database.admissions(), IcdVersion::Icd9);
    let study = CodingStudy::run(&gems, &database, counts, Grouping::ThreeDigits, &Silent).unwrap();
    let impact = |policy: &str, kinds: &[CodeKind]| {
        &study.policies.iter().find(|cost| cost.policy == policy && cost.kinds == kinds).unwrap().impact
    };

    let paper = impact("drop-admission", &[CodeKind::Diagnosis]);
    assert_eq!((paper.admissions, paper.kept, paper.affected), (123, 31, 92));
    assert_eq!(paper.rows.values().sum::<usize>(), 2313);
    let resolutions = [Resolution::Unique, Resolution::Ambiguous, Resolution::Unknown, Resolution::NoMap];
    assert_eq!(resolutions.map(|resolution| paper.rows[&resolution]), [2157, 124, 28, 4]);
    assert_eq!(paper.admissions_with[&Resolution::Ambiguous], 79);
    let top: Vec<_> = paper.culprits[..3].iter().map(|culprit| (culprit.code.as_str(), culprit.admissions)).collect();
    assert_eq!(top, [("I2510", 33), ("F329", 32), ("J449", 21)]);

    for policy in ["keep-all", "most-frequent"] {
        assert_eq!(impact(policy, &[CodeKind::Diagnosis]).complete, 123);
        assert_eq!(impact(policy, &[CodeKind::Diagnosis, CodeKind::Procedure]).complete, 123);
    }
    assert!(!study.synthetic);
}
