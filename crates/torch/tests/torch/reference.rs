//! Vectors against those of transformers and sentence-transformers.

use ndarray::aview1;
use noteshift_core::{Encoder, Silent};
use noteshift_torch::{Bert, DEFAULT_MODEL, Precision};
use serde_json::json;

use crate::support::*;

/// Downloads the model on its first run.
#[test]
fn minilm_matches() {
    let tokens = &REFERENCE.cases["minilm"].tokens;
    assert!(tokens.iter().any(|n| (129..=256).contains(n)), "no text tests the tokenizer's own limit of 128");
    assert!(tokens.iter().any(|&n| n > 512), "no text needs several windows");

    let bert = in_f32(DEFAULT_MODEL).build().unwrap();
    assert_eq!(setting(&bert, "window"), "256");
    assert!(!assert_matches(&bert, "minilm").truncated().contains(&true));
    // Beyond the model's `max_seq_length`, but within its positions: one window.
    assert_matches(&in_f32(DEFAULT_MODEL).max_tokens(512).build().unwrap(), "minilm, max_tokens 512");
}

#[test]
fn megatron_matches() {
    assert_matches(&in_f32(fixture("megatron")).build().unwrap(), "megatron");
}

#[test]
fn megatron_matches_from_a_half_precision_pickle_and_a_bare_vocabulary() {
    assert_matches(&in_f32(fixture("megatron-bin")).build().unwrap(), "megatron");
}

#[test]
fn added_tokens_extend_a_bare_vocabulary() {
    let folder = Folder::copy_of("megatron-bin");
    let next = std::fs::read_to_string(folder.path("vocab.txt")).unwrap().lines().count();
    folder.write("added_tokens.json", json!({"rigors": next, "Temp": next + 1}).to_string());
    assert_matches(&folder.build(), "megatron, added tokens");
}

#[test]
fn other_activations_match() {
    for activation in ["gelu_new", "relu"] {
        let folder = Folder::copy_of("megatron");
        assert_matches(
            &folder.set("config.json", "hidden_act", activation).build(),
            &format!("megatron, {activation}"),
        );
    }
}

#[test]
fn each_pooling_matches_in_the_newer_and_the_older_layout() {
    for (mode, flag) in [("cls", "cls_token"), ("max", "max_tokens"), ("mean", "mean_tokens")] {
        let (folder, case) = (Folder::copy_of("sentence"), format!("sentence, {mode}"));
        assert_matches(&folder.set("1_Pooling/config.json", "pooling_mode", mode).build(), &case);

        let flags = json!({format!("pooling_mode_{flag}"): true, "pooling_mode_lasttoken": false});
        folder.write("1_Pooling/config.json", flags.to_string());
        folder.set("tokenizer_config.json", "model_max_length", 512);
        assert_matches(&folder.set("sentence_bert_config.json", "max_seq_length", 20).build(), &case);
    }
}

#[test]
fn a_plain_bert_is_mean_pooled_over_all_its_positions() {
    assert_matches(&Folder::copy_of("sentence").remove("modules.json").build(), "bert");
}

#[test]
fn the_tokenizers_own_limit_and_padding_are_ignored() {
    let folder = Folder::copy_of("megatron");
    let cut = json!({"direction": "Right", "max_length": 8, "strategy": "LongestFirst", "stride": 0});
    let pad =
        json!({"strategy": {"Fixed": 8}, "direction": "Right", "pad_id": 4, "pad_type_id": 0, "pad_token": "[PAD]"});
    assert_matches(
        &folder.set("tokenizer.json", "truncation", cut).set("tokenizer.json", "padding", pad).build(),
        "megatron",
    );
}

#[test]
fn max_tokens_truncates_within_and_beyond_one_window() {
    for limit in [12, 100] {
        let bert = in_f32(fixture("megatron")).max_tokens(limit).build().unwrap();
        assert_matches(&bert, &format!("megatron, max_tokens {limit}"));
    }
}

#[test]
fn a_note_is_flagged_only_when_tokens_are_lost() {
    let tokens = &REFERENCE.cases["megatron"].tokens;
    for limit in [3, tokens[0] - 1, tokens[0], tokens[8] - 1, tokens[8], usize::MAX] {
        let bert = in_f32(fixture("megatron")).max_tokens(limit).build().unwrap();
        let expected: Vec<_> = tokens.iter().map(|&length| length > limit).collect();
        assert_eq!(bert.encode(&texts(), &Silent).unwrap().truncated(), expected, "limit {limit}");
    }
}

#[test]
fn bf16_works_with_heads_of_an_odd_width() {
    let folder = Folder::copy_of("megatron");
    folder.set("config.json", "num_attention_heads", 8);
    let [exact, rounded] = [Precision::F32, Precision::Bf16]
        .map(|precision| folder.builder().precision(precision).build().unwrap().encode(&texts(), &Silent).unwrap());
    for (exact, rounded) in exact.view().outer_iter().zip(rounded.view().outer_iter()) {
        assert!(cosine(exact, rounded) > 0.99);
    }
}

#[test]
fn bf16_works_on_any_cpu() {
    let (megatron, sentence) = (fixture("megatron"), fixture("sentence"));
    for (model, case, least) in
        [(megatron, "megatron", 0.999), (sentence, "sentence, cls", 0.999), (DEFAULT_MODEL.into(), "minilm", 0.9995)]
    {
        let bert = Bert::builder(model).precision(Precision::Bf16).build().unwrap();
        let found = bert.encode(&texts(), &Silent).unwrap();
        for (found, expected) in found.view().outer_iter().zip(&REFERENCE.cases[case].vectors) {
            let cosine = cosine(found, aview1(expected));
            assert!(cosine > least, "{case}: cosine {cosine}");
            assert!(found.iter().zip(expected).any(|(a, b)| (a - b).abs() > 1e-4), "{case} ran in f32");
        }
    }
}
