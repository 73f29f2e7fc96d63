//! Limits on input, far above real use, so that a wrong file is refused before it fills the memory.

pub(super) const NOTE_BYTES: u64 = 64 << 20;
pub(super) const RECORD_BYTES: u64 = 128 << 20;
pub(super) const FIELDS: u64 = 100_000;
pub(super) const NOTES: u64 = 20_000_000;
/// Twice the size of MIMIC-III's table of notes.
pub(super) const TOTAL_BYTES: u64 = 8 << 30;
/// For a file that is read a row at a time and not held. MIMIC-IV's table of lab results is well under it.
pub(super) const STREAMED_BYTES: u64 = 64 << 30;
/// How many times its size a gzipped file may hold. Notes shrink about fivefold, and gzip can reach a thousand.
pub(super) const EXPANSION: u64 = 200;
/// So little text does no harm, however well it was packed.
pub(super) const ANY_EXPANSION_BYTES: u64 = 256 << 20;
/// For standard input and workbooks, which are held whole beside their notes.
pub(super) const HELD_BYTES: u64 = 1 << 30;
/// In all the sheets of a workbook.
#[cfg(feature = "excel")]
pub(super) const CELLS: u64 = 20_000_000;
