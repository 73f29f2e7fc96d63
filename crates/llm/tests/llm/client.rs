//! What the client sends, and the answers that it accepts.

use std::time::Duration;

use noteshift_core::ChatModel;
use noteshift_llm::{ChatClient, Error};
use serde_json::{Value, json};

use crate::mock::{KEY, Mock, NOTE, cause, completion, http, request, says};

#[test]
fn the_request_carries_the_prompt_settings_and_key() {
    let mock = Mock::always(says(" Fine.\n"));
    let mut request = request();
    (request.max_tokens, request.seed, request.json_schema) = (Some(99), 7, Some(json!({"type": "object"})));
    assert_eq!(mock.client().build().unwrap().chat(&request).unwrap(), "Fine.");

    let seen = &mock.seen()[0];
    assert!(seen.head.starts_with("POST /v1/chat/completions HTTP"));
    assert_eq!(seen.header("authorization"), Some("Bearer sk-secret-key"));
    let expected = json!({
        "model": "tiny", "max_tokens": 99, "seed": 7, "temperature": 0.0,
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": NOTE}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": {"type": "object"}}},
    });
    assert_eq!(seen.body, expected);
}

#[test]
fn base_urls_may_have_a_slash_a_query_or_the_whole_path() {
    let mock = Mock::always(says("Fine."));
    for (base, target) in [
        ("", "/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        ("/openai/deployments/m/?api-version=1", "/openai/deployments/m/chat/completions?api-version=1"),
    ] {
        let client = ChatClient::builder(format!("http://{}{base}", mock.address), "m").api_key(KEY);
        client.build().unwrap().chat(&request()).unwrap();
        assert!(mock.seen().pop().unwrap().head.starts_with(&format!("POST {target} HTTP")), "{base}");
    }
    let azure = mock.seen().pop().unwrap();
    assert_eq!((azure.header("api-key"), azure.header("authorization")), (Some(KEY), None));
}

#[test]
fn a_login_in_the_url_is_sent_but_never_shown() {
    let mock = Mock::always(http(404, "no"));
    let builder = ChatClient::builder(format!("http://Aladdin:open%20sesame@{}/v1?key=secret", mock.address), "m");
    let client = builder.clone().build().unwrap();
    let error = cause(client.chat(&request()).unwrap_err());
    // The example of RFC 7617.
    assert_eq!(mock.seen()[0].header("authorization"), Some("Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ=="));
    let shown = format!("{builder:?} {client:?} {error} {error:?} {:?} {:?}", mock.client(), mock.client().build());
    assert!(["Aladdin", "sesame", "QWxh", "secret"].iter().all(|private| !shown.contains(private)), "{shown}");
}

#[test]
fn the_model_and_key_are_optional() {
    let mock = Mock::always(says("Fine."));
    let client = ChatClient::builder(format!("http://{}", mock.address), "").api_key(" ").build().unwrap();
    assert_eq!(client.name(), "the server's default model");
    assert_eq!(client.chat(&request()).unwrap(), "Fine.");
    assert_eq!(mock.seen()[0].header("authorization"), None);
}

/// Runs the test above in a process whose environment offers a proxy, an endpoint and keys.
#[test]
fn the_environment_is_ignored() {
    let decoy = Mock::always(says("Decoy."));
    let urls = ["ALL_PROXY", "HTTP_PROXY", "http_proxy", "OPENAI_BASE_URL", "NOTESHIFT_LLM_URL"];
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "client::the_model_and_key_are_optional"])
        .envs(urls.map(|name| (name, format!("http://{}", decoy.address))))
        .envs([("OPENAI_API_KEY", KEY), ("NOTESHIFT_LLM_API_KEY", KEY)])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"));
    assert!(decoy.seen().is_empty());
}

#[test]
fn bad_settings_are_refused_by_name_without_being_quoted() {
    let at = |url: &str| ChatClient::builder(url, "m");
    for (builder, setting) in [
        (at(""), "url"),
        (at("localhost:8080/v1"), "url"),
        (at("me:secret@localhost/v1"), "url"),
        (at("http://me:secret@localhost:port"), "url"),
        (at("http://localhost").api_key("secret\r\nHost: x"), "api_key"),
        (at("http://me:secret@localhost").api_key(KEY), "api_key"),
        (at("http://localhost").timeout(Duration::ZERO), "timeout"),
        (at("http://localhost").timeout(Duration::MAX), "timeout"),
    ] {
        let error = noteshift_core::Error::from(builder.build().unwrap_err());
        assert!(matches!(error, noteshift_core::Error::Setting { name, .. } if name == setting), "{error}");
        assert!(!format!("{error} {error:?}").contains("secret"));
    }
}

#[test]
fn answers_come_without_reasoning_in_any_shape() {
    for body in [
        json!({"choices": [{"message": {"content": "Yes.", "refusal": null, "reasoning": "Hmm."}}]}),
        completion("Yes.", "eos_token"),
        completion("<think>Hmm.</think>\n\nYes.", "stop"),
        completion("Hmm.</think>Yes.", "stop"),
        completion(json!([{"type": "thinking", "text": "Hmm."}, {"type": "text", "text": "Yes."}]), "stop"),
    ] {
        assert_eq!(Mock::always(http(200, &body)).chat().as_deref(), Ok("Yes."), "{body}");
    }
}

#[test]
fn refused_fields_are_given_up_and_remembered() {
    let mock = Mock::new(|seen, _| {
        let refuse = |status, message: &str| http(status, json!({"error": {"message": message}}));
        if seen.has("max_tokens") {
            refuse(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        } else if seen.has("temperature") {
            refuse(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        } else if seen.has("response_format") {
            refuse(500, "response_format type must be one of \"text\" or \"json_object\"")
        } else if seen.has("seed") {
            refuse(422, "Extra inputs are not permitted: seed")
        } else {
            says("Fine.")
        }
    });
    let client = mock.client().retries(0).build().unwrap();
    let mut request = request();
    (request.max_tokens, request.json_schema) = (Some(100), Some(Value::Bool(true)));
    for requests_so_far in [5, 6] {
        assert_eq!(client.chat(&request).unwrap(), "Fine.");
        assert_eq!(mock.seen().len(), requests_so_far);
    }
    assert!(mock.seen()[5].body["max_completion_tokens"].as_u64().unwrap() > 1000, "reasoning needs room");
}

#[test]
fn a_refusal_that_only_mentions_a_field_changes_nothing() {
    let mock = Mock::always(http(400, "Invalid input: temperature 39.1 on admission"));
    let client = mock.client().build().unwrap();
    for _ in 0..2 {
        assert_eq!(cause(client.chat(&request()).unwrap_err()), Error::Rejected { status: 400 });
    }
    assert_eq!(mock.seen().iter().map(|seen| seen.has("temperature")).collect::<Vec<_>>(), [true, false, true, false]);
}
