//! `outcome predict` and `outcome prototypes`.

use std::path::PathBuf;

use noteshift::drift::{Forecast, Prototypes};
use noteshift::eval::outcome::SavedModel;
use noteshift::io::check_output;

use super::saved::LoadFlags;
use crate::bars::Bars;
use crate::flags::InputFlags;
use crate::output::{Outcome, print, tell, terminal};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The folder that `outcome train` wrote
    dir: PathBuf,
    /// A CSV, Excel, Parquet, Arrow, JSON or FHIR file, a folder, or - for standard input
    file: PathBuf,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Write a CSV file, with a column for each label, in place of the table
    #[arg(long, value_name = "F.csv")]
    out: Option<PathBuf>,
    #[command(flatten)]
    model: LoadFlags,
    #[command(flatten)]
    input: InputFlags,
}

pub(crate) fn run(flags: &Flags) -> Outcome {
    if let Some(out) = &flags.out {
        check_output(out, [&flags.file, &flags.dir.join("model.json")])?;
    }
    let saved = SavedModel::open(&flags.dir)?;
    let corpus = flags.input.reader()?.read(&flags.file)?;
    corpus.warnings().iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    let forecast = Forecast::new(&flags.model.load(&saved)?, &corpus, &Bars::default())?;
    flags.out.iter().try_for_each(|out| forecast.write_csv(out))?;
    match (flags.json, &flags.out) {
        (true, _) => print(forecast.json()),
        (false, Some(_)) => Ok(()),
        (false, None) => print(terminal().table(&forecast.to_table())),
    }
}

#[derive(clap::Args)]
pub(crate) struct PrototypeFlags {
    /// The folder that `outcome train --kind proto` wrote
    dir: PathBuf,
    /// Print JSON, with each word's attention and each note's spans, in place of the table
    #[arg(long)]
    json: bool,
}

pub(crate) fn prototypes(flags: &PrototypeFlags) -> Outcome {
    let prototypes = Prototypes::of(&SavedModel::open(&flags.dir)?)?;
    print(if flags.json { prototypes.json() } else { terminal().table(&prototypes.to_table()) })
}
