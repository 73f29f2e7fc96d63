//! The splits and their labels.

use std::collections::HashSet;

use noteshift::gem::{Gem, GemMapper, Policy};
use noteshift::mimic::{MimicTask, Split};
use noteshift::synth::Hospital;
use noteshift::{IcdVersion, Silent};

use super::{databases, hospital};

#[test]
fn no_stay_of_mimic_iii_reaches_a_split_that_is_not_in_iii() {
    for seed in 0..3 {
        let (folder, truth) = hospital(400, 1600, seed);
        let dataset = databases(folder.path()).with_seed(seed).split(&Silent).unwrap();
        let ids = |split| dataset.splits().ids(split).iter().copied().collect::<HashSet<_>>();
        let partners = |split| {
            let of_split = ids(split);
            truth
                .pairs
                .iter()
                .filter(|pair| of_split.contains(&pair.hadm_id_iii))
                .map(|pair| pair.hadm_id_iv)
                .collect::<HashSet<_>>()
        };
        let shared: HashSet<_> = truth.pairs.iter().map(|pair| pair.hadm_id_iv).collect();
        for split in [Split::IvIcuNotIii, Split::IvIcu9NotIii, Split::IvIcu10NotIii] {
            assert!(!ids(split).is_empty() && ids(split).is_disjoint(&shared), "{split}");
        }
        assert!(!ids(Split::IvIcu).is_disjoint(&partners(Split::IiiTrain)));
        assert!(!ids(Split::IvIiiTest).is_empty() && ids(Split::IvIiiTest).is_subset(&partners(Split::IiiTest)));

        let patients = |split| dataset.admissions(split).map(|stay| stay.patient).collect::<HashSet<_>>();
        let [train, val, test] = [Split::IiiTrain, Split::IiiVal, Split::IiiTest].map(patients);
        assert!(train.is_disjoint(&val) && train.is_disjoint(&test) && val.is_disjoint(&test));
    }
}

#[test]
fn without_notes_the_splits_cover_mimic_iv() {
    let (folder, truth) = hospital(200, 600, 0);
    let dataset = databases(folder.path()).without_notes().split(&Silent).unwrap();
    let sizes = [Split::IvIcu, Split::IvHosp].map(|split| dataset.splits().statistics(split).admissions);
    assert_eq!(sizes, [truth.iv.icu, truth.iv.admissions - truth.iv.icu]);
    assert!(dataset.notes(Split::IvIcu).is_err());
}

#[test]
fn every_summary_gives_an_admission_note_with_nothing_from_the_discharge() {
    // Words that the hospital writes only in the discharge exam, the results, the course and the instructions.
    const LATER: [&str; 8] =
        ["Walking the halls", "Pupils fixed", "BLOOD", "hospital day", "ISSUES", "Expired", "Dear ", "Activity Status"];
    let (folder, truth) = hospital(1000, 3000, 0);
    let dataset = databases(folder.path()).split(&Silent).unwrap();
    assert_eq!(super::parsed(&dataset.json())["notes"]["iv"]["admission_notes"], truth.iv.summaries);
    for &split in Split::ALL {
        for (_, note) in dataset.notes(split).unwrap() {
            let note = note.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(note.contains("who presents with") && note.contains("Skin: no rash"), "{note}");
            assert!(LATER.iter().all(|words| !note.contains(words)), "{note}");
        }
    }
}

#[test]
fn every_task_labels_every_split() {
    let (folder, _) = hospital(400, 1600, 0);
    let dataset = databases(folder.path()).split(&Silent).unwrap();
    let tables = Gem::read_folder(folder.path().join(Hospital::GEMS)).unwrap();
    let mapper =
        GemMapper::new(tables, IcdVersion::Icd9, Policy::MostFrequent(dataset.training_codes().collect())).unwrap();
    for &task in MimicTask::ALL {
        let splits = dataset.task(task, Some(&mapper), &Silent).unwrap();
        for &split in Split::ALL {
            let examples = splits.examples(split).unwrap();
            let (notes, out) = (&examples.notes, examples.left_out);
            let left_out = out.died + out.leaked + out.without_codes + out.without_mapper + out.dropped_by_mapper;
            assert_eq!(notes.len() + left_out, dataset.splits().ids(split).len(), "{task} in {split}");
            assert!(!notes.is_empty() && notes.corpus().notes().iter().all(|note| note.group().is_some()));
        }
    }
    let deaths = dataset.admissions(Split::IvIcu).filter(|stay| stay.died).count();
    let mortality = dataset.task(MimicTask::Mortality, None, &Silent).unwrap();
    assert_eq!(mortality.examples(Split::IvIcu).unwrap().notes.positives(), [deaths]);
    assert_eq!(mortality.sample(Split::IvHosp, 50).unwrap().notes.len(), 50);
    let unmapped = dataset.task(MimicTask::Diagnoses, None, &Silent).unwrap().examples(Split::IvIcu10NotIii).unwrap();
    assert_eq!(
        (unmapped.notes.len(), unmapped.left_out.without_mapper),
        (0, dataset.splits().ids(Split::IvIcu10NotIii).len())
    );
}
