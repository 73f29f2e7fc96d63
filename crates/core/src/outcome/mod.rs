//! The stage that predicts outcomes.

mod card;
mod error;
mod labelled;
mod model;
mod predictions;
mod task;
mod training;

pub use card::ModelCard;
pub use error::OutcomeError;
pub use labelled::Labelled;
pub use model::{OutcomeModel, Predictor};
pub use predictions::Predictions;
pub use task::{Task, TaskKind};
pub use training::Training;
