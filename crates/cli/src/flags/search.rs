//! Flags of the programs that look for a shift and report it.

use std::path::PathBuf;

use noteshift::io::check_output;
use noteshift::report::Html;
use noteshift::{Pipeline, PipelineBuilder};

use crate::Host;
use crate::output::Outcome;

/// How to test and search.
#[derive(Debug, clap::Args)]
pub(crate) struct SearchFlags {
    /// The most findings and leads to list [default: 12; in a trend of many periods, up to 36]
    #[arg(long, value_name = "N")]
    findings: Option<usize>,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = noteshift::DEFAULT_SEED)]
    pub(crate) seed: u64,
    /// The significance level
    #[arg(long, value_name = "P", default_value_t = Pipeline::ALPHA)]
    alpha: f64,
}

impl SearchFlags {
    /// A pipeline with these settings, and with the host's progress.
    pub(crate) fn pipeline(&self, host: &Host) -> PipelineBuilder {
        let builder = Pipeline::builder().seed(self.seed).alpha(self.alpha).progress(host.progress.clone());
        self.findings.into_iter().fold(builder, PipelineBuilder::most_findings)
    }
}

/// How to give the result.
#[derive(Debug, clap::Args)]
pub(crate) struct ReportFlags {
    /// Print JSON in place of the summary
    #[arg(long)]
    pub(crate) json: bool,
    /// Write a report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Keep in the report only the words, values and counts that at least 11 patients stand behind
    #[arg(long, requires = "html")]
    share: bool,
}

impl ReportFlags {
    /// Refuses a report that cannot be written, or that would replace one of `inputs`.
    pub(crate) fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Outcome {
        Ok(self.html.as_ref().map_or(Ok(()), |path| check_output(path, inputs))?)
    }

    /// Writes the page that `render` makes, if a report was asked for.
    pub(crate) fn write_html(&self, render: impl FnOnce(Html) -> String) -> Outcome {
        let Some(path) = &self.html else { return Ok(()) };
        let write = if self.share { noteshift::io::write_public } else { noteshift::io::write_atomic };
        Ok(write(path, render(Html::new().with_sharing(self.share)).as_bytes())?)
    }
}
