//! Swaps a selector of our own into the pipeline, and runs it on synthetic notes.

use noteshift::{Pipeline, Pool, Progress, Result, Selection, Selector, Side};

/// Scores a note by the share of its nearest neighbours that are in A. Unlike a linear selector, it can find a small
/// cluster that only one side has.
struct Neighbours(usize);

impl Selector for Neighbours {
    fn name(&self) -> &str {
        "neighbours"
    }

    fn select(&self, pool: &Pool<'_>, k: usize, _seed: u64, _progress: &dyn Progress) -> Result<Selection> {
        let vectors = pool.embeddings().view();
        let share_in_a = |row: usize| {
            let likeness = vectors.dot(&vectors.row(row));
            let mut others: Vec<usize> = (0..likeness.len()).filter(|&other| other != row).collect();
            others.sort_by(|&x, &y| likeness[y].total_cmp(&likeness[x]));
            others.truncate(self.0);
            others.iter().filter(|&&other| pool.side(other) == Side::A).count() as f64 / others.len() as f64
        };
        let scores: Vec<f64> = (0..vectors.nrows()).map(share_in_a).collect();
        Selection::from_scores(pool, &scores, k)
    }
}

fn main() -> Result<()> {
    let (a, b) = noteshift::synth::demo(0);
    let shift = Pipeline::builder().selector(Neighbours(25)).k(3).build()?.explain(&a, &b)?;
    println!("{shift}");
    Ok(())
}
