//! Results, messages and the exit status.

use std::error::Error;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use noteshift::report::Terminal;

/// A result whose error is ready to show to the user.
pub(crate) type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const GET_TORCH: &str = "To get it, run the same arguments with `scripts/run` in noteshift's checkout, or set LIBTORCH to \
                         libtorch 2.15.0 and repeat your `cargo install` with `--features torch`; docs/encoders.md has the \
                         steps";

/// Ends a command whose result, which has been printed, holds an alert.
#[derive(Debug)]
pub(crate) struct Alerted;

impl std::fmt::Display for Alerted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an alert was raised")
    }
}

impl Error for Alerted {}

/// Status 0 for a result, 3 for an alert, and 2 with a message otherwise.
pub(crate) fn exit(outcome: Outcome) -> u8 {
    let Err(error) = outcome else { return 0 };
    if error.is::<Alerted>() {
        return 3;
    }
    tell(format_args!("error: {error}{}", error.downcast_ref().map(remedy).unwrap_or_default()));
    2
}

fn remedy(error: &noteshift::Error) -> String {
    match error {
        noteshift::Error::NotBuilt { .. } => format!(". {GET_TORCH}"),
        noteshift::Error::Setting { name: name @ ("max_tokens" | "lowercase" | "prefix" | "device"), .. } => {
            let lack = format!(". This build has no local models, for want of the feature `torch`. {GET_TORCH}");
            format!(" (--{}){}", name.replace('_', "-"), if cfg!(feature = "torch") { "" } else { &lack })
        }
        _ => String::new(),
    }
}

/// Standard output's width and styles. `COLUMNS` and `NO_COLOR` overrule what it is.
pub(crate) fn terminal() -> Terminal {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).filter(|&columns| columns > 0);
    let columns = asked.or_else(|| terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into()));
    let terminal = Terminal::new().with_styles(AutoStream::choice(&io::stdout()) != ColorChoice::Never);
    columns.into_iter().fold(terminal, Terminal::with_columns)
}

/// Prints a result. A reader that stops early, such as `head`, is no error.
pub(crate) fn print(result: impl std::fmt::Display) -> Outcome {
    match writeln!(io::stdout().lock(), "{result}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print the result: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Writes one line to standard error. File and column names in it cannot send escape codes to the terminal.
pub(crate) fn tell(message: impl std::fmt::Display) {
    let line = noteshift::report::printable(&message.to_string());
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(io::stderr().lock(), "{line}");
}
