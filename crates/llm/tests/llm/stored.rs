//! Replies kept between runs.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use noteshift_core::{ChatModel, ChatRequest, Progress};
use noteshift_llm::{Error, StoredReplies};

use crate::mock::{Mock, cause, completion, http, request, says};

fn ask(mock: &Mock, folder: &Path, request: &ChatRequest) -> Result<String, Error> {
    StoredReplies::open(folder, mock.client().retries(0).build().unwrap()).unwrap().chat(request).map_err(cause)
}

#[test]
fn only_the_same_request_gets_the_stored_reply() {
    let (mock, folder) = (Mock::new(|_, number| says(number)), tempfile::tempdir().unwrap());
    let mut reseeded = request();
    reseeded.seed = 1;
    let requests = [request(), reseeded, ChatRequest::new("Be brief.", "Another note."), request()];
    assert_eq!(requests.map(|request| ask(&mock, folder.path(), &request).unwrap()), ["0", "1", "2", "0"]);
}

#[test]
fn the_models_faults_are_kept_and_the_servers_are_not() {
    let mock = Mock::new(|_, number| if number == 0 { http(503, "") } else { http(200, completion("And", "length")) });
    let folder = tempfile::tempdir().unwrap();
    let errors = [(); 3].map(|()| ask(&mock, folder.path(), &request()).unwrap_err());
    assert_eq!(errors, [Error::Server { status: 503, tries: 1 }, Error::CutOff, Error::CutOff]);
    assert_eq!(mock.seen().len(), 2);
}

#[test]
fn the_format() {
    let (mock, parent) = (Mock::new(|_, number| says(number)), tempfile::tempdir().unwrap());
    let folder = parent.path().join("replies");
    ask(&mock, &folder, &request()).unwrap();
    let file = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    assert!(!fs::read_to_string(&file).unwrap().contains("Quill"), "the prompt is not kept");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&fs::metadata(&folder).unwrap().permissions()) & 0o777, 0o700);

    let warnings = Arc::new(Warnings::default());
    let stored = StoredReplies::open(&folder, mock.client().build().unwrap()).unwrap().with_progress(warnings.clone());
    let after_writing = |content: &str| {
        fs::write(&file, content).unwrap();
        stored.chat(&request())
    };
    assert_eq!(
        after_writing(include_str!("../fixtures/reply-v1.json")).unwrap(),
        "The notes of set A describe deaths."
    );
    assert_eq!(after_writing("{\"rec").unwrap(), "1");
    assert!(matches!(&warnings.0.lock().unwrap()[..], [warning] if warning.contains("is damaged")));
    let newer = after_writing(r#"{"version": 2}"#).unwrap_err();
    assert!(matches!(newer.downcast_ref(), Some(noteshift_io::Error::NewerVersion { found: 2, .. })));
}

#[derive(Default)]
struct Warnings(Mutex<Vec<String>>);

impl Progress for Warnings {
    fn warn(&self, message: &str) {
        self.0.lock().unwrap().push(message.to_owned());
    }
}
