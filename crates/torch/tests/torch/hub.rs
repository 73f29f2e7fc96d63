//! Downloads, against a stand-in hub on the loopback address.
//!
//! The hub is chosen by environment variables, so each build runs in a child: this binary, running the same test.

use std::io::{BufRead, BufReader, Read, Write};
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
    MovedTo(u16),
}

#[derive(Default)]
struct State {
    /// The head of each request, in lower case.
    requests: Vec<String>,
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
        Some(Self::listen())
    }

    /// It also answers as a proxy would, for any host.
    fn listen() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State::default()));
        let shared = Arc::clone(&state);
        thread::spawn(move || listener.incoming().for_each(|stream| answer(stream.unwrap(), &shared)));
        Self { endpoint, state, home: TempDir::new().unwrap() }
    }

    /// All that the child wrote to standard error, and the number of requests that it made.
    fn build(&self, model: &str, fault: Option<(&'static str, Fault)>) -> (String, usize) {
        self.build_with(model, fault, &[])
    }

    fn build_with(
        &self,
        model: &str,
        fault: Option<(&'static str, Fault)>,
        variables: &[(&str, &str)],
    ) -> (String, usize) {
        *self.state.lock().unwrap() = State { requests: Vec::new(), fault };
        let output = Command::new(env::current_exe().unwrap())
            .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
            .current_dir(self.home.path())
            .env_clear()
            .envs(env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .env(CHILD_MODEL, model)
            .env("HF_ENDPOINT", &self.endpoint)
            .env("HF_HOME", self.home.path())
            .env("HOME", self.home.path())
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        (String::from_utf8(output.stderr).unwrap(), self.state.lock().unwrap().requests.len())
    }

    /// The heads of the requests since this was last called.
    fn heard(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

fn answer(mut stream: TcpStream, state: &Mutex<State>) {
    let head: Vec<_> =
        BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let path = head[0].split(' ').nth(1).unwrap();
    let path = path.strip_prefix("http://").map_or(path, |rest| &rest[rest.find('/').unwrap()..]);
    let mut state = state.lock().unwrap();
    state.requests.push(head.join("\n").to_lowercase());

    let listing = json!({"sha": COMMIT, "siblings": FILES.map(|file| json!({"rfilename": file}))});
    let (mut status, mut body) = match path.strip_prefix(&format!("/{NAME}/resolve/{COMMIT}/")) {
        Some(file) => (200, fs::read(fixture("sentence").join(file)).unwrap()),
        None if path.starts_with(&format!("/api/models/{NAME}/revision/")) => (200, listing.to_string().into_bytes()),
        None => (401, Vec::new()),
    };
    let (mut divisor, mut location) = (1, String::new());
    match state.fault.filter(|(end, _)| path.ends_with(end)).map(|(_, fault)| fault) {
        Some(Fault::Status(code)) => (status, body) = (code, Vec::new()),
        Some(Fault::HalfBody) => divisor = 2,
        Some(Fault::HangUp) => return,
        Some(Fault::SignInPage) => body = b"<html>Sign in</html>".to_vec(),
        Some(Fault::MovedTo(port)) => {
            (status, body, location) = (302, Vec::new(), format!("Location: http://127.0.0.1:{port}{path}\r\n"));
        }
        None => {}
    }
    let head = format!("HTTP/1.1 {status} -\r\n{location}Content-Length: {}\r\nConnection: close\r\n\r\n", body.len());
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

const TOKEN: (&str, &str) = ("HF_TOKEN", "hf_made_up");

#[test]
fn offline_nothing_is_asked_and_a_cached_model_works() {
    let Some(hub) = Hub::start() else { return };
    let offline = || hub.build_with(NAME, None, &[("HF_HUB_OFFLINE", "Yes")]);
    // With nothing cached, and then with a download that broke off before the pooling was known.
    for _ in 0..2 {
        let (said, requests) = offline();
        assert!(said.contains("HF_HUB_OFFLINE") && requests == 0, "{said}");
        hub.build(NAME, Some(("modules.json", Fault::HangUp)));
    }
    hub.build(NAME, None);
    assert_eq!(offline(), (success(), 0));

    // `hf download` leaves no marks for the files that a model lacks.
    let model = hub.home.path().join("hub/models--clinic--tiny");
    fs::remove_dir_all(model.join(".no_exist")).unwrap();
    for (built, expected) in [(offline(), 0), (hub.build(NAME, Some((COMMIT, Fault::HangUp))), 1)] {
        assert_eq!(built.1, expected);
        assert_mentions(built.0, &["without the hub", "sentence_bert_config.json", &success()]);
    }
    assert!(!model.join(".no_exist").exists());

    // Its newer releases keep the list of files, which leaves no doubt either way.
    let files: serde_json::Map<_, _> = FILES.iter().map(|&file| (file.to_owned(), json!({"size": 1}))).collect();
    fs::create_dir(model.join("trees")).unwrap();
    fs::write(model.join(format!("trees/{COMMIT}.json")), json!({"format_version": 1, "files": files}).to_string())
        .unwrap();
    assert_eq!(offline(), (success(), 0));
    fs::remove_file(model.join("snapshots").join(COMMIT).join("modules.json")).unwrap();
    assert_mentions(offline().0, &["does not hold all of it"]);
}

#[test]
fn the_cache_and_the_token_are_where_python_keeps_them() {
    let Some(hub) = Hub::start() else { return };
    let no_home = ("HF_HOME", "");
    for (variables, cache, token) in [
        ([no_home, ("XDG_CACHE_HOME", "")], ".cache/huggingface/hub", ".cache/huggingface/token"),
        ([no_home, ("XDG_CACHE_HOME", "xdg")], "xdg/huggingface/hub", "xdg/huggingface/token"),
        ([("HF_HUB_CACHE", "~/models"), ("HF_TOKEN_PATH", "~/secret")], "models", "secret"),
    ] {
        let token = hub.home.path().join(token);
        fs::create_dir_all(token.parent().unwrap()).unwrap();
        fs::write(&token, "hf_saved\n").unwrap();
        assert_eq!(hub.build_with(NAME, None, &variables).0, success());
        assert!(hub.home.path().join(cache).join("models--clinic--tiny").is_dir(), "{cache}");
        assert!(hub.heard()[0].contains("bearer hf_saved"));
        fs::remove_file(token).unwrap();
    }
    hub.build_with(NAME, None, &[TOKEN, ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")]);
    assert!(!hub.heard()[0].contains("authorization"));
}

#[test]
fn a_proxy_hears_only_what_is_meant_for_it() {
    let Some(hub) = Hub::start() else { return };
    let proxy = Hub::listen();
    let address = proxy.endpoint.replace("//", "//me%40clinic:p%3Ass@");
    for (cache, variable, excluded, is_used) in [
        ("a", "HTTP_PROXY", "other.example, 127.0.0.1", false),
        ("b", "HTTPS_PROXY", "", false),
        ("c", "http_proxy", "other.example", true),
        ("d", "ALL_PROXY", "", true),
    ] {
        let variables = [TOKEN, ("HF_HUB_CACHE", cache), (variable, &address), ("NO_PROXY", excluded)];
        let ((said, direct), proxied) = (hub.build_with(NAME, None, &variables), proxy.heard());
        assert_eq!((said, direct == 0, !proxied.is_empty()), (success(), is_used, is_used), "{variable}");
        // `me@clinic:p:ss` in Base64.
        let login = "proxy-authorization: basic bWVAY2xpbmljOnA6c3M=".to_lowercase();
        assert!(proxied.iter().all(|head| head.contains(&login)), "{proxied:?}");
    }
}

#[test]
fn no_proxy_is_passed_over() {
    let Some(hub) = Hub::start() else { return };
    let (said, requests) = hub.build_with(NAME, None, &[("HTTP_PROXY", "gopher://me:secret@127.0.0.1")]);
    assert!(said.contains("HTTP_PROXY is not a URL") && !said.contains("secret") && requests == 0, "{said}");

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("https://{}", listener.local_addr().unwrap());
    let first_byte =
        thread::spawn(move || BufReader::new(listener.accept().unwrap().0).bytes().next().unwrap().unwrap());
    assert_eq!(hub.build_with(NAME, None, &[("HTTP_PROXY", &address)]).1, 0);
    assert_eq!(first_byte.join().unwrap(), 0x16, "the start of a TLS handshake");
}

#[test]
fn the_token_does_not_follow_a_redirect_to_another_server() {
    let Some(hub) = Hub::start() else { return };
    let storage = Hub::listen();
    let moved = Fault::MovedTo(storage.endpoint.rsplit(':').next().unwrap().parse().unwrap());
    assert_eq!(hub.build_with(NAME, Some(("model.safetensors", moved)), &[TOKEN]).0, success());
    assert!(hub.heard().iter().all(|head| head.contains(TOKEN.1)));
    assert!(matches!(&storage.heard()[..], [head] if !head.contains(TOKEN.1)));
}
