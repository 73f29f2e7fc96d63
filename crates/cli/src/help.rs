//! The examples that open each page of help.

use clap::Command;

/// A page shows the examples that start with its own words.
const EXAMPLES: &[&str] = &[
    "noteshift explain --demo",
    "noteshift explain 2019.csv 2024.csv --text note --html report.html",
    "noteshift explain notes.csv --split written=2024-01-01 --adjust age --segment site",
    "noteshift trend notes.csv --date written --by month",
    "noteshift trend --demo",
    "noteshift impact 2023.csv 2024.csv --prediction risk --label admitted --threshold 0.3",
    "noteshift impact --demo",
    "noteshift outcome train 2019.csv --label died --out model",
    "noteshift outcome predict model new.csv --out risks.csv",
    "noteshift outcome score model 2020.csv 2024.csv",
    "noteshift outcome drift 2019.csv 2024.csv --label died --out report",
    "noteshift outcome prototypes model",
    "noteshift monitor init state past.csv --date written --by month",
    "noteshift monitor check state march.csv",
    "noteshift monitor report state --html monitor.html",
    "noteshift monitor accept state 4",
    "noteshift monitor mute state 4",
    "noteshift monitor unmute state 4",
    "noteshift benchmark notes.csv --feature died --feature age",
    "noteshift embed notes.csv --out embeddings.parquet",
    "noteshift mimic admissions mimiciv/2.2 --out admissions.csv",
    "noteshift mimic notes mimiciii/1.4 --out courses.csv",
    "noteshift mimic match mimiciii/1.4 mimiciv/2.2 --out pairs.csv",
    "noteshift mimic splits mimiciii/1.4 mimiciv/2.2 --notes notes/2.2 --out splits",
    "noteshift mimic study mimiciv/2.2 --notes notes/2.2 --html study.html",
    "noteshift gem map 2018_I10gem.txt F32.9 R65.21",
    "noteshift gem stats 2018_I10gem.txt",
    "noteshift gem study gems mimiciv/2.2 --html codes.html",
    "noteshift gem apply gems mimiciv/2.2 --out codes.csv",
    "noteshift synth hospital",
    "noteshift completions bash > ~/.local/share/bash-completion/completions/noteshift",
];
const MOST_EXAMPLES: usize = 3;

/// The command, with examples at the top of its help and of every subcommand's.
pub(crate) fn with_examples(command: Command) -> Command {
    below("", command)
}

fn below(parents: &str, command: Command) -> Command {
    let words = format!("{parents}{} ", command.get_name());
    let own = EXAMPLES.iter().filter(|example| example.starts_with(&words)).take(MOST_EXAMPLES);
    let lines: String = own.map(|example| format!("\n  {example}")).collect();
    let heading = *command.get_styles().get_header();
    command.before_help(format!("{heading}Example:{heading:#}{lines}")).mut_subcommands(|inner| below(&words, inner))
}
