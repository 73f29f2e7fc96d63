//! `mimic study`.

use std::path::PathBuf;

use noteshift::Pipeline;
use noteshift::mimic::{Database, MimicVersion, Summaries};
use noteshift::study::RealShifts;
use noteshift_examples::{Bars, EncoderFlags, LlmFlags, Outcome, SelectorName, check_output, print};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The folder of MIMIC-IV
    #[arg(value_name = "IV_DIR")]
    folder: PathBuf,
    /// The folder of MIMIC-IV-Note, or its table of discharge summaries [default: IV_DIR]
    #[arg(long, value_name = "PATH")]
    notes: Option<PathBuf>,
    /// The most notes in each of the depression study's four cohorts
    #[arg(long, value_name = "N", default_value_t = 500)]
    cohort_size: usize,
    /// How to pick the representative notes
    #[arg(long, value_name = "NAME", default_value = "mean-diff")]
    selector: SelectorName,
    /// How many notes represent each cohort
    #[arg(long, value_name = "N", default_value_t = 10)]
    k: usize,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Write a report with the charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    encoder: EncoderFlags,
    #[command(flatten)]
    llm: LlmFlags,
}

impl Flags {
    pub(crate) fn run(&self) -> Outcome {
        let bars = Bars::default();
        self.html.iter().try_for_each(|html| check_output(html, &self.notes))?;
        let database = Database::open_as(MimicVersion::Iv, &self.folder, &bars)?;
        let summaries = Summaries::open(&database, self.notes.as_deref(), &bars)?;

        let mut pipeline = Pipeline::builder().selector(self.selector.build(&self.encoder)?).k(self.k).seed(self.seed);
        if let Some(explainer) = self.llm.explainer()? {
            pipeline = pipeline.explainer(explainer);
        }
        let pipeline = pipeline.encoder(self.encoder.encoder()?).progress(bars).build()?;
        let shifts = RealShifts::study(&summaries, self.cohort_size, &pipeline)?;
        print(if self.json { shifts.json() } else { shifts.page().terminal() })?;
        if let Some(html) = &self.html {
            noteshift::io::write_atomic(html, shifts.page().html().as_bytes())?;
        }
        Ok(())
    }
}
