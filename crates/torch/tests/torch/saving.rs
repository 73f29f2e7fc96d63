//! A classifier's files.

use std::fs;

use ndarray::aview1;
use noteshift_core::{Encoder, ModelCard, OutcomeError, Predictor, Silent, TaskKind};
use noteshift_torch::{Bert, Device, Precision, TrainedClassifier};
use serde_json::Value;

use crate::planted::*;
use crate::support::*;

#[test]
fn a_loaded_model_predicts_the_same_without_the_encoder_that_it_came_from() {
    let training = training(TaskKind::MultiClass, 30);
    // Between them: both architectures, both precisions, a bare vocabulary, a chosen casing and a token limit.
    for (make, (model, precision)) in
        KINDS.into_iter().zip([("megatron-bin", Precision::Auto), ("sentence", Precision::F32)])
    {
        let (source, saved) = (Folder::copy_of(model), tempfile::tempdir().unwrap());
        let bert =
            source.builder().precision(precision).lowercase(model == "megatron-bin").max_tokens(100).build().unwrap();
        let trained = make(bert).fit(&training, 0, &Silent).unwrap();
        trained.write_files(saved.path()).unwrap();
        drop(source);

        let card = serde_json::from_str(&serde_json::to_string(trained.card()).unwrap()).unwrap();
        let loaded = TrainedClassifier::load(&card, saved.path(), Device::Cpu).unwrap();
        assert_eq!(loaded.predict(&texts(), &Silent).unwrap(), trained.predict(&texts(), &Silent).unwrap());
        assert_eq!(loaded.prototypes(), trained.prototypes());
        assert_eq!(Bert::pretrained(saved.path()).unwrap().encode(&["No fever."], &Silent).unwrap().width(), 24);
    }
}

fn load(folder: &Folder) -> noteshift_core::Result<TrainedClassifier> {
    let card: ModelCard = serde_json::from_slice(&fs::read(folder.path("card.json")).unwrap()).unwrap();
    TrainedClassifier::load(&card, folder.path("files"), Device::Cpu)
}

#[test]
fn models_of_version_1_predict_what_they_did_when_saved() {
    for kind in ["finetune", "proto"] {
        let folder = Folder::copy_of(&format!("training/{kind}-1"));
        let expected: Vec<f32> = serde_json::from_slice(&fs::read(folder.path("predictions.json")).unwrap()).unwrap();
        let model = load(&folder).unwrap();
        assert_close(model.predict(&texts(), &Silent).unwrap().view().column(0), aview1(&expected), kind);
        assert_eq!(
            model.prototypes().first().map(|first| first.words[0].word.as_str()),
            (kind == "proto").then_some("fever")
        );
    }
}

#[test]
fn damage_is_named() {
    let saved = || Folder::copy_of("training/proto-1");
    for file in ["files/model.safetensors", "files/config.json", "files/tokenizer.json", "files/prototypes.json"] {
        assert_mentions(load(saved().edit(file, |bytes| bytes.truncate(bytes.len() / 2))).unwrap_err(), &[file]);
        assert_mentions(load(saved().remove(file)).unwrap_err(), &[&file["files/".len()..]]);
    }
    assert_mentions(load(saved().set("card.json", "kind", "finetune")).unwrap_err(), &["head.attention", "shape"]);
    assert_mentions(
        load(saved().edit_json("card.json", |card| card["settings"]["window"] = Value::from(2))).unwrap_err(),
        &["window"],
    );

    let emptied = saved();
    fs::remove_dir_all(emptied.path("files")).unwrap();
    assert!(matches!(load(&emptied).unwrap_err().downcast_ref(), Some(OutcomeError::Damaged { .. })));
    let newer = load(saved().set("card.json", "kind_version", 2)).unwrap_err();
    assert!(matches!(newer.downcast_ref(), Some(OutcomeError::NewerVersion { found: 2, supported: 1, .. })));
    let other = load(saved().set("card.json", "kind", "probe")).unwrap_err();
    assert!(matches!(other.downcast_ref(), Some(OutcomeError::OtherKind { .. })));
}
