//! Writes an embedding for each note of a file.

use std::path::PathBuf;

use noteshift::io::{EmbedJob, Embedded, Shard, check_output};

use crate::bars::Bars;
use crate::flags::{EncoderFlags, InputFlags};
use crate::output::{Outcome, tell};

#[derive(clap::Args)]
#[command(after_help = "Run again after a kill, it carries on from the stored embeddings.")]
pub(crate) struct Flags {
    /// A CSV, TSV, JSON, Parquet, Arrow, Excel or FHIR file, a folder, or - for standard input
    file: PathBuf,
    /// The Parquet file to write, with columns id and embedding in the input's order
    #[arg(long, value_name = "F.parquet")]
    out: PathBuf,
    /// Embed only the Ith of N equal runs of rows, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    encoder: EncoderFlags,
}

pub(crate) fn run(flags: &Flags) -> Outcome {
    check_output(&flags.out, [&flags.file])?;
    let job = EmbedJob::open(flags.input.reader()?, &flags.file)?;
    job.warnings().iter().for_each(|warning| tell(format_args!("warning: {warning}")));
    if job.notes() == 0 {
        return Err(format!("{} has no notes", flags.file.display()).into());
    }
    let Embedded { notes, blank, truncated, .. } =
        job.write(flags.shard, &flags.encoder.encoder()?, &flags.out, &Bars::default())?;
    tell(format_args!("Wrote {notes} embeddings to {} ({blank} blank, {truncated} truncated)", flags.out.display()));
    Ok(())
}
