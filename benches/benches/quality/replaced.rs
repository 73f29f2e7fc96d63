//! The size, and the places in the list, when a share of B is replaced by one kind of note.

use std::path::Path;

use noteshift::{Corpus, Note, Pipeline};
use noteshift_benches::{Outcome, print};
use rand::seq::SliceRandom;

use crate::corpora::{self, SPECIALTIES};

const NOTES: usize = 500;
const SHARES: [f64; 5] = [0.0, 0.1, 0.2, 0.4, 0.6];

pub(crate) fn run(pipeline: &Pipeline, data: &Path, draws: usize, only: &str, seed: u64) -> Outcome {
    let (vaers, mtsamples) = (corpora::vaers(data)?.corpus, corpora::mtsamples(data)?.corpus);
    let kinds = SPECIALTIES.map(|specialty| (&mtsamples, "specialty", specialty));
    print(
        "| Replaced by | Share | Draws | Size | Interval holds the share | Confirmed findings |\n|---|--:|--:|--:|--:|--:|",
    )?;
    for (corpus, column, value) in kinds.into_iter().chain([(&vaers, "died", "1")]).filter(|kind| kind.2.contains(only))
    {
        let is_of_kind =
            |note: &&Note| note.attribute(column).is_some_and(|values| values.split(';').any(|own| own == value));
        let (mut of_kind, mut others): (Vec<&Note>, Vec<&Note>) = corpus.notes().iter().partition(is_of_kind);
        let mut rng = noteshift::math::rng(seed, value);
        for share in SHARES {
            let (replaced, mut sums) = ((share * NOTES as f64) as usize, [0.0; 3]);
            for _ in 0..draws {
                of_kind.shuffle(&mut rng);
                others.shuffle(&mut rng);
                let a: Corpus = others[..NOTES].iter().copied().cloned().collect();
                let b: Corpus =
                    others[NOTES..2 * NOTES - replaced].iter().chain(&of_kind[..replaced]).copied().cloned().collect();
                let shift = pipeline.explain(&a, &b)?;
                sums[0] += shift.size.value;
                sums[1] += f64::from((shift.size.low..=shift.size.high).contains(&share));
                sums[2] += shift.findings.iter().filter(|finding| finding.confirmed).count() as f64;
            }
            let [size, held, places] = sums.map(|sum| sum / draws as f64);
            print(format_args!("| {column} = {value} | {share} | {draws} | {size:.3} | {held:.2} | {places:.1} |"))?;
        }
    }
    Ok(())
}
