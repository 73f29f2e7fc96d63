//! The embedding client, against servers that limit their inputs in each known way.

use noteshift_core::ndarray::{Array2, Axis};
use noteshift_core::{Encoder, Silent};
use noteshift_llm::{EmbeddingClient, EmbeddingClientBuilder, Error};
use serde_json::{Value, json};

use crate::mock::{KEY, Mock, NOTE, Seen, cause, http};

fn inputs(request: &Seen) -> Vec<&str> {
    request.body["input"].as_array().unwrap().iter().map(|input| input.as_str().unwrap()).collect()
}

/// A model whose tokens are bytes, and which reads up to `limit` of them. Its vector says whether it saw a `z`. The
/// embeddings come last first.
fn reads(request: &Seen, limit: usize) -> String {
    let read: Vec<_> = inputs(request).iter().map(|input| &input.as_bytes()[..input.len().min(limit)]).collect();
    let item = |(index, bytes): (usize, &&[u8])| json!({"index": index, "embedding": if bytes.contains(&b'z') { [0, 1] } else { [1, 0] }});
    let data: Vec<Value> = read.iter().enumerate().rev().map(item).collect();
    http(200, json!({"data": data, "usage": {"prompt_tokens": read.concat().len()}}))
}

fn client(mock: &Mock) -> EmbeddingClientBuilder {
    EmbeddingClient::builder(format!("http://{}/v1", mock.address), "tiny").api_key(KEY).context_tokens(64)
}

fn encode(client: EmbeddingClientBuilder, texts: &[&str]) -> Result<Array2<f32>, Error> {
    Ok(client.build().unwrap().encode(texts, &Silent).map_err(cause)?.view().to_owned())
}

/// Wherever the one `z` of a long note stands, the server must get to see it.
fn assert_read_whole(mock: &Mock) {
    let texts: Vec<_> =
        (0..60).step_by(7).map(|at| format!("{}z {}", "pain ".repeat(at), "pain ".repeat(56 - at))).collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).chain(["pain"]).collect();
    let vectors = encode(client(mock), &texts).unwrap();
    for (vector, text) in vectors.outer_iter().zip(texts) {
        assert!(vector[0] > 0.0 && (vector[1] > 0.0) == text.contains('z'), "{vector} for {text}");
        assert!((vector.pow2().sum() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn all_of_each_note_is_sent_once_in_batches() {
    let mock = Mock::new(|request, _| reads(request, usize::MAX));
    let long = format!("{} {}", "38 °C, fièvre.\n".repeat(40), "痛".repeat(200));
    let vectors = encode(client(&mock).batch(3), &["z", " ", &long, "zz"]).unwrap();
    assert_eq!(vectors.column(1).mapv(f32::round).to_vec(), [1.0, 0.0, 0.0, 1.0]);

    let seen = mock.seen();
    assert!(
        seen[0].head.starts_with("POST /v1/embeddings ") && seen[0].header("authorization").unwrap().ends_with(KEY)
    );
    assert_eq!((&seen[1].body["model"], &seen[1].body["encoding_format"]), (&"tiny".into(), &"float".into()));
    let batches: Vec<_> = seen[1..].iter().map(inputs).collect();
    assert!(batches.len() > 2 && batches.iter().all(|batch| batch.len() <= 3 && !batch.contains(&"")));
    let squeezed = |text: &str| text.replace(char::is_whitespace, "");
    assert_eq!(squeezed(&batches.concat().concat()), squeezed(&format!("z.{long}zz")));
    assert_eq!(encode(client(&mock), &[]).unwrap().len_of(Axis(0)), 0);
    assert_eq!(mock.seen().len(), seen.len());
}

#[test]
fn a_server_that_cuts_in_silence_still_reads_everything() {
    assert_read_whole(&Mock::new(|request, _| reads(request, 100)));
}

#[test]
fn refused_inputs_and_batches_are_halved() {
    for (status, complaint) in [
        (500, "input (600 tokens) is too large to process. increase the physical batch size"),
        (400, "This model's maximum context length is 100 tokens"),
        (422, "`inputs` must have less than 100 tokens"),
    ] {
        assert_read_whole(&Mock::new(move |request, _| match inputs(request) {
            inputs if inputs.len() > 4 => http(422, "batch size > maximum allowed batch size 4"),
            inputs if inputs.iter().any(|input| input.len() > 100) => http(status, complaint),
            _ => reads(request, 100),
        }));
    }
}

#[test]
fn a_busy_server_is_asked_again_and_faults_quote_nothing() {
    let busy = Mock::new(|request, number| if number % 2 == 0 { http(429, NOTE) } else { reads(request, 999) });
    assert_eq!(encode(client(&busy), &[NOTE]).unwrap().dim(), (1, 2));
    let always = |status, body: &str| encode(client(&Mock::always(http(status, body))), &[NOTE]).unwrap_err();
    assert_eq!(always(401, KEY), Error::Unauthorized { status: 401 });
    assert_eq!(always(400, NOTE), Error::Rejected { status: 400 });
    assert_eq!(always(413, NOTE), Error::PromptTooLong { status: 413 });
    for body in [
        NOTE,
        r#"{"data": []}"#,
        r#"{"data": [{"index": 1, "embedding": [1]}]}"#,
        r#"{"data": [{"embedding": [1, null]}]}"#,
        r#"{"data": [{"embedding": [1e300]}]}"#,
        r#"{"data": [{"embedding": "AAAA"}]}"#,
    ] {
        assert!(matches!(always(200, body), Error::BadEmbeddings { .. }), "{body}");
    }
    let growing = Mock::new(|_, number| http(200, json!({"data": [{"embedding": vec![1; number + 1]}]})));
    let error = encode(client(&growing).batch(1), &["a", "b"]).unwrap_err();
    assert_eq!(error, Error::BadEmbeddings { problem: "has vectors of different lengths" });
}

#[test]
fn settings_are_checked_and_identify_the_vectors() {
    let at = |url: &str, model: &str| EmbeddingClient::builder(format!("http://127.0.0.1{url}"), model).api_key(KEY);
    for builder in [at("/v1", " "), at("/v1", "m").batch(0), at("/v1", "m").context_tokens(8)] {
        assert!(matches!(builder.build(), Err(Error::Setting { .. })));
    }
    let info = |builder: EmbeddingClientBuilder| builder.build().unwrap().info();
    let usual = info(at("/v1", "m"));
    assert_eq!(usual, info(at("/v1/embeddings?key=secret", "m").batch(1)));
    for other in [at("/v2", "m"), at("/v1", "n"), at("/v1", "m").context_tokens(512)] {
        assert_ne!(usual, info(other));
    }
    assert!(!format!("{:?} {:?}", at("/v1?secret", "m"), at("/v1?secret", "m").build()).contains("secret"));
}

/// `scripts/llm-server --model 135M --embeddings -- cargo test ... -- --ignored real_embeddings`
#[test]
#[ignore = "needs NOTESHIFT_EMBED_URL"]
fn real_embeddings_reach_the_end_of_a_note_that_the_server_refuses_whole() {
    let url = std::env::var("NOTESHIFT_EMBED_URL").expect("NOTESHIFT_EMBED_URL is set");
    let client = || EmbeddingClient::builder(&url, "SmolLM2").context_tokens(2048);
    let long = |end: &str| format!("{}{end}", "a b ".repeat(270));
    let vectors = encode(client(), &["No fever.", &long("Sent home."), &long("Died at night."), ""]).unwrap();
    let alone = encode(client(), &["No fever."]).unwrap();
    let cosines = (&vectors * &alone).sum_axis(Axis(1));
    assert!(cosines[0] > 0.999 && cosines[1] < 0.99, "{cosines}");
    assert_ne!(vectors.row(1), vectors.row(2));
    assert!(vectors.outer_iter().all(|vector| (vector.pow2().sum() - 1.0).abs() < 1e-3));
}
