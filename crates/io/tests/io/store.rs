use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ndarray::Array2;
use noteshift_core::{Embeddings, Encoder, EncoderInfo, Progress, Result, Silent};
use noteshift_io::{Error, Store};

use crate::{assert_refused, fixture};

/// Gives a text's length and the sum of its bytes, and records what it was asked.
#[derive(Default)]
struct Toy {
    setting: u32,
    fails_after: Option<usize>,
    seen: Mutex<Vec<Vec<String>>>,
}

impl Toy {
    fn seen(&self) -> Vec<String> {
        self.seen.lock().unwrap().concat()
    }
}

impl Encoder for Toy {
    fn info(&self) -> EncoderInfo {
        EncoderInfo::new("toy").with_setting("setting", self.setting)
    }

    fn encode(&self, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings> {
        assert!(!texts.is_empty());
        let mut seen = self.seen.lock().unwrap();
        if self.fails_after == Some(seen.len()) {
            return Err(noteshift_core::Error::stage("stopped"));
        }
        seen.push(texts.iter().map(ToString::to_string).collect());
        progress.start("Toy", 2 * texts.len() as u64);
        texts.iter().for_each(|_| progress.advance(2));
        if texts.contains(&"odd") {
            progress.warn("an odd text");
        }
        progress.finish();
        let value = |(row, column): (usize, usize)| match column {
            0 => texts[row].len() as f32,
            _ => texts[row].bytes().map(f32::from).sum(),
        };
        let truncated = texts.iter().map(|text| text.len() > 6).collect();
        Embeddings::new(Array2::from_shape_fn((texts.len(), 2), value))?.with_truncated(truncated)
    }
}

#[derive(Default)]
struct Log(Mutex<Vec<String>>);

impl Progress for Log {
    fn start(&self, _: &str, total: u64) {
        self.0.lock().unwrap().push(format!("start {total}"));
    }
    fn advance(&self, steps: u64) {
        self.0.lock().unwrap().push(format!("advance {steps}"));
    }
    fn finish(&self) {
        self.0.lock().unwrap().push("finish".into());
    }
    fn warn(&self, message: &str) {
        self.0.lock().unwrap().push(format!("warn {message}"));
    }
}

/// Checks the result against the bare encoder's, and returns the texts that were encoded and the progress.
fn run(dir: &Path, texts: &[impl AsRef<str>]) -> (Vec<String>, Vec<String>) {
    let texts: Vec<_> = texts.iter().map(AsRef::as_ref).collect();
    let (toy, log) = (Toy::default(), Log::default());
    let found = Store::open(dir).unwrap().wrap(&toy).encode(&texts, &log).unwrap();
    assert_eq!(found, Toy::default().encode(&texts, &Silent).unwrap());
    (toy.seen(), log.0.into_inner().unwrap())
}

fn many() -> Vec<String> {
    (0..3000).map(|number| format!("note {number}")).collect()
}

fn only_entry(folder: impl AsRef<Path>) -> PathBuf {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), 1, "{paths:?}");
    paths.remove(0)
}

#[test]
fn only_distinct_missing_texts_are_encoded() {
    let dir = tempfile::tempdir().unwrap();
    assert_eq!(run(dir.path(), &["a", "long text", "a", ""]).0, ["a", "long text", ""]);
    assert_eq!(run(dir.path(), &["b", "long text", "a ", "long text", "a"]).0, ["b", "a "]);
    assert_eq!(run(dir.path(), &["", "b"]), (vec![], vec![]));

    let other = Toy { setting: 1, ..Toy::default() };
    let stored = Store::open(&dir).unwrap().wrap(&other);
    assert!(stored.encode(&[], &Silent).unwrap().is_empty());
    stored.encode(&["a"], &Silent).unwrap();
    assert_eq!((other.seen(), stored.info()), (vec!["a".to_owned()], other.info()));
}

#[test]
fn chunks_make_one_task_and_one_file() {
    let dir = tempfile::tempdir().unwrap();
    let mut texts = many();
    texts.push("odd".into());
    let (_, mut log) = run(dir.path(), &texts);
    assert_eq!(log.iter().filter(|event| *event == "advance 1").count(), 3001);
    log.retain(|event| event != "advance 1");
    assert_eq!(log, ["start 3001", "warn an odd text", "finish"]);
    only_entry(only_entry(&dir));
    assert_eq!(run(dir.path(), &texts.iter().rev().step_by(7).collect::<Vec<_>>()), (vec![], vec![]));
}

#[test]
fn a_stopped_run_carries_on() {
    let (dir, texts) = (tempfile::tempdir().unwrap(), many());
    let toy = Toy { fails_after: Some(2), ..Toy::default() };
    let stored = Store::open(&dir).unwrap().wrap(&toy);
    stored.encode(&texts.iter().map(String::as_str).collect::<Vec<_>>(), &Silent).unwrap_err();
    assert!(!toy.seen().is_empty());
    assert_eq!([toy.seen(), run(dir.path(), &texts).0].concat(), texts);
}

#[test]
fn runs_can_share_a_store() {
    let (dir, texts) = (tempfile::tempdir().unwrap(), many());
    std::thread::scope(|scope| {
        for start in [0, 0, 1, 500, 1024, 2000] {
            let (dir, texts) = (dir.path(), &texts[start..]);
            scope.spawn(move || assert!(!run(dir, texts).1.concat().contains("warn")));
        }
    });
    assert_eq!(run(dir.path(), &texts), (vec![], vec![]));
}

#[test]
fn damage_is_found_and_mended() {
    let texts = ["a", "bcd"];
    let flip_a_vector = |bytes: &mut Vec<u8>| {
        let at = bytes.windows(4).position(|window| window == 297_f32.to_le_bytes()).unwrap();
        bytes[at] ^= 1;
    };
    let flip_a_key = |bytes: &mut Vec<u8>| bytes[40] ^= 1;
    for damage in [flip_a_vector, flip_a_key, |bytes: &mut Vec<u8>| bytes.truncate(200), Vec::clear] {
        let dir = tempfile::tempdir().unwrap();
        run(dir.path(), &texts);
        let path = only_entry(only_entry(&dir));
        let mut bytes = fs::read(&path).unwrap();
        damage(&mut bytes);
        fs::write(&path, bytes).unwrap();
        let (seen, log) = run(dir.path(), &texts);
        assert_eq!(seen, texts);
        assert!(log[0].contains("damaged") && log[0].contains(path.to_str().unwrap()), "{log:?}");
        assert_eq!(run(dir.path(), &texts), (vec![], vec![]));
    }
}

#[test]
fn a_failed_save_warns_once_and_keeps_the_result() {
    let dir = tempfile::tempdir().unwrap();
    run(dir.path(), &["a"]);
    let shelf = only_entry(&dir);
    fs::remove_dir_all(&shelf).unwrap();
    fs::write(&shelf, "in the way").unwrap();
    assert_eq!(run(dir.path(), &many()).1.iter().filter(|event| event.contains("not saved")).count(), 1);
    assert_refused(Store::open(&shelf), &["not a folder"]);
}

#[test]
fn a_newer_version_is_refused_and_kept() {
    let dir = tempfile::tempdir().unwrap();
    run(dir.path(), &["a"]);
    let path = only_entry(only_entry(&dir));
    crate::write_version_2(&path);
    let error = Store::open(&dir).unwrap().wrap(Toy::default()).encode(&["a"], &Silent).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(Error::NewerVersion { found: 2, .. })));
    assert!(error.to_string().contains(path.to_str().unwrap()) && path.exists());
}

#[test]
fn the_version_1_fixture_opens() {
    let dir = tempfile::tempdir().unwrap();
    let shelf = only_entry(fixture("store-v1"));
    let copy = dir.path().join(shelf.file_name().unwrap());
    fs::create_dir(&copy).unwrap();
    fs::copy(only_entry(shelf), copy.join("segment.parquet")).unwrap();
    assert_eq!(run(dir.path(), &["long text", "a"]), (vec![], vec![]));
}

#[cfg(unix)]
#[test]
fn the_store_is_private_and_holds_no_text() {
    use crate::{mode, set_mode};
    let home = tempfile::tempdir().unwrap();
    set_mode(&home, 0o755);
    Store::open(&home).unwrap();
    let dir = home.path().join("cache/store");
    run(&dir, &["secret"]);
    let shelf = only_entry(&dir);
    let segment = only_entry(&shelf);
    assert_eq!([home.path(), &dir, &shelf, &segment].map(mode), [0o755, 0o700, 0o700, 0o600]);
    assert!(!fs::read(segment).unwrap().windows(6).any(|window| window == b"secret"));
}
