//! `mimic study`.

use std::path::PathBuf;

use noteshift::Pipeline;
use noteshift::io::check_output;
use noteshift::mimic::{Database, MimicVersion, Summaries};
use noteshift::study::RealShifts;

use crate::bars::Bars;
use crate::flags::{EncoderFlags, LlmFlags, selectors};
use crate::output::{Outcome, print, terminal};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The folder of MIMIC-IV
    #[arg(value_name = "IV_DIR")]
    folder: PathBuf,
    /// The folder of MIMIC-IV-Note, or its table of discharge summaries [default: IV_DIR]
    #[arg(long, value_name = "PATH")]
    notes: Option<PathBuf>,
    /// The most notes in each of the depression study's four cohorts
    #[arg(long, value_name = "N", default_value_t = RealShifts::COHORT_SIZE)]
    cohort_size: usize,
    /// How to pick the representative notes
    #[arg(long, value_name = "NAME", default_value_t, value_parser = selectors())]
    selector: noteshift::SelectorKind,
    /// How many notes represent each cohort
    #[arg(long, value_name = "N", default_value_t = RealShifts::K)]
    k: usize,
    /// The seed of all randomness
    #[arg(long, value_name = "N", default_value_t = noteshift::DEFAULT_SEED)]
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

        let mut pipeline = Pipeline::builder()
            .selector(self.selector.build(&self.encoder.spec(), &Bars::default())?)
            .k(self.k)
            .seed(self.seed);
        if let Some(explainer) = self.llm.explainer()? {
            pipeline = pipeline.explainer(explainer);
        }
        let pipeline = pipeline.encoder(self.encoder.encoder()?).progress(bars).build()?;
        let shifts = RealShifts::study(&summaries, self.cohort_size, &pipeline)?;
        print(if self.json { shifts.json() } else { terminal().page(&shifts.page()) })?;
        if let Some(html) = &self.html {
            noteshift::io::write_atomic(html, shifts.page().html().as_bytes())?;
        }
        Ok(())
    }
}
