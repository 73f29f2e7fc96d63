//! Estimates of a model's metrics, held to the labels that they were not shown.

mod baseline;
mod columns;
mod damage;
mod labels;
mod real_data;

use std::sync::{Arc, LazyLock};

use noteshift::eval::outcome::{Bootstrap, Evaluation, ProbeModel, Scored};
use noteshift::impact::{Basis, Impact, ImpactReport, Metric, Quality, ScoredNotes};
use noteshift::synth::{Condition, Ward};
use noteshift::{Corpus, Labelled, Lexical, Note, OutcomeModel, Predictor, Silent, Training};
use rand::RngExt;

/// Nine in ten patients with sepsis have the outcome, and one in thirty of the others.
fn ward(count: usize, seed: u64) -> Labelled {
    let (notes, mut rng) = (Ward::new().with_share(Condition::Sepsis, 0.25).unwrap().notes(count, seed), rng(seed));
    let has = |note: &Note| rng.random_bool(if note.attribute("condition") == Some("sepsis") { 0.9 } else { 0.03 });
    let outcomes: Vec<bool> = notes.notes().iter().map(has).collect();
    Labelled::binary("outcome", notes, outcomes).unwrap()
}

fn rng(seed: u64) -> noteshift_math::Rng {
    noteshift_math::rng(seed, "tests of harm")
}

fn train(notes: &Labelled) -> Arc<dyn Predictor> {
    let training = Training::split(notes, Training::VALIDATION_SHARE, 0).unwrap();
    ProbeModel::new(Lexical::new()).train(&training, 0, &Silent).unwrap().into()
}

static MODEL: LazyLock<Arc<dyn Predictor>> = LazyLock::new(|| train(&ward(400, 0)));
static REFERENCE: LazyLock<ScoredNotes> = LazyLock::new(|| scored(&**MODEL, &ward(800, 1)));

fn scored(model: &dyn Predictor, notes: &Labelled) -> ScoredNotes {
    let predictions = model.predict(&notes.corpus().texts(), &Silent).unwrap();
    let scores = predictions.view().columns().into_iter().map(|of| of.iter().map(|&x| x.into()).collect()).collect();
    ScoredNotes::labelled(notes, scores).unwrap()
}

fn unlabelled(notes: &ScoredNotes) -> ScoredNotes {
    ScoredNotes::new(notes.task().clone(), notes.corpus().clone(), notes.scores().to_vec()).unwrap()
}

/// Changes every second note.
fn halved(notes: &Labelled, change: impl Fn(&str) -> String) -> Labelled {
    let note = |(row, note): (usize, &Note)| {
        Note::new(note.id(), if row % 2 == 0 { change(note.text()) } else { note.text().to_owned() })
    };
    let corpus: Corpus = notes.corpus().notes().iter().enumerate().map(note).collect();
    Labelled::new(notes.task().clone(), corpus, notes.labels().to_vec()).unwrap()
}

fn quick() -> Impact {
    Impact::new().without_findings().with_bootstrap(Bootstrap::new(100, 0).unwrap())
}

/// The metrics of a binary task's labels, as `eval`, which is held to scikit-learn, gives them.
fn truth(model: &dyn Predictor, notes: &Labelled) -> [(Metric, f64); 7] {
    let predictions = model.predict(&notes.corpus().texts(), &Silent).unwrap();
    let evaluation = Evaluation::new(Scored::new(&predictions, notes).unwrap(), Bootstrap::new(40, 0).unwrap());
    let (all, class) = (evaluation.metrics(), &evaluation.metrics().classes[0]);
    [
        (Metric::Auroc, class.auroc.unwrap().value),
        (Metric::Auprc, class.auprc.unwrap().value),
        (Metric::Precision, class.precision.unwrap().value),
        (Metric::Recall, class.recall.unwrap().value),
        (Metric::F1, class.f1.unwrap().value),
        (Metric::Brier, all.brier.unwrap().value),
        (Metric::CalibrationError, all.calibration_error.unwrap()),
    ]
}

fn value(quality: &Quality, metric: Metric) -> f64 {
    quality.get(metric).unwrap().value
}

#[track_caller]
fn assert_near(report: &ImpactReport, truth: &[(Metric, f64)], tolerance: f64) {
    for &(metric, truth) in truth {
        let error = (value(&report.outlook.current, metric) - truth).abs();
        // A few surprising labels among the top scores move average precision far.
        let tolerance = if metric == Metric::Auprc { 2.0 * tolerance } else { tolerance };
        assert!(error <= tolerance, "{metric} is {truth}\n{}", report.page().terminal());
    }
}

#[test]
fn with_all_labels_the_figures_are_the_measured_ones() {
    let current = halved(&ward(300, 2), |text| text[..60].to_owned());
    let report = quick().assess(&REFERENCE, &scored(&**MODEL, &current)).unwrap();
    assert_eq!(report.basis, Basis::Measured);
    assert_near(&report, &truth(&**MODEL, &current), 1e-6);
    assert!(report.headline.starts_with("The model is hurt: recall"), "{}", report.headline);
    assert!(report.causes[0].label.contains("cut off at 60") && !report.needs_labels);
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let current =
        unlabelled(&scored(&**MODEL, &halved(&ward(200, 2), |text| format!("{text} Signed at the east desk."))));
    let reference = &*REFERENCE;
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| quick().assess(reference, &current).unwrap().json())
    };
    assert_eq!(on(1), on(3));
}
