//! Settings, and the `info` that stored vectors are keyed by.

use noteshift_core::{Encoder, Silent};
use noteshift_torch::{Bert, Precision};
use serde_json::json;

use crate::support::*;

#[test]
fn casing_is_recorded_and_a_guess_is_announced() {
    let cases = [
        ("megatron-bin", None, "false", 1, "megatron"),
        ("megatron-bin", Some(false), "false", 0, "megatron"),
        ("megatron-bin", Some(true), "true", 0, "megatron, lowercase"),
        ("megatron", None, "false", 0, "megatron"),
        ("megatron", Some(true), "true", 0, "megatron, lowercase"),
    ];
    for (model, asked, recorded, warnings, case) in cases {
        let builder = in_f32(fixture(model));
        let bert = asked.map_or(builder.clone(), |asked| builder.lowercase(asked)).build().unwrap();
        assert_eq!(setting(&bert, "lowercase"), recorded);
        let heard = Heard::default();
        bert.encode(&["Fever"], &heard).unwrap();
        assert_eq!(heard.0.into_inner().unwrap().warnings.len(), warnings, "{model}, {asked:?}");
        assert_matches(&bert, case);
    }
}

#[test]
fn tokenizer_settings_outrank_the_vocabularys_capitals() {
    let folder = Folder::copy_of("megatron-bin");
    assert_matches(&folder.write("tokenizer_config.json", r#"{"do_lower_case": true}"#).build(), "megatron, lowercase");
}

#[test]
fn a_bare_vocabulary_with_no_capitals_is_uncased() {
    let folder = Folder::copy_of("megatron-bin");
    folder.write("vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\n<S>\nfever\n");
    assert_eq!(setting(&folder.build(), "lowercase"), "true");
}

#[test]
fn a_stage_that_lower_cases_leaves_accents_alone() {
    let folder = Folder::copy_of("megatron");
    let plain = folder.build().encode(&["fever é"], &Silent).unwrap();
    folder.write("sentence_bert_config.json", r#"{"do_lower_case": true}"#);
    let staged = folder.build().encode(&["Fever É"], &Silent).unwrap();
    assert_close(staged.view().row(0), plain.view().row(0), "lower-cased first");
}

#[test]
fn every_setting_changes_the_info() {
    let builder = || in_f32(fixture("sentence"));
    let info = builder().build().unwrap().info();
    assert_eq!(builder().build().unwrap().info(), info);
    for changed in [
        builder().precision(Precision::Bf16),
        builder().max_tokens(20),
        builder().lowercase(false),
        builder().prefix("no "),
    ] {
        assert_ne!(changed.build().unwrap().info(), info);
    }
}

/// Any change to these would orphan the stores that users have.
#[test]
fn the_info_of_a_bert_with_no_prefix_is_as_it_always_was() {
    for builder in [in_f32(fixture("sentence")), in_f32(fixture("sentence")).prefix("")] {
        let info = builder.build().unwrap().info();
        let settings: Vec<_> = info.settings().map(|(name, value)| format!("{name}={value}")).collect();
        let expected = "architecture=bert, 2 layers, width 24, 3 heads, gelu, epsilon 1e-12; lowercase=true; \
                        max_tokens=none; normalize=true; pooling=cls; precision=f32; \
                        tokenizer=blake3 0d3eec237ccf702d8a46e91ba93224bc; version=1; \
                        weights=blake3 f0bfe861599b961e6045740276ae804a; window=20";
        assert_eq!(settings.join("; "), expected);
    }
}

#[test]
fn every_changed_file_changes_the_info() {
    let changes: [fn(&Folder) -> &Folder; 10] = [
        |folder| folder.edit("model.safetensors", |bytes| bytes[30_000] ^= 1),
        |folder| folder.set("config.json", "layer_norm_eps", 1e-5),
        |folder| folder.set("config.json", "num_attention_heads", 2),
        |folder| folder.set("config.json", "num_hidden_layers", 1),
        |folder| folder.set("config.json", "hidden_act", "relu"),
        |folder| folder.edit_json("tokenizer.json", |json| json["model"]["vocab"]["fever"] = 7.into()),
        |folder| folder.set("tokenizer_config.json", "strip_accents", false),
        |folder| folder.set("sentence_bert_config.json", "max_seq_length", 10),
        |folder| folder.set("1_Pooling/config.json", "pooling_mode", "mean"),
        |folder| folder.edit_json("modules.json", |json| json.as_array_mut().unwrap().truncate(2)),
    ];
    for (index, change) in changes.iter().enumerate() {
        let folder = Folder::copy_of("sentence");
        let before = folder.build().info();
        assert_ne!(change(&folder).build().info(), before, "change {index}");
    }
}

#[test]
fn weights_replaced_after_the_build_are_not_used_under_the_old_identity() {
    let folder = Folder::copy_of("megatron");
    let bert = folder.build();
    folder.rename_tensors(|name| Some(format!("bert.{name}")));
    assert_mentions(bert.encode(&["fever"], &Silent).unwrap_err(), &["model.safetensors", "changed"]);
}

#[test]
fn auto_is_recorded_as_what_it_became() {
    let recorded = setting(&Bert::pretrained(fixture("megatron")).unwrap(), "precision");
    assert!(["f32", "bf16"].contains(&recorded.as_str()));
}

#[test]
fn precisions_parse_and_print() {
    for (name, precision) in [("auto", Precision::Auto), ("f32", Precision::F32), ("bf16", Precision::Bf16)] {
        assert_eq!((name.parse::<Precision>().unwrap(), precision.to_string().as_str()), (precision, name));
    }
    assert_mentions("f16".parse::<Precision>().unwrap_err(), &["precision", "`f16`", "bf16"]);
}

#[test]
fn max_tokens_must_leave_room_for_a_token() {
    for limit in 0..3 {
        assert_mentions(in_f32(fixture("megatron")).max_tokens(limit).build().unwrap_err(), &["max_tokens", "3"]);
    }
}

#[test]
fn another_kind_of_normaliser_can_gain_lower_casing_but_not_lose_it() {
    let folder = Folder::copy_of("megatron");
    folder.set("tokenizer.json", "normalizer", json!({"type": "NFC"}));
    let kept = folder.build().encode(&["fever", "Fever"], &Silent).unwrap();
    assert_ne!(kept.view().row(0), kept.view().row(1));
    let lowered = folder.builder().lowercase(true).build().unwrap().encode(&["Fever"], &Silent).unwrap();
    assert_close(lowered.view().row(0), kept.view().row(0), "lower-cased");

    folder.set("tokenizer.json", "normalizer", json!({"type": "Sequence", "normalizers": [{"type": "Lowercase"}]}));
    assert_eq!(setting(&folder.build(), "lowercase"), "true");
    assert_mentions(folder.builder().lowercase(false).build().unwrap_err(), &["`lowercase`", "tokenizer.json"]);
}

#[test]
fn an_absent_device_is_refused_with_a_remedy() {
    use noteshift_torch::{Device, Error};
    for (name, is_there) in [("cpu", true), ("CUDA", tch::Cuda::is_available()), ("mps", tch::utils::has_mps())] {
        let device: Device = name.parse().unwrap();
        match in_f32(fixture("megatron")).device(device).build() {
            Ok(_) => assert!(is_there, "{name}"),
            Err(error) => {
                assert!(!is_there && matches!(error, Error::NoDevice { device: named, .. } if named == device));
                assert_mentions(error, &[&name.to_lowercase(), "LIBTORCH", "`cpu`"]);
            }
        }
    }
    assert_mentions("gpu".parse::<Device>().unwrap_err(), &["device", "cpu, cuda or mps", "gpu"]);
}
