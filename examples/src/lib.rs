//! What the programs share: flags, progress bars and exit statuses.

mod bars;
mod embeddings;
mod flags;
mod llm;
mod policy;
mod search;
mod selector;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use noteshift::io::OutputFolder;

pub use bars::Bars;
pub use embeddings::{ReadyMadeFlags, ServerFlags};
pub use flags::{EncoderFlags, GroupFlags, InputFlags, open_store};
pub use llm::LlmFlags;
pub use policy::PolicyName;
pub use search::{ReportFlags, SearchFlags};
pub use selector::SelectorName;

/// A result whose error is ready to show to the user.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Status 0 for a result, and status 2 with a message otherwise.
pub fn exit(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("error: {error}"));
            ExitCode::from(2)
        }
    }
}

/// Prints a result. A reader that stops early, such as `head`, is no error.
pub fn print(result: impl std::fmt::Display) -> Outcome {
    match writeln!(io::stdout().lock(), "{result}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print the result: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Writes one line to standard error. File and column names in it cannot send escape codes to the terminal.
pub fn tell(message: impl std::fmt::Display) {
    let line = noteshift::report::printable(&message.to_string());
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(io::stderr().lock(), "{line}");
}

/// Refuses, before any long work, a folder where one of `names` cannot be written, is an input, or is the user's own.
pub fn output_folder(folder: &Path, names: &[impl AsRef<str>], inputs: &[PathBuf]) -> Outcome<OutputFolder> {
    let names = || names.iter().map(AsRef::as_ref);
    names()
        .map(|name| folder.join(name))
        .filter(|path| path.exists())
        .try_for_each(|path| check_output(&path, inputs))?;
    Ok(OutputFolder::open(folder, names())?)
}

/// Refuses, before any long work, an output that cannot be written or that would replace an input.
pub fn check_output<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Outcome {
    if let Ok(existing) = output.canonicalize()
        && inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing))
    {
        return Err(format!("{} is an input, and writing the result there would destroy it", output.display()).into());
    }
    Ok(noteshift::io::check_writable(output)?)
}
