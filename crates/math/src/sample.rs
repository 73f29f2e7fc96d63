//! The part of a very large pool whose text is searched.

use noteshift_core::{Pool, Result, Side};
use rand::RngExt;

use crate::{Design, rng};

/// A search needs some 60 bytes of memory for each byte of text. This many notes show a difference of half a percent.
pub(crate) const MOST_NOTES: usize = 20_000;
const MOST_BYTES: usize = 16 << 20;
/// However long the notes are, a test needs some.
const FEWEST_NOTES: usize = 50;

/// A random sample of the pool's units, with at most 20,000 notes and about 16 MiB of text on each side. `None` if the
/// pool has no more than that.
pub fn searched_sample<'a>(pool: &Pool<'a>, seed: u64) -> Result<Option<Pool<'a>>> {
    let length = |row: usize| pool.texts().rows()[row].len();
    // Going by the mean length, so that a note's own length has no say in whether it is drawn.
    let most = |side: Side| {
        let mean_length = pool.rows(side).map(length).sum::<usize>() / pool.rows(side).len();
        (MOST_BYTES / mean_length.max(1)).clamp(FEWEST_NOTES, MOST_NOTES)
    };
    if [Side::A, Side::B].into_iter().all(|side| pool.rows(side).len() <= most(side)) {
        return Ok(None);
    }
    let (design, mut rng) = (Design::of(pool), rng(seed, "searched sample"));
    let turns: Vec<u64> = (0..design.unit_count()).map(|_| rng.random()).collect();
    let mut is_drawn = vec![false; pool.notes().len()];
    for side in [Side::A, Side::B] {
        let mut rows: Vec<usize> = pool.rows(side).collect();
        rows.sort_by_key(|&row| turns[design.unit_of()[row]]);
        rows.into_iter().take(most(side)).for_each(|row| is_drawn[row] = true);
    }
    pool.filter(|row| is_drawn[row]).map(Some)
}
