//! One draw, which every method shares.

use noteshift_core::{Corpus, Draw, Error, Inducer, Note, Result, Side};
use rand::seq::SliceRandom;

use noteshift_io::digest;

pub(super) struct Trial {
    pub(super) draw: Draw,
    /// For methods and judges. It is not the draw's, so they cannot make that again.
    pub(super) seed: u64,
}

impl Trial {
    /// The draw depends on the shift's name and the trial's number, and not on what else the benchmark runs.
    pub(super) fn new(inducer: &dyn Inducer, corpus: &Corpus, seed: u64, number: usize) -> Result<Self> {
        let hash = digest([inducer.feature(), inducer.shift(), &seed.to_string(), &number.to_string()]);
        let (seeds, _) = hash.as_bytes().as_chunks::<8>();
        let draw = inducer.draw(corpus, u64::from_le_bytes(seeds[0]))?;
        if draw.held_out().is_empty() {
            return Err(Error::setting("held_out", "must be at least 2"));
        }
        // Some LLM servers refuse a seed beyond 32 bits.
        Ok(Self { draw, seed: u64::from_le_bytes(seeds[1]) >> 33 })
    }

    /// A's notes, then B's, then the held-out ones.
    pub(super) fn notes(&self) -> impl Iterator<Item = &Note> {
        [self.draw.side(Side::A), self.draw.side(Side::B), self.draw.held_out()].into_iter().flat_map(Corpus::notes)
    }

    /// A side's notes without their ids and attributes, which could give the feature away.
    pub(super) fn blinded(&self, side: Side) -> Vec<Note> {
        let blind = |(row, note): (usize, &Note)| {
            note.group().into_iter().fold(Note::new(format!("{side}{row}"), note.text()), Note::with_group)
        };
        self.draw.side(side).notes().iter().enumerate().map(blind).collect()
    }

    /// The true level of each row of the pool.
    pub(super) fn levels(&self) -> Vec<f64> {
        [self.draw.levels(Side::A), self.draw.levels(Side::B)].concat()
    }

    /// The held-out texts, and whether each is like A, shuffled whatever order the inducer gave them in.
    pub(super) fn held_out(&self) -> (Vec<&str>, Vec<bool>) {
        let mut notes: Vec<_> = self.draw.held_out().texts().into_iter().zip(self.draw.held_out_like_a()).collect();
        notes.shuffle(&mut noteshift_math::rng(self.seed, "order of held-out notes"));
        notes.into_iter().unzip()
    }

    /// A hash of everything in the draw that can change a score.
    pub(super) fn digest(&self) -> blake3::Hash {
        let truth =
            (self.seed, self.draw.side(Side::A).len(), self.levels(), self.draw.held_out_like_a(), self.draw.truth());
        let truth = serde_json::json!(truth).to_string();
        digest(self.notes().flat_map(|note| [note.text(), note.group().unwrap_or_default()]).chain([truth.as_str()]))
    }
}
