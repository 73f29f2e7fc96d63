//! The families beyond BERT, from encoding to training.

use noteshift_core::{Embeddings, Encoder, Note, Pool, Predictor, Selector, Side, Silent, TaskKind};
use noteshift_torch::{Bert, Classifier, Device, Precision, Rationale, TrainedClassifier};
use serde_json::{Value, json};

use crate::planted::*;
use crate::support::*;

const MODELS: [&str; 6] = ["roberta", "xlm-roberta", "distilbert", "mpnet", "modernbert", "modernbert-biased"];

#[test]
fn each_family_matches_on_notes_of_several_windows() {
    for model in MODELS {
        let bert = in_f32(fixture(model)).build().unwrap();
        let window: usize = setting(&bert, "window").parse().unwrap();
        assert!(FAMILIES.cases[model].tokens.iter().any(|&tokens| tokens > window), "{model}");
        assert_matches(&bert, model);
    }
    assert_matches(
        &Folder::copy_of("xlm-roberta").set("config.json", "model_type", "camembert").build(),
        "xlm-roberta",
    );
}

#[test]
fn each_family_runs_in_bf16() {
    for model in MODELS {
        let bert = Bert::builder(fixture(model)).precision(Precision::Bf16).build().unwrap();
        let found = bert.encode(&FAMILIES.texts(), &Silent).unwrap();
        for (found, expected) in found.view().outer_iter().zip(&FAMILIES.cases[model].vectors) {
            assert!(cosine(found, ndarray::aview1(expected)) > 0.999, "{model}");
        }
    }
}

#[test]
fn roberta_matches_from_a_vocabulary_and_merges_and_obeys_its_setting_for_a_first_space() {
    let (whole, apart) = (Folder::copy_of("roberta"), Folder::copy_of("roberta"));
    let model =
        &serde_json::from_slice::<Value>(&std::fs::read(whole.path("tokenizer.json")).unwrap()).unwrap()["model"];
    let merges: Vec<[String; 2]> = serde_json::from_value(model["merges"].clone()).unwrap();
    let merges: String = merges.iter().map(|pair| pair.join(" ") + "\n").collect();
    apart.remove("tokenizer.json").write("vocab.json", model["vocab"].to_string());
    apart.write("merges.txt", format!("#version: 0.2\n{merges}"));
    for folder in [whole, apart] {
        let before = folder.build();
        assert_matches(&before, "roberta");
        let after = folder.set("tokenizer_config.json", "add_prefix_space", true).build();
        assert_matches(&after, "roberta, add_prefix_space");
        assert_ne!(before.info(), after.info());
    }
}

#[test]
fn a_note_that_is_tokenised_in_pieces_gets_the_tokens_of_the_whole() {
    for (model, unit) in [("roberta", " the   \n"), ("xlm-roberta", " the \n  fever")] {
        let fits = |units: usize, tokens: usize| {
            let bert = in_f32(fixture(model)).max_tokens(tokens + 3).build().unwrap();
            !bert.encode(&[&format!("{} the", unit.repeat(units))], &Silent).unwrap().truncated()[0]
        };
        let tokens = 2500 * (1..9).find(|&tokens| fits(1, tokens)).unwrap();
        assert!(fits(2500, tokens) && !fits(2500, tokens - 1), "{model}");
    }
}

#[test]
fn what_modernbert_cannot_do_is_named_and_its_settings_are_in_the_info() {
    let cases = [
        (
            "layer_types",
            json!(["sliding_attention", "full_attention", "full_attention", "full_attention"]),
            "layer_types",
        ),
        ("rope_parameters", json!({"full_attention": {"rope_type": "yarn"}}), "`yarn`"),
        ("is_causal", json!(true), "is_causal"),
        ("num_attention_heads", json!(8), "twice"),
    ];
    for (key, value, expected) in cases {
        assert_mentions(Folder::copy_of("modernbert").set("config.json", key, value).refusal(), &[expected]);
    }
    for (key, value) in
        [("local_attention", json!(20)), ("rope_parameters", json!({"full_attention": {"rope_theta": 9}}))]
    {
        let folder = Folder::copy_of("modernbert");
        assert_ne!(folder.build().info(), folder.set("config.json", key, value).build().info());
    }
}

#[test]
fn each_family_trains_and_is_saved_with_its_prefix() {
    let (training, unseen) = (training(TaskKind::Binary, 60), notes(TaskKind::Binary, 40, 3));
    for (model, make) in MODELS.into_iter().zip(KINDS.into_iter().cycle()) {
        let classifier: Classifier = make(in_f32(fixture(model)).prefix("no: ").build().unwrap());
        let trained = classifier.with_recipe(from_scratch().with_layers(1).with_epochs(1)).unwrap();
        let (trained, saved) = (trained.fit(&training, 0, &Silent).unwrap(), tempfile::tempdir().unwrap());
        trained.write_files(saved.path()).unwrap();
        let loaded = TrainedClassifier::load(trained.card(), saved.path(), Device::Cpu).unwrap();
        assert_eq!(predict(&loaded, &unseen), predict(&trained, &unseen), "{model}");
        assert_eq!(loaded.predict(&texts(), &Silent).unwrap(), trained.predict(&texts(), &Silent).unwrap(), "{model}");
    }
}

#[test]
fn a_rationales_spans_are_whole_words_of_the_note_with_any_tokenizer_and_a_prefix() {
    let side = |word: &str| vec![Note::new("", format!("the  day was,\n\n {word}, and  naïve 🙂 with the day")); 4];
    let (a, b) = (side("fever"), side("cough"));
    let pool = Pool::new(&a, &b, Embeddings::new(ndarray::Array2::zeros((8, 1))).unwrap()).unwrap();
    for model in ["roberta", "xlm-roberta", "mpnet", "modernbert"] {
        let bert = in_f32(fixture(model)).prefix("some notes: ").build().unwrap();
        let selection = Rationale::snippet(bert).select(&pool, 1, 0, &Silent).unwrap();
        let pick = &selection.picks(Side::A)[0];
        let text = pool.notes()[pick.row()].text();
        assert!(!pick.spans().is_empty(), "{model}");
        for span in pick.spans() {
            let passage = span.slice(text).unwrap();
            let cuts_a_word =
                |at: usize| text[..at].ends_with(char::is_alphabetic) && text[at..].starts_with(char::is_alphabetic);
            assert!(!passage.is_empty() && passage.trim() == passage, "{model}: {passage:?}");
            assert!(!cuts_a_word(span.start()) && !cuts_a_word(span.end()), "{model}: {passage:?}");
        }
    }
}
