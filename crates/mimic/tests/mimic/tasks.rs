//! The labels of the six tasks, against the rules of van Aken et al.

use noteshift_core::{Admission, Code, CodeMapper, IcdVersion, MappedCode, MappedCodes, Resolution, Result, Silent};
use noteshift_mimic::MimicTask::{self, *};
use noteshift_mimic::{Database, LabelCounts, Labeller};

use crate::support::Folder;

fn label(
    task: MimicTask,
    database: &Database,
    stay: &Admission,
    mapper: Option<&dyn CodeMapper>,
) -> (String, LabelCounts) {
    let mut counts = LabelCounts::default();
    let labels = Labeller::new(task, database, mapper, &Silent).unwrap().labels(stay, &mut counts).unwrap();
    (labels.map_or("none".to_owned(), |labels| labels.join(" ")), counts)
}

#[test]
fn codes_are_grouped_with_their_leading_zeros() {
    let folder = Folder::iii().with("D_ICD_PROCEDURES.csv", "ICD9_CODE,LONG_TITLE\n0331,Spinal tap\n").with(
        "D_ICD_DIAGNOSES.csv",
        "ICD9_CODE,LONG_TITLE\nV5861,\"Long-term (current) use of anticoagulants, not other\"\n",
    );
    let database = folder.open();
    let of = |task, id| label(task, &database, database.admission(id).unwrap(), None);
    assert_eq!(of(Diagnoses, 11).0, "427 E849 V586");
    assert_eq!(of(Procedures, 11).0, "033 389");
    assert_eq!(of(ProceduresPlus, 11).0, "033 0331 389 3893 spinal tap");
    let (labels, counts) = of(DiagnosesPlus, 11);
    assert_eq!(labels, "427 4273 E849 E8497 V586 V5861 anticoagulants current longterm use");
    assert_eq!(counts.untitled_codes, 2);
    let (labels, counts) = of(Procedures, 12);
    assert_eq!((labels.as_str(), counts.without_codes), ("none", 1));
}

#[test]
fn a_stay_is_rounded_before_it_is_classed_and_deaths_are_left_out() {
    let database = Folder::iii().open();
    for (days, class) in [(-0.3, 0), (3.04, 0), (3.06, 1), (7.04, 1), (7.06, 2), (14.04, 2), (14.06, 3)] {
        let mut stay = Admission::new(1, 1);
        stay.stay_seconds = (days * 86_400.0) as i64;
        assert_eq!(label(LengthOfStay, &database, &stay, None).0, MimicTask::STAY_CLASSES[class], "{days}");
    }
    let died = database.admission(12).unwrap();
    assert_eq!(label(LengthOfStay, &database, died, None).1.died, 1);
    assert_eq!(label(Mortality, &database, died, None).0, "1");
}

#[test]
fn the_leak_filters_apply_to_mortality_alone() {
    let database = Folder::iii().open();
    let [mortality, stay] =
        [Mortality, LengthOfStay].map(|task| Labeller::new(task, &database, None, &Silent).unwrap());
    let mut counts = LabelCounts::default();
    for (note, expected) in [
        (
            "PHYSICAL EXAM: Pt has EXPIRED.\n\nFAMILY HISTORY: Father died.",
            Some("PHYSICAL EXAM: .\n\nFAMILY HISTORY: Father died."),
        ),
        ("MEDICATION ON ADMISSION: deceased", Some("MEDICATION ON ADMISSION: ")),
        ("PHYSICAL EXAM: studied closely", Some("PHYSICAL EXAM: studied closely")),
        ("PHYSICAL EXAM: expired; patient passed away", None),
        ("PRESENT ILLNESS: The patient had died.", None),
        ("PRESENT ILLNESS: She expired.", None),
        ("PRESENT ILLNESS: Time of death 4:10.", None),
        ("PRESENT ILLNESS: Pronounced dead on arrival.", None),
    ] {
        assert_eq!(mortality.note(note, &mut counts).as_deref(), expected);
        assert_eq!(stay.note(note, &mut counts).as_deref(), Some(note));
    }
    assert_eq!(counts.leaked, 5);
}

/// Maps F32.9 to `target` and nothing else, and then keeps or drops the admission.
struct Depression {
    target: Code,
    finish: fn(Vec<MappedCode>) -> MappedCodes,
}

impl CodeMapper for Depression {
    fn name(&self) -> &str {
        "depression"
    }

    fn map(&self, codes: &[Code]) -> Result<MappedCodes> {
        let map = |&code: &Code| match code.as_str() {
            "F329" => MappedCode::new(code, Resolution::Unique, vec![self.target]),
            _ => MappedCode::new(code, Resolution::Unknown, Vec::new()),
        };
        Ok((self.finish)(codes.iter().map(map).collect()))
    }
}

#[test]
fn icd_10_is_labelled_only_through_a_mapper_to_icd_9() {
    let database = Folder::iv().open();
    let (stay, target) = (database.admission(21).unwrap(), Code::diagnosis(IcdVersion::Icd9, "29620").unwrap());
    let (labels, counts) = label(Diagnoses, &database, stay, Some(&Depression { target, finish: MappedCodes::kept }));
    assert_eq!((labels.as_str(), counts.unmapped_codes), ("296", 1));
    let (labels, counts) =
        label(Diagnoses, &database, stay, Some(&Depression { target, finish: MappedCodes::dropped }));
    assert_eq!((labels.as_str(), counts.dropped_by_mapper), ("none", 1));
    let (labels, counts) = label(Diagnoses, &database, stay, None);
    assert_eq!((labels.as_str(), counts.without_mapper), ("none", 1));

    let backwards = Depression { target: stay.diagnoses[0], finish: MappedCodes::kept };
    let labeller = Labeller::new(Diagnoses, &database, Some(&backwards), &Silent).unwrap();
    assert!(labeller.labels(stay, &mut LabelCounts::default()).unwrap_err().to_string().contains("must lead to ICD-9"));
}
