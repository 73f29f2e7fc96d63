//! The `noteshift` command.

fn main() -> std::process::ExitCode {
    noteshift_cli::main(std::env::args_os()).into()
}
