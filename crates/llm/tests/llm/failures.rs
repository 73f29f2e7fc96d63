//! Each way to fail has its own error, which quotes nothing, and is retried only if that can help.

use std::net::TcpListener;
use std::time::Duration;

use noteshift_core::ChatModel;
use noteshift_llm::{ChatClient, Error};
use serde_json::{Value, json};

use crate::mock::{KEY, Mock, NOTE, cause, completion, http, http_with, request, says};

#[test]
fn statuses_give_distinct_errors_and_bounded_retries() {
    let echo = format!("{NOTE} {KEY}");
    let coded = |code: &str| json!({"error": {"code": code, "message": echo}}).to_string();
    for (body, expected, requests) in [
        (format!("<html>Bad Gateway {echo}</html>"), Error::Server { status: 502, tries: 4 }, 4),
        (echo.clone(), Error::Server { status: 501, tries: 1 }, 1),
        (echo.clone(), Error::RateLimited { status: 429, tries: 4 }, 4),
        (coded("insufficient_quota"), Error::QuotaSpent { status: 429 }, 1),
        (coded("invalid_api_key"), Error::Unauthorized { status: 401 }, 1),
        (coded("content_filter"), Error::Declined { status: 400 }, 1),
        (coded("invalid_request"), Error::Rejected { status: 400 }, 1),
        (coded("upstream"), Error::Rejected { status: 200 }, 1),
        (String::new(), Error::EmptyBody { status: 200 }, 1),
        (format!("<html>{echo}</html>"), Error::Malformed { status: 200 }, 1),
        (json!({"choices": []}).to_string(), Error::Malformed { status: 200 }, 1),
        (json!([echo]).to_string(), Error::Malformed { status: 200 }, 1),
        ("x".repeat(5 << 20), Error::TooLarge { status: 200, limit: 4 << 20 }, 1),
    ] {
        let status = expected.status().unwrap();
        let mock = Mock::always(http(status, body));
        assert_eq!(mock.chat(), Err(expected.clone()));
        assert_eq!(mock.seen().len(), requests, "{expected}");
        assert!(expected.to_string().contains(&format!("HTTP {status}")));
    }
}

#[test]
fn a_plain_404_names_the_endpoint() {
    let mock = Mock::always(http(404, format!("404 page not found: {NOTE}")));
    let endpoint = format!("http://{}/v1/chat/completions", mock.address);
    assert_eq!(mock.chat(), Err(Error::NotFound { endpoint, status: 404 }));
    assert_eq!(mock.seen().len(), 1);
}

#[test]
fn unfinished_and_empty_answers_are_errors() {
    for (body, expected) in [
        (completion(NOTE, "length"), Error::CutOff),
        (completion(NOTE, "abort"), Error::CutOff),
        (completion(Value::Null, "length"), Error::CutOff),
        (completion("<think>So far", "stop"), Error::CutOff),
        (completion(Value::Null, "stop"), Error::NoAnswer),
        (completion(" \n", "stop"), Error::NoAnswer),
        (completion("<think>Hmm.</think>", "stop"), Error::NoAnswer),
        (completion(NOTE, "content_filter"), Error::Declined { status: 200 }),
        (json!({"choices": [{"message": {"content": null, "refusal": NOTE}}]}), Error::Declined { status: 200 }),
    ] {
        let mock = Mock::always(http(200, &body));
        assert_eq!(mock.chat(), Err(expected), "{body}");
        assert_eq!(mock.seen().len(), 1);
    }
}

#[test]
fn overflow_is_known_in_each_servers_shape() {
    let vllm = "'max_tokens' or 'max_completion_tokens' is too large. This model's maximum context length is 2048";
    for (status, body) in [
        (400, json!({"error": {"code": "context_length_exceeded", "message": NOTE}})),
        (400, json!({"object": "error", "code": 400, "message": vllm})),
        (400, json!({"error": {"code": 400, "type": "exceed_context_size_error"}})),
        (500, json!({"error": {"code": 500, "message": "the request exceeds the available context size"}})),
        (400, json!({"error": "the input length exceeds the context length"})),
        (413, json!("Too large")),
    ] {
        let mock = Mock::always(http(status, &body));
        assert_eq!(mock.chat(), Err(Error::PromptTooLong { status }), "{body}");
        assert_eq!(mock.seen().len(), 1);
    }
}

#[test]
fn a_silent_cut_shows_in_the_token_count() {
    let mut request = request();
    request.user = "word ".repeat(3000).into();
    for (prompt_tokens, is_cut) in [(1026, true), (2050, true), (3010, false), (0, false), (10, false)] {
        let mut body = completion("Fine.", "stop");
        body["usage"] = json!({"prompt_tokens": prompt_tokens});
        let mock = Mock::always(http(200, body));
        let error = mock.client().build().unwrap().chat(&request).map_err(cause).err();
        assert_eq!(error, is_cut.then_some(Error::PromptCut { read: prompt_tokens, sent: 3003 }));
    }
}

#[test]
fn passing_faults_are_outlasted() {
    let half_a_body = "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".to_owned();
    let dated = http_with(429, "Retry-After: Fri, 31 Dec 2100 23:59:59 GMT\r\n", "");
    for fault in [String::new(), half_a_body, dated, http(503, "Loading model")] {
        let mock = Mock::new(move |_, number| if number == 0 { fault.clone() } else { says("Fine.") });
        assert_eq!(mock.chat().as_deref(), Ok("Fine."));
    }
}

#[test]
fn a_request_to_wait_for_a_year_is_capped() {
    let mock = Mock::always(http_with(429, "Retry-After: 31536000\r\n", ""));
    let client = mock.client().retries(1).timeout(Duration::from_secs(2)).build().unwrap();
    assert_eq!(cause(client.chat(&request()).unwrap_err()), Error::RateLimited { status: 429, tries: 2 });
}

#[test]
fn a_silent_server_times_out_once() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = ChatClient::builder(format!("http://{}", listener.local_addr().unwrap()), "m");
    let client = client.timeout(Duration::from_millis(300)).build().unwrap();
    assert!(matches!(cause(client.chat(&request()).unwrap_err()), Error::Timeout { .. }));
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.incoming().take_while(Result::is_ok).count(), 1);
}

#[test]
fn a_closed_port_is_a_connection_error() {
    // The near end of an open connection: a port that is ours, and that nothing listens on.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let held = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let url = format!("http://me:secret@{}/v1?key=secret", held.local_addr().unwrap());
    let error = cause(ChatClient::builder(url, "m").retries(0).build().unwrap().chat(&request()).unwrap_err());
    assert!(matches!(&error, Error::Connection { cause, .. } if cause.contains("refused")), "{error}");
}

#[test]
fn a_reply_that_is_not_http_is_not_quoted() {
    let mock = Mock::always(format!("{NOTE}\r\n\r\n"));
    assert!(matches!(mock.chat(), Err(Error::Connection { .. })));
    assert_eq!(mock.seen().len(), 1);
}

#[test]
fn redirects_are_not_followed() {
    let elsewhere = Mock::always(says("Fine."));
    for status in [302, 307] {
        let mock = Mock::always(http_with(status, &format!("Location: http://{}/v1\r\n", elsewhere.address), ""));
        assert!(matches!(mock.chat(), Err(Error::Redirect { status: found, .. }) if found == status));
    }
    assert!(elsewhere.seen().is_empty());
}
