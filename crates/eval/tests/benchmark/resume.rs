//! Finished trials are kept, and reused only for the same work.

use std::fs;
use std::path::{Path, PathBuf};

use noteshift_core::{Corpus, Note};
use noteshift_eval::benchmark::BenchmarkBuilder;
use noteshift_select::MeanDifference;

use crate::{Log, accuracy, cells, corpus, looks_for, method, sepsis};

fn left(builder: BenchmarkBuilder, corpus: &Corpus) -> usize {
    builder.build().unwrap().plan(corpus).unwrap().trials_left()
}

fn files_with(folder: &Path, text: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| fs::read_to_string(path).unwrap().contains(text)).collect()
}

#[test]
fn a_run_that_stopped_goes_on_to_the_same_results() {
    let (folder, corpus) = (tempfile::tempdir().unwrap(), corpus());
    let builder = |stop_at: usize| {
        let calls = Log::default();
        sepsis().selector(MeanDifference::new()).method(method("fragile", move |_| {
            calls.push("");
            let is_over = calls.0.lock().unwrap().len() == stop_at;
            if is_over { Err(noteshift_core::Error::stage("stopped")) } else { Ok(looks_for("fever", 1.0)) }
        }))
    };
    let run = |builder: BenchmarkBuilder| builder.build().unwrap().run(&corpus);
    assert!(run(builder(3).resume_in(folder.path())).is_err());
    assert_eq!(left(builder(0).resume_in(folder.path()), &corpus), 3);
    assert_eq!(run(builder(3).resume_in(folder.path())).unwrap(), run(builder(0)).unwrap());
    assert!(files_with(folder.path(), "sepsis").is_empty(), "records hold no note text");
}

#[test]
fn other_work_is_not_mistaken_for_finished_work() {
    let (folder, corpus) = (tempfile::tempdir().unwrap(), corpus());
    let builder = || sepsis().selector(MeanDifference::new()).resume_in(folder.path());
    cells(builder());
    assert_eq!(left(builder(), &corpus), 0);
    assert_eq!(left(builder().trials(6), &corpus), 2);
    assert_eq!(left(builder().oracle().ks([3, 5]), &corpus), 8);
    assert_eq!(left(builder().seed(1), &corpus), 4);

    let edit = |note: &Note| {
        Note::new(note.id(), note.text().to_uppercase())
            .with_attribute("condition", note.attribute("condition").unwrap())
    };
    assert_eq!(left(builder(), &corpus.notes().iter().map(edit).collect()), 4);
}

#[test]
fn version_1_is_read_damage_is_mended_and_a_newer_version_is_refused() {
    let (folder, warnings) = (tempfile::tempdir().unwrap(), Log::default());
    let builder =
        || sepsis().selector(MeanDifference::new()).trials(1).resume_in(folder.path()).progress(warnings.clone());
    let first = cells(builder());
    let [trial, mmd] = ["purity", "unbiased"].map(|field| files_with(folder.path(), field).remove(0));

    fs::write(&trial, include_str!("../fixtures/trial-v1.json")).unwrap();
    fs::write(mmd, include_str!("../fixtures/mmd-v1.json")).unwrap();
    let results = builder().build().unwrap().run(&corpus()).unwrap();
    assert_eq!((accuracy(&results.cells[0]), results.shifts[0].mmd_biased.unwrap().mean), (0.75, 0.5));
    assert_eq!(results.cells[0].purity.unwrap().by_feature.map(|count| count.mean), [3.0, 2.0]);

    fs::write(&trial, "{\"vers").unwrap();
    assert_eq!(cells(builder()), first);
    assert!(matches!(&warnings.take()[..], [warning] if warning.contains("is damaged")));

    fs::write(&trial, r#"{"version": 2}"#).unwrap();
    let error = builder().build().unwrap().run(&corpus()).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(noteshift_io::Error::NewerVersion { found: 2, .. })), "{error}");
}
