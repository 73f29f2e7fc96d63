//! Fixtures, and the vectors that Hugging Face's libraries gave for them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use ndarray::{ArrayView1, aview1};
use noteshift_core::{Embeddings, Encoder, Progress, Silent};
use noteshift_torch::{Bert, BertBuilder, Precision};
use safetensors::SafeTensors;
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

#[derive(Deserialize)]
pub(crate) struct Reference {
    texts: Vec<String>,
    pub(crate) cases: HashMap<String, Case>,
}

#[derive(Deserialize)]
pub(crate) struct Case {
    pub(crate) tokens: Vec<usize>,
    pub(crate) vectors: Vec<Vec<f32>>,
}

pub(crate) static REFERENCE: LazyLock<Reference> = LazyLock::new(|| Reference::read("reference.json"));
pub(crate) static FAMILIES: LazyLock<Reference> = LazyLock::new(|| Reference::read("families.json"));

impl Reference {
    fn read(file: &str) -> Self {
        serde_json::from_slice(&fs::read(fixture(file)).unwrap()).unwrap()
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
        self.texts.iter().map(String::as_str).collect()
    }
}

pub(crate) fn texts() -> Vec<&'static str> {
    REFERENCE.texts()
}

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub(crate) fn in_f32(model: impl AsRef<Path>) -> BertBuilder {
    Bert::builder(model).precision(Precision::F32)
}

pub(crate) fn setting(bert: &Bert, name: &str) -> String {
    bert.info().settings().find(|(key, _)| *key == name).unwrap().1.to_owned()
}

pub(crate) fn cosine(a: ArrayView1<'_, f32>, b: ArrayView1<'_, f32>) -> f32 {
    (&a * &b).sum() / ((&a * &a).sum() * (&b * &b).sum()).sqrt()
}

/// Cosine alone would miss a wrong scale, and is blunt when all vectors share a large bias.
#[track_caller]
pub(crate) fn assert_close(found: ArrayView1<'_, f32>, expected: ArrayView1<'_, f32>, what: &str) {
    let gap = (&found - &expected).fold(0.0f32, |gap, x| gap.max(x.abs()));
    let cosine = cosine(found, expected);
    assert!(cosine >= 0.9999 && gap < 2e-5, "{what}: cosine {cosine}, largest gap {gap}");
}

#[track_caller]
pub(crate) fn assert_matches(bert: &Bert, case: &str) -> Embeddings {
    let reference = if REFERENCE.cases.contains_key(case) { &REFERENCE } else { &FAMILIES };
    let found = bert.encode(&reference.texts(), &Silent).unwrap();
    for (index, expected) in reference.cases[case].vectors.iter().enumerate() {
        assert_close(found.view().row(index), aview1(expected), &format!("{case}, text {index}"));
    }
    found
}

#[track_caller]
pub(crate) fn assert_mentions(error: impl ToString, words: &[&str]) {
    let message = error.to_string();
    for word in words {
        assert!(message.contains(word), "no `{word}` in: {message}");
    }
}

/// A copy of a fixture that a test may alter.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn copy_of(name: &str) -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).unwrap();
            for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
                if entry.path().is_dir() {
                    copy(&entry.path(), &to.join(entry.file_name()));
                } else {
                    fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
                }
            }
        }
        let folder = TempDir::new().unwrap();
        copy(&fixture(name), folder.path());
        Self(folder)
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(file), contents).unwrap();
        self
    }

    pub(crate) fn remove(&self, file: &str) -> &Self {
        fs::remove_file(self.path(file)).unwrap();
        self
    }

    pub(crate) fn edit(&self, file: &str, edit: impl FnOnce(&mut Vec<u8>)) -> &Self {
        let mut bytes = fs::read(self.path(file)).unwrap();
        edit(&mut bytes);
        self.write(file, bytes)
    }

    pub(crate) fn edit_json(&self, file: &str, edit: impl FnOnce(&mut Value)) -> &Self {
        self.edit(file, |bytes| {
            let mut json = serde_json::from_slice(bytes).unwrap();
            edit(&mut json);
            *bytes = json.to_string().into_bytes();
        })
    }

    pub(crate) fn set(&self, file: &str, key: &str, value: impl Into<Value>) -> &Self {
        self.edit_json(file, |json| json[key] = value.into())
    }

    /// Renames each tensor, or drops it.
    pub(crate) fn rename_tensors(&self, rename: impl Fn(&str) -> Option<String>) -> &Self {
        self.edit("model.safetensors", |bytes| {
            let tensors = SafeTensors::deserialize(bytes).unwrap().tensors();
            let renamed = tensors.into_iter().filter_map(|(name, tensor)| Some((rename(&name)?, tensor)));
            *bytes = safetensors::serialize(renamed, None).unwrap();
        })
    }

    pub(crate) fn builder(&self) -> BertBuilder {
        in_f32(self.0.path())
    }

    pub(crate) fn build(&self) -> Bert {
        self.builder().build().unwrap()
    }

    pub(crate) fn refusal(&self) -> noteshift_torch::Error {
        self.builder().build().unwrap_err()
    }
}

/// Keeps what a stage reports.
#[derive(Default)]
pub(crate) struct Heard(pub(crate) Mutex<Reports>);

#[derive(Default)]
pub(crate) struct Reports {
    pub(crate) tasks: Vec<String>,
    pub(crate) totals: Vec<u64>,
    pub(crate) steps: Vec<u64>,
    pub(crate) finished: usize,
    pub(crate) warnings: Vec<String>,
}

impl Progress for Heard {
    fn start(&self, task: &str, total: u64) {
        self.0.lock().unwrap().tasks.push(task.to_owned());
        self.0.lock().unwrap().totals.push(total);
    }

    fn advance(&self, steps: u64) {
        self.0.lock().unwrap().steps.push(steps);
    }

    fn finish(&self) {
        self.0.lock().unwrap().finished += 1;
    }

    fn warn(&self, message: &str) {
        self.0.lock().unwrap().warnings.push(message.to_owned());
    }
}
