//! Shards, Dense stages, prompts and prefixes. The fixture `staged` has the first three.

use noteshift_core::{Encoder, Silent};

use crate::support::*;

const INDEX: &str = "model.safetensors.index.json";
const SHARD: &str = "model-00002-of-00002.safetensors";

#[test]
fn shards_dense_stages_and_the_models_own_prompt_match() {
    let bert = in_f32(fixture("staged")).build().unwrap();
    assert_eq!((assert_matches(&bert, "staged").width(), setting(&bert, "prefix").as_str()), (6, "the notes: "));
    assert_eq!(bert.encode(&[], &Silent).unwrap().width(), 6);

    let without = in_f32(fixture("staged")).prefix("").build().unwrap();
    assert_matches(&without, "staged, no prompt");
    assert_eq!(setting(&without, "prefix"), "");

    let folder = Folder::copy_of("staged");
    assert_matches(&folder.set("1_Pooling/config.json", "include_prompt", false).build(), "staged, prompt not pooled");
}

#[test]
fn a_prefix_goes_before_every_window() {
    for model in ["xlm-roberta", "distilbert"] {
        assert_matches(&in_f32(fixture(model)).prefix("the fever: ").build().unwrap(), &format!("{model}, prefix"));
    }
}

#[test]
fn a_prefix_counts_towards_max_tokens_and_must_leave_room_for_the_note() {
    let encode = |limit| {
        in_f32(fixture("distilbert"))
            .prefix("the day ")
            .max_tokens(limit)
            .build()
            .unwrap()
            .encode(&["no fever"], &Silent)
    };
    assert_eq!([6, 5].map(|limit| encode(limit).unwrap().truncated()[0]), [false, true]);
    assert_mentions(encode(4).unwrap_err(), &["`prefix`", "2 tokens", "window of 4"]);
}

#[test]
fn a_prefix_never_takes_the_start_of_a_note() {
    let encode =
        |prefix: &str| in_f32(fixture("distilbert")).prefix(prefix).build().unwrap().encode(&["ver"], &Silent).unwrap();
    assert_eq!(encode("fe").view(), encode("fe ").view());
}

#[test]
fn every_shard_and_stage_is_in_the_info() {
    let changes: [fn(&Folder) -> &Folder; 5] = [
        |folder| folder.edit(SHARD, |bytes| *bytes.last_mut().unwrap() ^= 1),
        |folder| folder.edit("3_Dense/model.safetensors", |bytes| *bytes.last_mut().unwrap() ^= 1),
        |folder| folder.set("2_Dense/config.json", "activation_function", "torch.nn.modules.activation.ReLU"),
        |folder| folder.set("1_Pooling/config.json", "include_prompt", false),
        |folder| folder.edit_json("config_sentence_transformers.json", |json| json["prompts"]["note"] = "a ".into()),
    ];
    for (index, change) in changes.iter().enumerate() {
        let folder = Folder::copy_of("staged");
        assert_ne!(folder.build().info(), change(&folder).build().info(), "change {index}");
    }
}

#[test]
fn a_broken_shard_or_stage_is_named() {
    let staged = || Folder::copy_of("staged");
    assert_mentions(staged().remove(SHARD).refusal(), &[SHARD]);
    assert_mentions(staged().edit(SHARD, |bytes| bytes.truncate(100)).refusal(), &[SHARD, "cut short"]);
    let outside = staged().edit_json(INDEX, |json| json["weight_map"]["extra"] = "../other.bin".into()).refusal();
    assert_mentions(outside, &[INDEX, "../other.bin"]);

    assert_mentions(staged().set("2_Dense/config.json", "activation_function", "my.Swish").refusal(), &["my.Swish"]);
    assert_mentions(staged().set("2_Dense/config.json", "use_residual", true).refusal(), &["use_residual"]);
    let skipping = staged().edit_json("modules.json", |json| drop(json.as_array_mut().unwrap().remove(2))).refusal();
    assert_mentions(skipping, &["Dense", "10", "24"]);
}
