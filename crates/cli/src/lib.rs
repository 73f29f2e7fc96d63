//! The `noteshift` command: arguments in, library calls, output.
//!
//! It is a library only so that the Python package can install it, with [`main`], and run its subcommands on data frames,
//! with [`Host`]. A Rust program should use the crate `noteshift`.

mod bars;
mod benchmark;
mod embed;
mod explain;
mod flags;
mod gem;
mod help;
mod host;
mod impact;
#[cfg(unix)]
mod interrupt;
mod mimic;
mod monitor;
mod outcome;
mod output;
mod synth;
mod trend;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;

pub use crate::host::{Answer, Host, OwnEncoder};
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

/// The subcommands and their flags.
pub fn command() -> clap::Command {
    Command::command()
}

/// Runs the command as the whole of this process, and gives its exit status. The first argument is its name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let matches = help::with_examples(command()).get_matches_from(arguments);
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    #[cfg(unix)]
    if let Err(error) = interrupt::listen() {
        return exit(Err(error));
    }
    exit(command.run(&Host::terminal()))
}

impl Command {
    fn run(self, host: &Host) -> Outcome {
        match self {
            Self::Explain(flags) => explain::run(&flags, host),
            Self::Trend(flags) => trend::run(&flags, host),
            Self::Impact(flags) => impact::run(&flags, host),
            Self::Outcome(command) => outcome::run(command),
            Self::Monitor(command) => monitor::run(command, host),
            Self::Benchmark(flags) => benchmark::run(&flags),
            Self::Embed(flags) => embed::run(&flags),
            Self::Mimic(command) => mimic::run(*command),
            Self::Gem(command) => gem::run(command, host),
            Self::Synth(flags) => synth::run(&flags),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut command(), "noteshift", &mut script);
                print(String::from_utf8_lossy(&script).trim_end())
            }
        }
    }
}
