//! Writes an embedding for each note of a file.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use noteshift::io::{EmbedJob, Embedded, Shard};
use noteshift_examples::{Bars, EncoderFlags, InputFlags, Outcome, exit, tell};

/// The file is not held in memory, so it may be far larger than those that other programs read.
const MOST_BYTES: u64 = 1 << 40;

/// Writes an embedding for each note of a file. Run again after a kill, it carries on from the stored embeddings.
#[derive(Parser)]
#[command(name = "embed", version)]
struct Flags {
    /// A CSV, TSV, JSON Lines, Parquet or Arrow file, or a folder of .txt files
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

fn main() -> ExitCode {
    exit(run(&Flags::parse()))
}

fn run(flags: &Flags) -> Outcome {
    noteshift_examples::check_output(&flags.out, [&flags.file])?;
    let job = EmbedJob::open(flags.input.reader()?.with_max_bytes(MOST_BYTES), &flags.file)?;
    if job.notes() == 0 {
        return Err(format!("{} has no notes", flags.file.display()).into());
    }
    let Embedded { notes, blank, truncated, .. } =
        job.write(flags.shard, &flags.encoder.encoder()?, &flags.out, &Bars::default())?;
    tell(format_args!("Wrote {notes} embeddings to {} ({blank} blank, {truncated} truncated)", flags.out.display()));
    Ok(())
}
