//! Training that is killed and started again.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;

use noteshift_core::{OutcomeError, Predictor, Progress, Silent, TaskKind, Training};
use noteshift_torch::{Classifier, Recipe};

use crate::planted::*;
use crate::support::*;

/// Whether the current task is a training, and the steps that are left before the kill.
struct Killer(Mutex<(bool, u64)>);

impl Progress for Killer {
    fn start(&self, task: &str, _: u64) {
        self.0.lock().unwrap().0 = task.starts_with("Training");
    }

    fn advance(&self, steps: u64) {
        if let (true, left) = &mut *self.0.lock().unwrap() {
            *left = left.checked_sub(steps).unwrap_or_else(|| resume_unwind(Box::new("killed")));
        }
    }
}

fn kill(classifier: &Classifier, training: &Training, after_steps: u64) {
    catch_unwind(AssertUnwindSafe(|| classifier.fit(training, 0, &Killer(Mutex::new((false, after_steps))))))
        .unwrap_err();
}

#[test]
fn a_killed_search_ends_with_the_same_model() {
    let training = training(TaskKind::MultiLabel, 40);
    for make in KINDS {
        let folder = tempfile::tempdir().unwrap();
        let plain = make(tiny())
            .with_recipe(from_scratch().with_layers(1).with_batch(4).with_epochs(3))
            .unwrap()
            .with_search(1);
        let resumable = plain.clone().with_checkpoints(folder.path().join("checkpoints"));
        // In the middle of the first trial, and then at the start of the second.
        kill(&resumable, &training, 13);
        kill(&resumable, &training, 30);
        let (heard, unheard) = (Heard::default(), Heard::default());
        let (resumed, whole) =
            (resumable.fit(&training, 0, &heard).unwrap(), plain.fit(&training, 0, &unheard).unwrap());

        assert_eq!(predict(&resumed, training.validation()), predict(&whole, training.validation()));
        assert_eq!((resumed.card(), resumed.prototypes()), (whole.card(), whole.prototypes()));
        let (heard, unheard) = (heard.0.into_inner().unwrap(), unheard.0.into_inner().unwrap());
        assert!(heard.warnings.is_empty() && heard.steps.len() + 30 <= unheard.steps.len());
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

fn head_only() -> Classifier {
    Classifier::finetune(tiny()).with_recipe(Recipe::new().with_layers(0).with_batch(4).with_epochs(2)).unwrap()
}

/// The fixture is from a run on 40 notes, after 10 of its 20 steps.
fn resume(edit: impl FnOnce(&mut Vec<u8>), notes: usize) -> noteshift_core::Result<Reports> {
    let (folder, heard) = (Folder::copy_of("training/checkpoints-1"), Heard::default());
    folder.edit("finetune-1.safetensors", edit);
    let training = training(TaskKind::Binary, notes);
    let resumed = head_only().with_checkpoints(folder.path("")).fit(&training, 0, &heard)?;
    let [resumed, whole] =
        [resumed, head_only().fit(&training, 0, &Silent)?].map(|model| predict(&model, training.train()));
    assert_close(resumed.view().column(0), whole.view().column(0), "resumed");
    Ok(heard.0.into_inner().unwrap())
}

#[test]
fn a_checkpoint_of_version_1_is_taken_up() {
    let reports = resume(|_| (), 40).unwrap();
    assert!(reports.warnings.is_empty(), "{:?}", reports.warnings);
    assert!(reports.steps.windows(11).any(|steps| steps[0] == 10 && steps[1..] == [1; 10]), "{:?}", reports.steps);
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_set_aside_with_a_warning() {
    let warning = |reports: noteshift_core::Result<Reports>| reports.unwrap().warnings.concat();
    assert_mentions(warning(resume(|bytes| bytes.truncate(100), 40)), &["finetune-1.safetensors", "damaged"]);
    assert_mentions(warning(resume(|bytes| *bytes.last_mut().unwrap() ^= 1, 40)), &["damaged"]);
    assert_mentions(warning(resume(|_| (), 42)), &["other notes"]);
}

#[test]
fn a_newer_checkpoint_is_refused() {
    let raise = |bytes: &mut Vec<u8>| {
        let field = br#"version\":1"#;
        let start = bytes.windows(field.len()).position(|window| window == field).unwrap();
        bytes[start + field.len() - 1] = b'2';
    };
    let error = resume(raise, 40).err().unwrap();
    assert!(matches!(error.downcast_ref(), Some(OutcomeError::NewerVersion { found: 2, .. })), "{error}");
}
