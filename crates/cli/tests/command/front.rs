//! What every subcommand has in common: help, completions, the terminal, Ctrl-C, and what a build lacks.

use std::process::{Command, Output};

use crate::{NOTESHIFT, subcommand};

fn stdout(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// Checks the help of these words and of all below them, and gives the examples that it shows.
fn examples(words: &[&str]) -> Vec<String> {
    let help = stdout(Command::new(NOTESHIFT).args(words).arg("--help").env("COLUMNS", "200"));
    let section = |title: &str| {
        help.lines().skip_while(|line| *line != title).skip(1).take_while(|line| !line.is_empty()).collect::<Vec<_>>()
    };
    assert!(
        help.starts_with(&["Example:\n  noteshift"].iter().chain(words).copied().collect::<Vec<_>>().join(" ")),
        "{help}"
    );
    let names = section("Commands:").into_iter().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let inner = names.filter(|name| !["", "help"].contains(name)).flat_map(|name| examples(&[words, &[name]].concat()));
    inner.chain(section("Example:").into_iter().map(String::from)).collect()
}

#[test]
fn all_help_opens_with_an_example_whose_flags_exist() {
    let folder = tempfile::tempdir().unwrap();
    let mut examples = examples(&[]);
    examples.sort();
    examples.dedup();
    assert!(examples.len() > 20);
    // The files that they name are not there, which is found only once the flags are accepted.
    for example in examples.iter().filter(|example| !["--demo", "synth", ">"].iter().any(|word| example.contains(word)))
    {
        let output =
            Command::new(NOTESHIFT).current_dir(&folder).args(example.split_whitespace().skip(1)).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && !said.contains("--help"), "{example}: {said}");
    }
}

#[test]
fn completions_know_the_flags_of_nested_subcommands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(stdout(subcommand("completions").arg(shell)).contains("missing-is-negative"), "{shell}");
    }
}

#[test]
fn a_summary_fits_the_terminal_and_keeps_its_figures() {
    for name in ["explain", "trend"] {
        let run =
            |columns: &str| stdout(subcommand(name).args(["--demo", "--encoder", "lexical"]).env("COLUMNS", columns));
        let usual = run("");
        for columns in [40, 80] {
            let narrow = run(&columns.to_string());
            assert_eq!(narrow.lines().find(|line| line.chars().count() > columns), None, "{narrow}");
            let rows = usual.lines().filter(|line| line.starts_with("  content") || line.starts_with("  writing"));
            let mut shares = rows.flat_map(str::split_whitespace).filter(|word| word.ends_with('%')).peekable();
            assert!(shares.peek().is_some() && shares.all(|share| narrow.contains(share)), "{narrow}");
        }
    }
}

#[test]
fn headings_are_bold_only_where_styles_are_wanted() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("I10gem.txt"), "F329 311 10000\n").unwrap();
    let is_bold = |variables: &[&str]| {
        let mut command = subcommand("gem");
        command.current_dir(&folder).args(["stats", "I10gem.txt"]).env_remove("NO_COLOR");
        stdout(command.envs(variables.iter().map(|name| (name, "1")))).contains('\u{1b}')
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_bold), [false, true, false]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_wait_and_leaves_the_old_file_and_no_draft() {
    use std::os::unix::process::ExitStatusExt;

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.csv"), "text\nNo fever.\n").unwrap();
    std::fs::write(folder.path().join("out.parquet"), "earlier").unwrap();
    let files = || std::fs::read_dir(&folder).unwrap().count();
    // A server that never answers keeps the command at work.
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let flags = format!(
        "notes.csv --out out.parquet --no-cache --embed-model m --embed-url http://{}/v1",
        server.local_addr().unwrap()
    );
    let mut embed = subcommand("embed").current_dir(&folder).args(flags.split(' ')).spawn().unwrap();
    let _asked = server.accept().unwrap();
    assert_eq!(files(), 3);

    stdout(Command::new("sh").args(["-c", &format!("kill -INT {}", embed.id())]));
    assert_eq!(embed.wait().unwrap().signal(), Some(2));
    assert_eq!((files(), std::fs::read(folder.path().join("out.parquet")).unwrap()), (2, b"earlier".to_vec()));
}

#[test]
fn the_default_encoder_is_the_best_that_the_build_has() {
    let default = if cfg!(feature = "torch") { "sentence-transformers/all-MiniLM-L6-v2" } else { "lexical" };
    assert!(
        stdout(subcommand("explain").arg("--help").env("COLUMNS", "200")).contains(&format!("[default: {default}]"))
    );
}

#[cfg(not(feature = "torch"))]
#[test]
fn asking_for_what_the_build_lacks_says_how_to_get_it() {
    let folder = tempfile::tempdir().unwrap();
    let rows: String = (0..40).map(|row| format!("note {row},{}\n", row % 2)).collect();
    std::fs::write(folder.path().join("a.csv"), format!("text,died\n{rows}")).unwrap();
    for arguments in [
        "explain --demo --encoder sentence-transformers/all-MiniLM-L6-v2",
        "explain --demo --selector rationale-snippet",
        "trend --demo --device cuda",
        "embed a.csv --out a.parquet --max-tokens 64",
        "outcome train a.csv --label died --kind proto --out model",
    ] {
        let output = Command::new(NOTESHIFT).current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && said.contains("--features torch"), "{arguments}: {said}");
    }
}
