//! A scripted HTTP server on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use noteshift_core::{Brief, ChatModel, ChatRequest};
use noteshift_llm::{ChatClient, ChatClientBuilder, Error, SirensExplainer, SirensExplainerBuilder};
use serde_json::{Value, json};

pub(crate) const KEY: &str = "sk-secret-key";
pub(crate) const NOTE: &str = "Private history of Mrs Quill.";

/// A request as the server saw it.
#[derive(Clone)]
pub(crate) struct Seen {
    pub(crate) head: String,
    pub(crate) body: Value,
}

impl Seen {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers.find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub(crate) fn system(&self) -> &str {
        self.body["messages"][0]["content"].as_str().unwrap()
    }

    pub(crate) fn user(&self) -> &str {
        self.body["messages"][1]["content"].as_str().unwrap()
    }

    pub(crate) fn has(&self, field: &str) -> bool {
        self.body.get(field).is_some()
    }

    pub(crate) fn schema(&self) -> &Value {
        &self.body["response_format"]["json_schema"]["schema"]
    }
}

pub(crate) struct Mock {
    pub(crate) address: SocketAddr,
    seen: Arc<Mutex<Vec<Seen>>>,
    stop: Arc<AtomicBool>,
}

impl Mock {
    /// Answers each request with the bytes that `respond` makes from it and its number, counted from 0.
    pub(crate) fn new(respond: impl Fn(&Seen, usize) -> String + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { address: listener.local_addr().unwrap(), seen: Arc::default(), stop: Arc::default() };
        let (seen, stop) = (mock.seen.clone(), mock.stop.clone());
        thread::spawn(move || {
            let connections = listener.incoming().map(Result::unwrap).take_while(|_| !stop.load(Ordering::SeqCst));
            thread::scope(|scope| {
                for (number, mut stream) in connections.enumerate() {
                    let (request, respond) = (read_request(&stream), &respond);
                    seen.lock().unwrap().push(request.clone());
                    // The client may rightly hang up first.
                    scope.spawn(move || stream.write_all(respond(&request, number).as_bytes()).ok());
                }
            });
        });
        mock
    }

    pub(crate) fn always(response: String) -> Self {
        Self::new(move |_, _| response.clone())
    }

    pub(crate) fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    pub(crate) fn client(&self) -> ChatClientBuilder {
        ChatClient::builder(format!("http://{}/v1", self.address), "tiny").api_key(KEY)
    }

    pub(crate) fn explainer(&self) -> SirensExplainerBuilder {
        SirensExplainer::builder(self.client().build().unwrap())
    }

    pub(crate) fn chat(&self) -> Result<String, Error> {
        self.client().build().unwrap().chat(&request()).map_err(cause)
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::SeqCst);
        TcpStream::connect(self.address).ok();
    }
}

fn read_request(stream: &TcpStream) -> Seen {
    let mut reader = BufReader::new(stream);
    let mut seen = Seen { head: String::new(), body: Value::Null };
    while reader.read_line(&mut seen.head).unwrap() > "\r\n".len() {}
    let length = seen.header("content-length").unwrap().parse().unwrap();
    seen.body = serde_json::from_reader(reader.take(length)).unwrap();
    seen
}

/// A response that asks for no wait before a retry, which keeps the tests quick.
pub(crate) fn http(status: u16, body: impl ToString) -> String {
    http_with(status, "Retry-After: 0\r\n", body)
}

pub(crate) fn http_with(status: u16, headers: &str, body: impl ToString) -> String {
    let body = body.to_string();
    format!("HTTP/1.1 {status} Status\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len())
}

pub(crate) fn completion(content: impl Into<Value>, finish_reason: &str) -> Value {
    json!({"choices": [{"message": {"content": content.into()}, "finish_reason": finish_reason}]})
}

pub(crate) fn says(content: impl ToString) -> String {
    http(200, completion(content.to_string(), "stop"))
}

pub(crate) fn request() -> ChatRequest {
    ChatRequest::new("Be brief.", NOTE)
}

pub(crate) fn brief<A: AsRef<str>, B: AsRef<str>>(a: &[A], b: &[B]) -> Brief {
    Brief::new(a.iter().map(|note| note.as_ref().into()).collect(), b.iter().map(|note| note.as_ref().into()).collect())
}

pub(crate) fn short_brief() -> Brief {
    brief(&["Found unresponsive.", "Died in the night."], &["Mild rash.", "Sore arm."])
}

/// This crate's error from inside a stage's, checked on the way for leaks.
pub(crate) fn cause(error: noteshift_core::Error) -> Error {
    let shown = format!("{error} {error:?}");
    assert!(!shown.contains("secret") && !shown.contains("Quill"), "{shown}");
    assert!(std::error::Error::source(&error).is_none());
    error.downcast_ref::<Error>().unwrap().clone()
}
