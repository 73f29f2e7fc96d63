//! The command, as a user runs it.

mod benchmark;
mod columns;
mod embed;
mod explain;
mod exports;
mod fields;
mod front;
mod gem;
mod groups;
mod impact;
mod mimic;
mod monitor;
mod outcome;
mod outputs;
mod share;
mod synth;
mod trend;

use std::process::Command;

const NOTESHIFT: &str = env!("CARGO_BIN_EXE_noteshift");

fn subcommand(name: &str) -> Command {
    let mut command = Command::new(NOTESHIFT);
    command.arg(name).env_remove("COLUMNS").env_remove("CLICOLOR_FORCE");
    command
}
