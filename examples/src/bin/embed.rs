//! Writes an embedding for each note of a file.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use noteshift::{Encoder, Note};
use noteshift_examples::{Bars, EncoderFlags, InputFlags, Outcome, exit, tell};

/// Writes an embedding for each note of a file.
#[derive(Parser)]
#[command(name = "embed", version)]
struct Flags {
    /// A CSV, TSV, JSON Lines, Parquet or Arrow file, or a folder of .txt files
    file: PathBuf,
    /// The Parquet file to write, with columns id and embedding in the input's order
    #[arg(long, value_name = "F.parquet")]
    out: PathBuf,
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
    let corpus = flags.input.reader()?.read(&flags.file)?;
    if corpus.is_empty() {
        return Err(format!("{} has no notes", flags.file.display()).into());
    }
    let encoder = flags.encoder.encoder()?;
    let embeddings = encoder.encode(&corpus.texts(), &Bars::default())?;

    let ids: Vec<&str> = corpus.notes().iter().map(Note::id).collect();
    noteshift::io::write_embeddings(&flags.out, &ids, &embeddings, &encoder.info())?;
    let blank = corpus.notes().iter().filter(|note| note.is_blank()).count();
    let truncated = embeddings.truncated().iter().filter(|&&cut| cut).count();
    tell(format_args!(
        "Wrote {} embeddings to {} ({blank} blank, {truncated} truncated)",
        ids.len(),
        flags.out.display()
    ));
    Ok(())
}
