use std::fs;
use std::path::Path;

use noteshift_core::{
    EncoderInfo, Error, ModelCard, OutcomeError, Predictions, Predictor, Progress, Result, Silent, TaskKind,
};
use noteshift_eval::outcome::{SavedModel, TrainedProbe};
use tempfile::TempDir;

use crate::probe::fit;
use crate::{Literal, reference, vectors};

fn load(folder: &Path, encoder: Literal) -> Result<TrainedProbe> {
    let saved = SavedModel::open(folder)?;
    TrainedProbe::load(saved.card(), saved.files(), encoder)
}

fn save(encoder: Literal) -> (TempDir, SavedModel) {
    let folder = tempfile::tempdir().unwrap();
    let saved = SavedModel::write(&fit(&vectors(TaskKind::MultiClass, 3), encoder), &folder).unwrap();
    (folder, saved)
}

fn refusal(folder: &TempDir) -> Error {
    load(folder.path(), Literal::new()).unwrap_err()
}

#[test]
fn a_saved_probe_predicts_the_same_and_replaces_the_old_one() {
    let (folder, _) = save(Literal::new());
    fs::write(folder.path().join("mine.txt"), "kept").unwrap();
    let notes = vectors(TaskKind::MultiLabel, 4);
    let (model, texts) = (fit(&notes, Literal::new()), notes.corpus().texts());
    for _ in 0..2 {
        SavedModel::write(&model, &folder).unwrap();
        let loaded = load(folder.path(), Literal::new()).unwrap();
        assert_eq!(loaded.predict(&texts, &Silent).unwrap(), model.predict(&texts, &Silent).unwrap());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 4, "model.json, its files, the lock and mine.txt");
    }
}

#[test]
fn a_save_deletes_nothing_that_the_user_put_there() {
    let (folder, saved) = save(Literal::new());
    let folders = ["backup", "draft", "0123456789abcdef"].map(|end| folder.path().join(format!("model-files-{end}")));
    let mine: Vec<_> =
        folders.iter().map(|path| &**path).chain([saved.files()]).map(|path| path.join("mine")).collect();
    for path in &mine {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "kept").unwrap();
    }
    // The same model again, and then another.
    for (kind, labels) in [(TaskKind::MultiClass, 3), (TaskKind::MultiLabel, 4)] {
        SavedModel::write(&fit(&vectors(kind, labels), Literal::new()), &folder).unwrap();
        assert!(mine.iter().all(|path| path.is_file()) && load(folder.path(), Literal::new()).is_ok());
    }
}

#[test]
fn saves_at_once_leave_a_whole_model() {
    let folder = tempfile::tempdir().unwrap();
    let tasks = [(TaskKind::MultiClass, 3), (TaskKind::MultiLabel, 4)];
    let models = tasks.map(|(kind, labels)| fit(&vectors(kind, labels), Literal::new()));
    for _ in 0..30 {
        std::thread::scope(|scope| {
            for model in &models {
                scope.spawn(|| SavedModel::write(model, &folder).unwrap());
            }
        });
        load(folder.path(), Literal::new()).unwrap();
    }
}

#[test]
fn a_damaged_model_is_replaced() {
    let (folder, saved) = save(Literal::new());
    for file in [saved.files().join("weights.f32"), folder.path().join("model.json")] {
        fs::write(file, "{").unwrap();
    }
    SavedModel::write(&fit(&vectors(TaskKind::MultiClass, 3), Literal::new()), &folder).unwrap();
    load(folder.path(), Literal::new()).unwrap();
}

#[test]
fn the_first_format_still_opens() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/outcome/fixtures/probe-v1");
    let notes = vectors(TaskKind::MultiClass, 3);
    let predictions = load(&folder, Literal::new()).unwrap().predict(&notes.corpus().texts(), &Silent).unwrap();
    assert!((predictions.view()[[0, 1]] - reference::<f32>("/regression/multi_class/0/1")).abs() < 3e-3);
}

#[test]
fn a_card_may_be_laid_out_anew_but_not_changed() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/outcome/fixtures/probe-v1-digest");
    assert!(load(&fixture, Literal::new()).is_ok());

    let (folder, _) = save(Literal::new());
    let path = folder.path().join("model.json");
    let compact = serde_json::from_slice::<serde_json::Value>(&fs::read(&path).unwrap()).unwrap().to_string();
    fs::write(&path, &compact).unwrap();
    assert!(load(folder.path(), Literal::new()).is_ok());
    for (written, changed) in [("label 1", "label 3"), ("\"training_notes\":80", "\"training_notes\":81")] {
        fs::write(&path, compact.replace(written, changed)).unwrap();
        assert!(refusal(&folder).to_string().contains("card does not match"));
    }
}

#[test]
fn a_failed_save_leaves_the_old_model_whole() {
    struct FullDisk(ModelCard);
    impl Predictor for FullDisk {
        fn card(&self) -> &ModelCard {
            &self.0
        }
        fn predict(&self, _: &[&str], _: &dyn Progress) -> Result<Predictions> {
            Err(Error::stage("untrained"))
        }
        fn write_files(&self, folder: &Path) -> Result<()> {
            fs::write(folder.join("weights.f32"), "half").unwrap();
            Err(Error::stage("the disk is full"))
        }
    }
    let (folder, saved) = save(Literal::new());
    assert!(SavedModel::write(&FullDisk(saved.card().clone()), &folder).is_err());
    assert!(load(folder.path(), Literal::new()).is_ok());
}

#[test]
fn damage_names_the_file() {
    let (folder, saved) = save(Literal::new());
    for file in [saved.files().join("weights.f32"), folder.path().join("model.json")] {
        let whole = fs::read(&file).unwrap();
        let mut flipped = whole.clone();
        flipped[0] ^= 1;
        for bytes in [Some(&flipped[..]), Some(&whole[..whole.len() / 2]), Some(&[]), None] {
            bytes.map_or_else(|| fs::remove_file(&file), |bytes| fs::write(&file, bytes)).unwrap();
            let error = refusal(&folder);
            assert!(
                matches!(error.downcast_ref(), Some(OutcomeError::Damaged { path, .. }) if *path == file),
                "{error}"
            );
        }
        fs::write(&file, whole).unwrap();
    }
}

#[test]
fn a_newer_format_is_refused_by_its_version() {
    for field in ["\"version\": ", "\"kind_version\": "] {
        let (folder, _) = save(Literal::new());
        let path = folder.path().join("model.json");
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(field, &format!("{field}9"))).unwrap();
        assert!(matches!(refusal(&folder).downcast_ref(), Some(OutcomeError::NewerVersion { found: 91, .. })));
    }
}

#[test]
fn a_newer_model_is_not_overwritten() {
    let (folder, _) = save(Literal::new());
    let path = folder.path().join("model.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"version\": ", "\"version\": 9")).unwrap();
    let error = SavedModel::prepare(&folder).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(OutcomeError::NewerVersion { found: 91, .. })));
}

#[test]
fn another_programs_model_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    for theirs in [r#"{"layers": 3}"#, r#"{"loss": NaN}"#] {
        fs::write(folder.path().join("model.json"), theirs).unwrap();
        assert!(SavedModel::prepare(&folder).unwrap_err().to_string().contains("another program's"));
    }
}

#[test]
fn another_encoder_is_refused_but_a_moved_one_is_not() {
    let encoder = |name: &str, weights: &str, precision: &str| {
        Literal(EncoderInfo::new(name).with_setting("weights", weights).with_setting("precision", precision))
    };
    let (folder, _) = save(encoder("here", "abc", "bf16"));
    assert!(load(folder.path(), encoder("there", "abc", "f32")).is_ok());
    for (other, differs) in [(encoder("here", "xyz", "bf16"), "weights"), (Literal::new(), "name")] {
        let error = load(folder.path(), other).unwrap_err();
        assert!(matches!(error.downcast_ref(), Some(OutcomeError::OtherEncoder { setting, .. }) if setting == differs));
    }
    let (folder, _) = save(Literal::new());
    assert!(load(folder.path(), Literal(EncoderInfo::new("other"))).is_err());
}
