//! The embedding client, against servers that limit their inputs in each known way.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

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
    let vectors = encode(client(&mock).batch(3).in_flight(1), &["z", " ", &long, "zz"]).unwrap();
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

/// A model whose tokens are words, with two more round an input, and which reads up to `limit` tokens. Its vector counts
/// the words `end` that it saw, and sums the numbers.
fn reads_words(request: &Seen, limit: usize) -> String {
    let read: Vec<Vec<&str>> = inputs(request).iter().map(|input| input.split(' ').take(limit - 2).collect()).collect();
    let item = |words: &Vec<&str>| {
        let sum: f32 = words.iter().filter_map(|word| word.parse::<f32>().ok()).sum();
        json!({"embedding": [1, words.iter().filter(|&&word| word == "end").count(), sum]})
    };
    let tokens: usize = read.iter().map(|words| words.len() + 2).sum();
    http(200, json!({"data": Vec::from_iter(read.iter().map(item)), "usage": {"prompt_tokens": tokens}}))
}

/// Notes of four pieces, each of more bytes than the server reads tokens.
fn long_notes(notes: usize) -> Vec<String> {
    (1..=notes).map(|note| format!("{note} {}end", "severe pain ".repeat(70))).collect()
}

fn encode_all(client: EmbeddingClientBuilder, texts: &[String]) -> Array2<f32> {
    encode(client, &Vec::from_iter(texts.iter().map(String::as_str))).unwrap()
}

#[test]
fn long_notes_go_in_batches_to_a_server_that_could_cut_them() {
    let (notes, mock) = (long_notes(60), Mock::new(|request, _| reads_words(request, 64)));
    let vectors = encode_all(client(&mock), &notes);
    // Three requests find the cut, and each of the 8 batches of the 240 pieces is sent twice.
    assert_eq!(mock.seen().len(), 3 + 2 * 8);
    assert_eq!(vectors, encode_all(client(&Mock::new(|request, _| reads_words(request, 9999))), &notes));
}

#[test]
fn one_cut_piece_in_a_batch_is_seen_however_little_it_lost() {
    let mock = Mock::new(|request, _| reads_words(request, 64));
    for words in (58..=66).chain([100]) {
        let mut notes = long_notes(3);
        notes.insert(1, format!("{}end", "x ".repeat(words - 1)));
        let vectors = encode_all(client(&mock), &notes);
        assert!(vectors.column(1).iter().all(|&ends| ends > 0.0), "{words}: {vectors}");
        assert_eq!(vectors, encode_all(client(&mock).batch(1).in_flight(1), &notes));
    }
}

#[test]
fn replies_that_come_out_of_order_go_to_their_own_notes() {
    // The first batch is answered only once three others have been, which needs them all in flight.
    let answered = Arc::new((Mutex::new(0), Condvar::new()));
    let mock = Mock::new(move |request, number| {
        let (mut count, changed) = (answered.0.lock().unwrap(), &answered.1);
        if inputs(request)[0] == "1" {
            let (_count, wait) =
                changed.wait_timeout_while(count, Duration::from_secs(60), |count| *count < 3).unwrap();
            return if wait.timed_out() { http(401, "") } else { reads_words(request, 9999) };
        }
        *count += usize::from(number > 0);
        changed.notify_all();
        reads_words(request, 9999)
    });
    let notes = Vec::from_iter((1..=20).map(|note| note.to_string()));
    let vectors = encode_all(client(&mock).batch(2), &notes);
    assert_eq!(vectors.column(2).mapv(f32::round).to_vec(), Vec::from_iter((1..=20u8).map(f32::from)));
}

#[test]
fn a_server_that_takes_one_request_at_a_time_gets_them_so() {
    let at_work = AtomicUsize::new(0);
    let mock = Mock::new(move |request, _| {
        let others = at_work.fetch_add(1, SeqCst);
        std::thread::sleep(Duration::from_millis(20));
        at_work.fetch_sub(1, SeqCst);
        if others > 0 { http(503, "") } else { reads_words(request, 9999) }
    });
    assert_eq!(encode_all(client(&mock).batch(2).retries(0), &long_notes(4)).nrows(), 4);
}

#[test]
fn a_refusal_ends_the_work_soon() {
    let mock = Mock::new(|request, number| if number == 0 { reads_words(request, 9999) } else { http(401, "") });
    assert_eq!(encode(client(&mock).batch(1), &["a"; 50]).unwrap_err(), Error::Unauthorized { status: 401 });
    assert!(mock.seen().len() <= 1 + EmbeddingClient::IN_FLIGHT);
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
    for builder in
        [at("/v1", " "), at("/v1", "m").batch(0), at("/v1", "m").context_tokens(8), at("/v1", "m").in_flight(0)]
    {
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
