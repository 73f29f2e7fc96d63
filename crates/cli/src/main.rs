//! The `noteshift` command: arguments in, library calls, output.

mod bars;
mod benchmark;
mod embed;
mod explain;
mod flags;
mod gem;
mod help;
mod impact;
#[cfg(unix)]
mod interrupt;
mod mimic;
mod monitor;
mod outcome;
mod output;
mod synth;
mod trend;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;

use crate::output::{Outcome, exit, print};

/// Tells whether clinical notes have shifted, how, and whether that hurts a model
#[derive(Parser)]
#[command(name = "noteshift", version, propagate_version = true)]
enum Command {
    /// Tell whether two sets of notes differ, which notes show it, and how
    Explain(Box<explain::Flags>),
    /// Tell when the notes of one file changed, and which findings rose or fell
    Trend(Box<trend::Flags>),
    /// Tell whether a shift hurts your own model, from its scores, before any labels arrive
    Impact(Box<impact::Flags>),
    /// Train outcome models, predict with them, and tell what drift does to them
    #[command(subcommand)]
    Outcome(outcome::Command),
    /// Learn what is ordinary for a feed of notes, and check each new period against it
    #[command(subcommand)]
    Monitor(monitor::Command),
    /// Induce known shifts in a file of notes, and score how well each method explains them
    Benchmark(Box<benchmark::Flags>),
    /// Write an embedding for each note of a file
    Embed(Box<embed::Flags>),
    /// Turn MIMIC-III and MIMIC-IV, as PhysioNet ships them, into data sets
    #[command(subcommand)]
    Mimic(Box<mimic::Command>),
    /// Map codes between ICD-9 and ICD-10 with CMS's General Equivalence Mappings (GEMs)
    #[command(subcommand)]
    Gem(gem::Command),
    /// Write a synthetic hospital as MIMIC-III and MIMIC-IV, with notes, GEM tables and the truth about their overlap
    Synth(synth::Flags),
    /// Print the script that completes noteshift's flags in a shell
    Completions {
        /// The shell
        shell: Shell,
    },
}

fn main() -> ExitCode {
    let matches = help::with_examples(Command::command()).get_matches();
    exit(run(Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())))
}

fn run(command: Command) -> Outcome {
    #[cfg(unix)]
    interrupt::listen()?;
    match command {
        Command::Explain(flags) => explain::run(&flags),
        Command::Trend(flags) => trend::run(&flags),
        Command::Impact(flags) => impact::run(&flags),
        Command::Outcome(command) => outcome::run(command),
        Command::Monitor(command) => monitor::run(command),
        Command::Benchmark(flags) => benchmark::run(&flags),
        Command::Embed(flags) => embed::run(&flags),
        Command::Mimic(command) => mimic::run(*command),
        Command::Gem(command) => gem::run(command),
        Command::Synth(flags) => synth::run(&flags),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "noteshift", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}
