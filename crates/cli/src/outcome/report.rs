//! Flags that say how to score models, and where the report goes.

use std::path::PathBuf;

use noteshift::drift::{Drift, DriftReport};
use noteshift::eval::outcome::{Bootstrap, Threshold};
use noteshift::io::{OutputFolder, write_atomic};

use crate::bars::Bars;
use crate::output::{Outcome, print, tell, terminal};

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub(crate) struct ReportFlags {
    /// Do not look for the reasons for a drop
    #[arg(long)]
    no_reasons: bool,
    /// The probability from which a label is predicted [default: 0.5; drift gives a binary task its best F1 in validation]
    #[arg(long, value_name = "P")]
    threshold: Option<f32>,
    /// How many resamples give the intervals
    #[arg(long, value_name = "N", default_value_t = Bootstrap::default().resamples())]
    resamples: usize,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = noteshift::DEFAULT_SEED)]
    pub(crate) seed: u64,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Write drift.json, drift.html, and drift.md with its charts, in this folder
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
}

impl ReportFlags {
    /// Also refuses, before any long work, a folder that cannot be written.
    pub(crate) fn drift(&self, inputs: &[PathBuf]) -> Outcome<Drift> {
        let drift =
            Drift::new().with_bootstrap(Bootstrap::new(self.resamples, self.seed)?).with_progress(Bars::default());
        let drift = self.threshold.map(Threshold::new).transpose()?.into_iter().fold(drift, Drift::with_threshold);
        self.out
            .as_ref()
            .map(|folder| OutputFolder::open_beside(folder, DriftReport::FILE_NAMES, inputs))
            .transpose()?;
        Ok(if self.no_reasons { drift.without_reasons() } else { drift })
    }

    pub(crate) fn show(&self, report: &DriftReport) -> Outcome {
        print(if self.json { report.json() } else { terminal().page(&report.page()) })?;
        let Some(folder) = &self.out else { return Ok(()) };
        let mut files = report.files().into_iter();
        OutputFolder::open(folder, DriftReport::FILE_NAMES)?
            .write(|draft| files.try_for_each(|(name, text)| write_atomic(draft.join(name), text.as_bytes())))?;
        tell(format_args!("Wrote drift.json, drift.html and drift.md in {}", folder.display()));
        Ok(())
    }
}
