//! Trains outcome models, predicts with them, and tells what drift does to them.

mod drift;
pub(crate) mod labels;
mod mimic;
mod models;
mod predict;
mod recipe;
mod report;
mod saved;
mod score;
mod train;

use crate::output::Outcome;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Train a model on a file of labelled notes, and save it
    Train(Box<train::Flags>),
    /// Give each note of a file a probability for each label
    Predict(Box<predict::Flags>),
    /// Score a saved model on labelled files, and tell why it does worse on some
    Score(Box<score::Flags>),
    /// Train on some notes, score on others, and tell why the model does worse there
    Drift(Box<drift::Flags>),
    /// Show the words and notes that a proto model has learned for each label
    Prototypes(predict::PrototypeFlags),
}

pub(crate) fn run(command: Command) -> Outcome {
    match command {
        Command::Train(flags) => train::run(&flags),
        Command::Predict(flags) => predict::run(&flags),
        Command::Score(flags) => score::run(&flags),
        Command::Drift(flags) => drift::run(&flags),
        Command::Prototypes(flags) => predict::prototypes(&flags),
    }
}
