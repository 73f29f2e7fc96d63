//! What the benchmarks share.

use std::io::Write;

/// A result whose error ends the benchmark.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Prints a line of results.
pub fn print(line: impl std::fmt::Display) -> Outcome {
    Ok(writeln!(std::io::stdout(), "{line}")?)
}

/// The most memory that this process has had resident, as Linux counts it.
pub fn peak_mib() -> Outcome<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    Ok(kib.ok_or("the system does not tell the peak memory")?.parse::<f64>()? / 1024.0)
}
