//! Writes a synthetic hospital in the layouts of MIMIC-III and MIMIC-IV.

use std::path::PathBuf;

use noteshift::synth::{Contents, Hospital};

use crate::bars::Bars;
use crate::output::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// A new or empty folder
    folder: PathBuf,
    /// Admissions in MIMIC-III [default: 2000]
    #[arg(long, value_name = "N")]
    iii: Option<usize>,
    /// Admissions in MIMIC-IV [default: 8000]
    #[arg(long, value_name = "N")]
    iv: Option<usize>,
    /// Start from the real sizes: 58,976 and 431,231 admissions, with long notes. About 4 GB without --gzip
    #[arg(long)]
    real_size: bool,
    /// Notes of about 10 KB, not 3 KB
    #[arg(long, conflicts_with = "no_notes")]
    long_notes: bool,
    /// Leave the note tables empty
    #[arg(long)]
    no_notes: bool,
    /// Leave out the CareVue subset
    #[arg(long)]
    no_carevue: bool,
    /// Write .csv.gz files, as PhysioNet does
    #[arg(long)]
    gzip: bool,
    /// The same seed and sizes give the same files
    #[arg(long, value_name = "N", default_value_t = noteshift::DEFAULT_SEED)]
    seed: u64,
}

pub(crate) fn run(flags: &Flags) -> Outcome {
    let base = if flags.real_size { Hospital::real_size() } else { Hospital::new().with_long_notes(flags.long_notes) };
    let (iii, iv) = base.admissions();
    let truth = base
        .with_admissions(flags.iii.unwrap_or(iii), flags.iv.unwrap_or(iv))?
        .with_seed(flags.seed)
        .with_notes(!flags.no_notes)
        .with_carevue(!flags.no_carevue)
        .with_gzip(flags.gzip)
        .write(&flags.folder, &Bars::default())?;

    let contents = |Contents { admissions, icu, deaths, summaries, .. }| {
        format!("{admissions} admissions, {icu} with an ICU stay, {deaths} deaths, {summaries} discharge summaries")
    };
    let ambiguous = truth.pairs.iter().filter(|pair| pair.ambiguous).count();
    let planted =
        format!("{} shared stays, {ambiguous} of them ambiguous; {} decoys", truth.pairs.len(), truth.decoys.len());
    let parts = [
        (Hospital::III, contents(truth.iii)),
        (Hospital::CAREVUE, format!("{} of those admissions", truth.carevue.admissions)),
        (Hospital::IV, contents(truth.iv)),
        (Hospital::GEMS, "four GEM tables for these codes".to_owned()),
        (Hospital::TRUTH, planted),
    ];
    let folder = noteshift::report::printable(&flags.folder.to_string_lossy());
    print(format_args!("Wrote a synthetic hospital to {folder}. It describes no real person."))?;
    let mut written = parts.into_iter().filter(|(name, _)| *name != Hospital::CAREVUE || !flags.no_carevue);
    written.try_for_each(|(name, summary)| print(format_args!("  {name:18} {summary}")))
}
