//! Drawing two sides and held-out notes with a known shift, as SIReNs does.

use noteshift::{Corpus, Note};
use noteshift_math::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::Gumbel;

pub(crate) const SIDE: usize = 500;
/// Held-out notes of each kind.
pub(crate) const HELD_OUT: usize = 100;

/// Three disjoint sets. The first half of the held-out notes has the feature, or a high value of it.
pub(crate) struct Draw {
    pub(crate) a: Corpus,
    pub(crate) b: Corpus,
    pub(crate) held_out: Corpus,
}

fn take(notes: &mut Vec<&Note>, count: usize) -> Vec<Note> {
    notes.drain(..count).cloned().collect()
}

/// Sides with exact prevalences of a 0/1 feature.
pub(crate) fn binary(notes: &[(&Note, f64)], prevalences: [f64; 2], rng: &mut Rng) -> Draw {
    let [mut with, mut without] = [1.0, 0.0].map(|wanted| {
        let mut stratum: Vec<&Note> = notes.iter().filter(|note| note.1 == wanted).map(|note| note.0).collect();
        stratum.shuffle(rng);
        stratum
    });
    let mut mix =
        |count: usize, total: usize| Corpus::new([take(&mut with, count), take(&mut without, total - count)].concat());
    let [a, b] = prevalences.map(|share| mix((share * SIDE as f64).round() as usize, SIDE));
    Draw { a, b, held_out: mix(HELD_OUT, 2 * HELD_OUT) }
}

/// A drawn with the weight exp(T · rank / N), and B uniformly from the rest.
pub(crate) fn continuous(notes: &[(&Note, f64)], temperature: f64, rng: &mut Rng) -> Draw {
    let mut ranked = notes.to_vec();
    ranked.shuffle(rng);
    ranked.sort_by(|x, y| x.1.total_cmp(&y.1));
    let count = ranked.len();
    let mut quartile = |first: usize| {
        let mut ranks: Vec<usize> = (first..first + count / 4).collect();
        ranks.shuffle(rng);
        ranks[..HELD_OUT].to_vec()
    };
    let held_out = [quartile(count - count / 4), quartile(0)].concat();

    // Taking the largest log weights plus Gumbel noise samples without replacement.
    let gumbel = Gumbel::new(0.0, 1.0).expect("the scale is positive");
    let keyed = |rank: usize| (temperature * rank as f64 / count as f64 + rng.sample(gumbel), ranked[rank].0);
    let mut rest: Vec<(f64, &Note)> = (0..count).filter(|rank| !held_out.contains(rank)).map(keyed).collect();
    rest.sort_by(|x, y| y.0.total_cmp(&x.0));
    let mut rest: Vec<&Note> = rest.into_iter().map(|(_, note)| note).collect();
    let a = Corpus::new(take(&mut rest, SIDE));
    rest.shuffle(rng);
    Draw {
        a,
        b: Corpus::new(take(&mut rest, SIDE)),
        held_out: held_out.iter().map(|&rank| ranked[rank].0.clone()).collect(),
    }
}
