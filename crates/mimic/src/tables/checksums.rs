//! PhysioNet's `SHA256SUMS.txt`, which tells whether a table is as it was published.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{self, Path, PathBuf};

use noteshift_core::Progress;
use sha2::{Digest, Sha256};

use crate::Error;

const SUMS_FILE: &str = "SHA256SUMS.txt";

/// Fails if the table has a listed checksum, and does not match it.
pub(crate) fn verify(table: &Path, progress: &dyn Progress) -> Result<(), Error> {
    let Some((sums, listed)) = listed(table) else { return Ok(()) };
    progress.start(&format!("Checking {}", table.display()), 0);
    let found = sha256(table);
    progress.finish();
    match found.map_err(|cause| Error::Unreadable { path: table.into(), cause })? {
        found if found.eq_ignore_ascii_case(&listed) => Ok(()),
        _ => Err(Error::Checksum { path: table.into(), sums }),
    }
}

/// Whether [`verify`] has a checksum to hold the table to.
pub(crate) fn is_listed(table: &Path) -> bool {
    listed(table).is_some()
}

/// The nearest list that names the table, in its folder or the one above its module, and the last checksum it gives.
fn listed(table: &Path) -> Option<(PathBuf, String)> {
    let table = path::absolute(table).ok()?;
    table.ancestors().skip(1).take(2).find_map(|folder| {
        let sums = folder.join(SUMS_FILE);
        let lines = fs::read_to_string(&sums).ok()?;
        let mut entries = lines.lines().filter_map(|line| line.trim().split_once(' '));
        // `sha256sum` puts a space or a star before the name.
        let (sum, _) = entries.rfind(|(_, name)| folder.join(name.trim_start_matches([' ', '*'])) == table)?;
        Some((sums, sum.to_owned()))
    })
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) = (BufReader::with_capacity(1 << 20, File::open(path)?), Sha256::new());
    while let block @ [_, ..] = file.fill_buf()? {
        let length = block.len();
        hasher.update(block);
        file.consume(length);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
