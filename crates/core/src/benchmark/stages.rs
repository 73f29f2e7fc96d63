//! The traits of a benchmark.

use crate::{Account, Corpus, Draw, Encoder, Pool, Progress, Result};

/// Draws two sides that differ in a known way, and held-out notes on which to test what a method says about them.
///
/// ```
/// use noteshift_core::{Corpus, Draw, Inducer, Note, Result};
///
/// /// Writes A's notes, and every other held-out note, in capitals.
/// struct Capitals;
///
/// impl Inducer for Capitals {
///     fn feature(&self) -> &str {
///         "capitals"
///     }
///
///     fn shift(&self) -> &str {
///         "1 v 0"
///     }
///
///     fn draw(&self, corpus: &Corpus, seed: u64) -> Result<Draw> {
///         let plain = |note: &Note| (note.clone(), 0.0);
///         let loud = |note: &Note| (Note::new(note.id(), note.text().to_uppercase()), 1.0);
///         let fours = || corpus.notes().chunks_exact(4).skip(seed as usize % 2).step_by(2);
///         let held_out = fours().flat_map(|four| [loud(&four[2]), plain(&four[3])]);
///         let draw = Draw::new(fours().map(|four| loud(&four[0])), fours().map(|four| plain(&four[1])), held_out)?;
///         Ok(draw.with_truth("The notes of set A are in capitals."))
///     }
/// }
///
/// let corpus: Corpus = (0..8).map(|row| Note::new(row.to_string(), format!("Bed {row}."))).collect();
/// assert_eq!(Capitals.draw(&corpus, 0)?.held_out().texts(), ["BED 2.", "Bed 3."]);
/// # Ok::<(), noteshift_core::Error>(())
/// ```
pub trait Inducer: Send + Sync {
    /// The name of the feature that shifts, such as `died`.
    fn feature(&self) -> &str;

    /// How it shifts, such as `0.9 v 0.1`.
    fn shift(&self) -> &str;

    /// One draw. The same corpus and seed must give the same draw.
    fn draw(&self, corpus: &Corpus, seed: u64) -> Result<Draw>;
}

/// A way to say how two sides differ. A [`Selector`](crate::Selector) can enter a benchmark as it is.
///
/// ```
/// use noteshift_core::{Account, Method, Pool, Progress, Result};
///
/// /// Always says that A's notes are longer.
/// struct Longer;
///
/// impl Method for Longer {
///     fn name(&self) -> &str {
///         "longer"
///     }
///
///     fn account(&self, _pool: &Pool<'_>, _seed: u64, _progress: &dyn Progress) -> Result<Account> {
///         let account = Account::new().with_explanation("The notes of set A are longer.");
///         Ok(account.with_scorer(|texts, _embeddings| Ok(texts.iter().map(|text| text.len() as f64).collect())))
///     }
/// }
/// ```
pub trait Method: Send + Sync {
    /// The name that results record. Stored trials are known by it, so it should change with the method's settings.
    fn name(&self) -> &str;

    /// All that the method has to say about the pool. All randomness comes from `seed`.
    fn account(&self, pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Account>;
}

/// Scores a method's account of a shift. It is never told which held-out notes are which.
///
/// `Ok(None)` stands for a reply that cannot be used, which a benchmark counts and does not score.
///
/// ```
/// use noteshift_core::{Account, Encoder, Judge, Result, Side};
///
/// /// Gives a note to A if it shares a long word with one of A's passages.
/// struct SharedWord;
///
/// impl Judge for SharedWord {
///     fn name(&self) -> &str {
///         "shared word"
///     }
///
///     fn assign(&self, account: &Account, notes: &[&str], _: &dyn Encoder, _seed: u64) -> Result<Option<Vec<bool>>> {
///         let is_known = |word: &str| account.passages(Side::A).iter().any(|passage| passage.contains(word));
///         Ok(Some(notes.iter().map(|note| note.split(' ').any(|word| word.len() > 8 && is_known(word))).collect()))
///     }
/// }
/// ```
pub trait Judge: Send + Sync {
    /// The name that every table of results shows.
    fn name(&self) -> &str;

    /// Whether this is a language model. If so, every account that it sees has an explanation, and it is asked to
    /// [`grade`](Self::grade) that. It is not by default.
    fn is_language_model(&self) -> bool {
        false
    }

    /// For each of the shuffled `notes`, whether the account marks it as one of A's. Half of them are.
    ///
    /// `encoder` is the benchmark's, and already holds the vectors of whole notes.
    fn assign(&self, account: &Account, notes: &[&str], encoder: &dyn Encoder, seed: u64) -> Result<Option<Vec<bool>>>;

    /// How well an explanation names the true shift, on SIReNs's rubric from −3 to +3.
    fn grade(&self, _explanation: &str, _truth: &str, _seed: u64) -> Result<Option<i8>> {
        Ok(None)
    }
}
