//! Tells whether a shift hurts a user's own model, from its scores.

use std::path::PathBuf;

use noteshift::eval::outcome::Bootstrap;
use noteshift::impact::{Impact, LabelSheet, ScoreColumns, TextEstimator};
use noteshift::io::{check_output, write_atomic};

use crate::Host;
use crate::flags::{EncoderFlags, ReadyMadeFlags, SearchFlags};
use crate::outcome::labels::LabelFlags;
use crate::output::{Outcome, tell};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Flags {
    /// Notes with the model's scores and their labels, which the model was not trained on
    #[arg(required_unless_present = "demo")]
    reference: Option<PathBuf>,
    /// Later notes with the model's scores. Any labels that they have are used
    #[arg(required_unless_present = "demo")]
    current: Option<PathBuf>,
    /// Run on synthetic notes in place of REFERENCE and CURRENT
    #[arg(long, conflicts_with_all = ["reference", "current", "prediction", "label"])]
    demo: bool,
    /// The column with the model's score. With several classes it repeats, as CLASS=COL or a name such as p_CLASS
    #[arg(long, value_name = "COL", required_unless_present = "demo")]
    prediction: Vec<String>,
    /// The column with the truth. It may repeat, with a 0/1 column for each --prediction
    #[arg(long, value_name = "COL", required_unless_present = "demo")]
    label: Vec<String>,
    /// The score from which a note is called positive, once or for each --prediction [default: 0.5, for probabilities]
    #[arg(long, value_name = "T")]
    threshold: Vec<f64>,
    /// Pick the N current notes that are most worth labelling
    #[arg(long, value_name = "N", requires = "labels_out", value_parser = clap::value_parser!(u32).range(1..))]
    to_label: Option<u32>,
    /// Write those notes, with their text, to this CSV file
    #[arg(long, value_name = "FILE", requires = "to_label")]
    labels_out: Option<PathBuf>,
    /// That file, with its column `label` filled in
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Weigh only damage to the notes, and look for no other findings; the estimate is the same
    #[arg(long)]
    no_findings: bool,
    /// How many draws give the intervals
    #[arg(long, value_name = "N", default_value_t = Bootstrap::default().resamples())]
    resamples: usize,
    #[command(flatten)]
    search: SearchFlags,
    /// Print JSON in place of the summary
    #[arg(long)]
    json: bool,
    /// Write a report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    input: LabelFlags,
    #[command(flatten)]
    encoder: EncoderFlags,
    #[command(flatten)]
    ready_made: ReadyMadeFlags,
}

pub(crate) fn run(flags: &Flags, host: &Host) -> Outcome {
    let inputs =
        || [&flags.reference, &flags.current, &flags.labels].into_iter().flatten().chain(flags.ready_made.paths());
    flags.html.iter().try_for_each(|path| check_output(path, inputs().chain(&flags.labels_out)))?;
    flags.labels_out.iter().try_for_each(|path| check_output(path, inputs()))?;
    flags.labels_out.as_deref().map(LabelSheet::check_free).transpose()?;

    let files = flags.reference.as_deref().zip(flags.current.as_deref());
    let ((reference, mut current), notes) = match files {
        Some((first, second)) => {
            let columns = match host.scorer.clone().filter(|_| flags.prediction.is_empty()) {
                Some(scorer) => ScoreColumns::of_scorer(scorer, &flags.label),
                None => ScoreColumns::new(&flags.prediction, &flags.label),
            };
            let columns = columns?.with_reading(|name| flags.input.column(name));
            let [a, b] = columns.read_files(flags.input.reader([])?, [first, second].map(|file| host.input(file)))?;
            (columns.read_with_progress(&a, &b, &host.progress)?, [a, b])
        }
        None => (noteshift::impact::demo(flags.search.seed)?, Default::default()),
    };
    let [a, b] = &notes;
    let ready_made = flags.ready_made.read([(a, flags.reference.as_deref()), (b, flags.current.as_deref())])?;
    if let Some(sheet) = &flags.labels {
        current = current.with_sheet(sheet)?;
    }

    let impact = Impact::new()
        .with_estimator(host.scorer.iter().cloned().fold(TextEstimator::new(), TextEstimator::with_scorer))
        .with_thresholds(flags.threshold.iter().copied())
        .with_bootstrap(Bootstrap::new(flags.resamples, flags.search.seed)?)
        .with_notes_to_label(flags.to_label.unwrap_or_default() as usize)
        .with_progress(host.progress.clone());
    let impact = if flags.no_findings {
        impact.without_findings()
    } else {
        let encoder = match ready_made {
            Some(ready_made) => Box::new(ready_made),
            None => host.encoder_or(&[a, b], || flags.encoder.encoder())?,
        };
        impact.with_findings(flags.search.pipeline(host).encoder(encoder).build()?)
    };
    drop(notes);
    let report = impact.assess(&reference, &current)?;

    host.show_page(flags.json, &report.page(), &|| report.json())?;
    flags.html.iter().try_for_each(|path| write_atomic(path, report.page().html().as_bytes()))?;
    if let Some(path) = &flags.labels_out {
        report.to_label.write(path)?;
        let (notes, path) = (report.to_label.notes().len(), path.display());
        tell(format_args!("Wrote {notes} notes to {path}. Fill in its column `label`, and pass it as --labels."));
    }
    Ok(())
}
