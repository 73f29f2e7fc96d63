//! Measures a gzipped file before its notes fill the memory.

use std::io::{self, Read, Seek};

use flate2::read::MultiGzDecoder;

use super::{Source, limits};
use crate::{Error, Limit};

const STEP_BYTES: u64 = 16 << 20;

/// Refuses a file that is too large once decompressed. Any other fault is left for the reading, which can say where.
pub(super) fn check_size(source: Source<'_>) -> Result<(), Error> {
    let Source { path, reader, .. } = source;
    if !source.is_gzip() {
        return Ok(());
    }
    let (mut text, mut unpacked) = (MultiGzDecoder::new(source.open()?), 0);
    while let Ok(bytes @ 1..) = io::copy(&mut text.by_ref().take(STEP_BYTES), &mut io::sink()) {
        unpacked += bytes;
        let packed = text.get_mut().stream_position().map_err(|cause| Error::read(path, cause))?;
        if unpacked > reader.max_bytes() {
            return Err(Error::too_large(path, None, Limit::TotalBytes(reader.max_bytes())));
        }
        if unpacked > limits::ANY_EXPANSION_BYTES.max(limits::EXPANSION * packed) {
            return Err(Error::too_large(path, None, Limit::Expansion(limits::EXPANSION)));
        }
    }
    Ok(())
}
