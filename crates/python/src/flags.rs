//! The command's flags as keyword arguments.

use std::ffi::OsString;

use clap::builder::Resettable;
use clap::{Arg, ArgAction, ArgMatches, Command};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::failure::Error;

/// These choose what is printed, and a result has every form.
const OF_A_TERMINAL: [&str; 4] = ["json", "quiet", "help", "version"];

/// A subcommand's flags, each as its keyword, its kind, its help, its default and its heading.
#[pyfunction]
pub(crate) fn flags(words: Vec<String>) -> PyResult<Vec<[String; 5]>> {
    let subcommand = Subcommand::new(&words)?;
    let describe = |flag: &Arg| {
        let keyword = flag.get_long().filter(|long| !OF_A_TERMINAL.contains(long))?.replace('-', "_");
        let kind = match flag.get_action() {
            ArgAction::SetTrue => "switch",
            ArgAction::Append => "repeated",
            _ if flag.get_num_args().is_some_and(|values| values.min_values() == 2) => "pair",
            _ => "single",
        };
        let help = flag.get_help().map(|help| subcommand.reword(&help.to_string())).unwrap_or_default();
        let default = flag.get_default_values().first().map(|value| value.to_string_lossy().into_owned());
        let heading = flag.get_help_heading().unwrap_or_default();
        Some([keyword, kind.to_owned(), help, default.unwrap_or_default(), heading.to_owned()])
    };
    Ok(subcommand.flags.iter().filter_map(describe).collect())
}

/// The subcommand that some words name, such as `monitor init`.
pub(crate) struct Subcommand {
    flags: Vec<Arg>,
}

impl Subcommand {
    pub(crate) fn new(words: &[String]) -> PyResult<Self> {
        let mut command = noteshift_cli::command();
        command.build();
        let found = words.iter().try_fold(&command, Command::find_subcommand);
        Ok(Self {
            flags: found.ok_or_else(|| PyKeyError::new_err(words.join(" ")))?.get_arguments().cloned().collect(),
        })
    }

    pub(crate) fn parse(&self, arguments: Vec<OsString>, has_model: bool) -> PyResult<ArgMatches> {
        let mut command = noteshift_cli::command().no_binary_name(true).mut_subcommand("explain", |explain| {
            // There is always a page for them to stand in.
            explain.mut_arg("names", |names| names.allow_hyphen_values(true).requires(Resettable::Reset))
        });
        let may_be_none = |map: Command| map.mut_arg("codes", |codes| codes.required(false));
        command = command.mut_subcommand("gem", |gem| gem.mut_subcommand("map", may_be_none));
        if has_model {
            let optional = |flag: Arg| flag.required_unless_present(Resettable::Reset);
            command = command.mut_subcommand("impact", |impact| impact.mut_arg("prediction", optional));
        }
        command.try_get_matches_from(arguments).map_err(|error| {
            let text = error.to_string();
            let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            Error::new_err(self.reword(&Vec::from_iter(cause.split_whitespace()).join(" ")))
        })
    }

    /// A message of the command's, with keywords in place of flags.
    pub(crate) fn reword(&self, message: &str) -> String {
        let mut spellings = Vec::new();
        for flag in &self.flags {
            let Some(long) = flag.get_long() else {
                spellings
                    .push((format!("<{}>", flag.get_id().as_str().to_uppercase()), format!("`{}`", flag.get_id())));
                continue;
            };
            let value = if flag.get_action().takes_values() { "" } else { "True" };
            let keyword = format!("`{}={value}`", long.replace('-', "_"));
            spellings
                .extend([format!("'{flag}'"), flag.to_string(), format!("--{long}")].map(|own| (own, keyword.clone())));
        }
        // `--label` is also the start of `--labels`.
        spellings.sort_by_key(|(spelling, _)| usize::MAX - spelling.len());
        let replace = |message: String, (spelling, keyword): &(String, String)| message.replace(spelling, keyword);
        spellings.iter().fold(noteshift::report::printable(message), replace)
    }
}
