//! Folders that must load, and folders that must be refused by name.

use noteshift_core::{Encoder, Silent};
use noteshift_torch::{Bert, Error};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn prefixes_and_gamma_and_beta_load() {
    let folder = Folder::copy_of("sentence");
    folder.rename_tensors(|name| {
        Some(format!("bert.{name}").replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"))
    });
    assert_matches(&folder.build(), "sentence, cls");
}

#[test]
fn the_transformer_may_be_in_a_subfolder() {
    let folder = Folder::copy_of("sentence");
    std::fs::create_dir(folder.path("0_BERT")).unwrap();
    for file in ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"] {
        std::fs::rename(folder.path(file), folder.path("0_BERT").join(file)).unwrap();
    }
    assert_matches(
        &folder.edit_json("modules.json", |json| json[0]["path"] = "0_BERT".into()).build(),
        "sentence, cls",
    );
}

#[test]
fn a_missing_tensor_is_named() {
    let missing = "encoder.layer.1.attention.self.key.bias";
    let error = Folder::copy_of("megatron").rename_tensors(|name| (name != missing).then(|| name.into())).refusal();
    assert!(matches!(&error, Error::MissingTensor { tensor, .. } if tensor == missing));
    let error = noteshift_core::Error::from(error);
    assert!(error.downcast_ref::<Error>().is_some());
    assert_mentions(error, &[missing, "model.safetensors"]);
}

#[test]
fn a_missing_file_is_named() {
    for file in ["config.json", "model.safetensors", "tokenizer.json", "1_Pooling/config.json"] {
        let error = Folder::copy_of("sentence").remove(file).refusal();
        assert!(matches!(error, Error::MissingFile { .. }));
        assert_mentions(error, &[file]);
    }
}

#[test]
fn a_file_cut_short_is_named() {
    let files = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "modules.json"];
    for (model, file) in files.map(|file| ("sentence", file)).into_iter().chain([("megatron-bin", "pytorch_model.bin")])
    {
        for halves in [0, 1] {
            let folder = Folder::copy_of(model);
            assert_mentions(folder.edit(file, |bytes| bytes.truncate(bytes.len() * halves / 2)).refusal(), &[file]);
        }
    }
}

#[test]
fn a_git_lfs_pointer_is_not_taken_for_weights() {
    for (model, file) in [("megatron", "model.safetensors"), ("megatron-bin", "pytorch_model.bin")] {
        let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
        assert_mentions(Folder::copy_of(model).write(file, pointer).refusal(), &[file, "Git LFS"]);
    }
}

#[test]
fn unusable_settings_are_named() {
    let cases: [(&str, &str, Value, &str); 11] = [
        ("config.json", "model_type", json!("t5"), "architecture `t5`"),
        ("config.json", "hidden_act", json!("swish"), "activation `swish`"),
        ("config.json", "position_embedding_type", json!("relative_key"), "`relative_key`"),
        ("config.json", "is_decoder", json!(true), "is_decoder"),
        ("config.json", "num_attention_heads", json!(0), "num_attention_heads"),
        ("config.json", "num_attention_heads", json!(5), "num_attention_heads"),
        ("config.json", "intermediate_size", json!(64), "has shape [40, 24], but config.json implies [64, 24]"),
        ("sentence_bert_config.json", "max_seq_length", json!(2), "max_seq_length"),
        ("config_sentence_transformers.json", "default_prompt_name", json!("absent"), "prompt `absent`"),
        ("1_Pooling/config.json", "pooling_mode", json!("lasttoken"), "pooling `lasttoken`"),
        ("1_Pooling/config.json", "pooling_mode", json!(["cls", "mean"]), "`cls + mean`"),
    ];
    for (file, key, value, expected) in cases {
        assert_mentions(Folder::copy_of("sentence").set(file, key, value).refusal(), &[file, expected]);
    }
}

#[test]
fn an_unknown_stage_or_tokenizer_is_named() {
    let other = "sentence_transformers.models.LSTM";
    let folder = Folder::copy_of("sentence");
    assert_mentions(folder.edit_json("modules.json", |json| json[2]["type"] = other.into()).refusal(), &[other]);

    let folder = Folder::copy_of("megatron-bin");
    folder.write("tokenizer_config.json", r#"{"tokenizer_class": "BertJapaneseTokenizer"}"#);
    assert_mentions(folder.refusal(), &["BertJapaneseTokenizer"]);
}

#[test]
fn a_vocabulary_that_does_not_fit_the_model_is_an_error() {
    let failure = |folder: &Folder| folder.build().encode(&["fever"], &Silent).unwrap_err();
    let folder = Folder::copy_of("megatron-bin");
    folder.edit("vocab.txt", |bytes| bytes.extend(b"w1\nw2\nw3\nw4\nw5\nw6\n"));
    assert_mentions(failure(&folder), &["vocab.txt", "embeddings"]);
    assert_mentions(failure(folder.write("vocab.txt", "[UNK]\n[SEP]\nfever\n")), &["vocab.txt", "[CLS]"]);
}

#[test]
fn a_mistyped_path_is_no_network_problem() {
    let relative = ["./absent", "a/b/c", "absent/", ""].map(std::path::PathBuf::from);
    for path in [fixture("megatorn"), fixture("megatron/config.json")].iter().chain(&relative) {
        let error = Bert::pretrained(path).unwrap_err();
        assert!(matches!(error, Error::NoFolder { .. }), "{error}");
        assert_mentions(error, &[path.to_str().unwrap()]);
    }
}
