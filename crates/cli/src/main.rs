//! The `noteshift` command.

/// Reading notes makes many small allocations on every core, and this asks the system for huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    let status = noteshift_cli::main(std::env::args_os());
    // At a normal exit libtorch takes its table of operators apart, which takes a seventh of a second.
    #[cfg(unix)]
    if cfg!(feature = "torch") && std::io::Write::flush(&mut std::io::stdout()).is_ok() {
        signal_hook::low_level::exit(status.into());
    }
    status.into()
}
