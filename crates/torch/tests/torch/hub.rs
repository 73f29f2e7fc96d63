//! Downloads, against a stand-in hub on the loopback address.
//!
//! The hub is chosen by environment variables, so each build runs in a child: this binary, running the same test.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::{env, fs, thread};

use noteshift_core::Encoder;
use serde_json::json;
use tempfile::TempDir;

use crate::support::*;

const CHILD_MODEL: &str = "NOTESHIFT_TEST_CHILD_MODEL";
const NAME: &str = "clinic/tiny";
const COMMIT: &str = "0123abcd";
/// No `config_sentence_transformers.json` and no `sentence_bert_config.json`, which are optional.
const FILES: [&str; 6] = [
    "modules.json",
    "1_Pooling/config.json",
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "model.safetensors",
];

#[derive(Clone, Copy)]
enum Fault {
    Status(u16),
    HalfBody,
    HangUp,
    SignInPage,
}

#[derive(Default)]
struct State {
    requests: usize,
    /// What happens to requests whose path ends so.
    fault: Option<(&'static str, Fault)>,
}

struct Hub {
    endpoint: String,
    state: Arc<Mutex<State>>,
    home: TempDir,
}

impl Hub {
    /// In a child, does the child's work and returns nothing.
    fn start() -> Option<Self> {
        if let Ok(model) = env::var(CHILD_MODEL) {
            match in_f32(model).build() {
                Ok(bert) => {
                    let heard = Heard::default();
                    bert.encode(&["fever"], &heard).unwrap();
                    let warnings = heard.0.into_inner().unwrap().warnings.concat();
                    eprint!("{warnings}{} vectors match", assert_matches(&bert, "sentence, cls").len());
                }
                Err(error) => eprint!("{error}"),
            }
            return None;
        }
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State::default()));
        let shared = Arc::clone(&state);
        thread::spawn(move || listener.incoming().for_each(|stream| answer(stream.unwrap(), &shared)));
        Some(Self { endpoint, state, home: TempDir::new().unwrap() })
    }

    /// All that the child wrote to standard error, and the number of requests that it made.
    fn build(&self, model: &str, fault: Option<(&'static str, Fault)>) -> (String, usize) {
        *self.state.lock().unwrap() = State { requests: 0, fault };
        let output = Command::new(env::current_exe().unwrap())
            .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
            .current_dir(self.home.path())
            .env_clear()
            .envs(env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .env(CHILD_MODEL, model)
            .env("HF_ENDPOINT", &self.endpoint)
            .env("HF_HOME", self.home.path())
            .output()
            .unwrap();
        (String::from_utf8(output.stderr).unwrap(), self.state.lock().unwrap().requests)
    }
}

fn answer(mut stream: TcpStream, state: &Mutex<State>) {
    let head: Vec<_> =
        BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let path = head[0].split(' ').nth(1).unwrap();
    let mut state = state.lock().unwrap();
    state.requests += 1;

    let listing = json!({"sha": COMMIT, "siblings": FILES.map(|file| json!({"rfilename": file}))});
    let (mut status, mut body) = match path.strip_prefix(&format!("/{NAME}/resolve/{COMMIT}/")) {
        Some(file) => (200, fs::read(fixture("sentence").join(file)).unwrap()),
        None if path.starts_with(&format!("/api/models/{NAME}/revision/")) => (200, listing.to_string().into_bytes()),
        None => (401, Vec::new()),
    };
    let mut divisor = 1;
    match state.fault.filter(|(end, _)| path.ends_with(end)).map(|(_, fault)| fault) {
        Some(Fault::Status(code)) => (status, body) = (code, Vec::new()),
        Some(Fault::HalfBody) => divisor = 2,
        Some(Fault::HangUp) => return,
        Some(Fault::SignInPage) => body = b"<html>Sign in</html>".to_vec(),
        None => {}
    }
    let head = format!("HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    stream.write_all(&[head.as_bytes(), &body[..body.len() / divisor]].concat()).unwrap();
}

fn success() -> String {
    format!("{} vectors match", texts().len())
}

#[test]
fn a_model_downloads_in_silence_and_then_needs_no_request() {
    let Some(hub) = Hub::start() else { return };
    assert_eq!(hub.build(NAME, None), (success(), 1 + FILES.len()));
    assert!(hub.home.path().join("hub/models--clinic--tiny/snapshots").join(COMMIT).join("config.json").is_file());
    assert_eq!(hub.build(NAME, None), (success(), 0));
}

#[test]
fn a_damaged_file_in_the_cache_is_downloaded_again_with_a_warning() {
    let Some(hub) = Hub::start() else { return };
    hub.build(NAME, None);
    for file in ["model.safetensors", "config.json", "tokenizer.json"] {
        let path = hub.home.path().join("hub/models--clinic--tiny/snapshots").join(COMMIT).join(file);
        fs::write(&path, &fs::read(&path).unwrap()[..100]).unwrap();
        assert!(hub.build(NAME, Some((file, Fault::HangUp))).0.starts_with("cannot use"));
        let (said, requests) = hub.build(NAME, None);
        assert!(said.contains(&format!("{file} was damaged")) && said.ends_with(&success()), "{said}");
        assert_eq!(requests, 1);
    }
}

#[test]
fn a_failed_download_says_what_to_do_and_leaves_nothing_false_behind() {
    let Some(hub) = Hub::start() else { return };
    let faults = [
        ("main", Fault::HangUp),
        ("main", Fault::SignInPage),
        // Taking any of these for an absent file would change the pooling or the casing.
        ("modules.json", Fault::Status(503)),
        ("modules.json", Fault::Status(404)),
        (COMMIT, Fault::Status(502)),
        ("tokenizer_config.json", Fault::HangUp),
        ("model.safetensors", Fault::HalfBody),
    ];
    for fault in faults {
        assert_mentions(hub.build(NAME, Some(fault)).0, &[NAME, &hub.endpoint, "failed", "HF_ENDPOINT", "hf download"]);
    }
    assert_eq!(hub.build(NAME, None).0, success());
}

#[test]
fn an_unknown_name_and_a_mistyped_folder_are_told_apart() {
    let Some(hub) = Hub::start() else { return };
    assert_mentions(hub.build("models/tniy", None).0, &["`models/tniy` is neither a folder nor a model", "spelling"]);
    fs::create_dir(hub.home.path().join("models")).unwrap();
    for fault in [None, Some(("main", Fault::HangUp))] {
        assert_mentions(hub.build("models/tniy", fault).0, &["no model folder at models/tniy"]);
    }
}
