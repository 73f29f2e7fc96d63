//! Runs the benchmark: scores a method of our own beside mean difference and the oracle, on synthetic notes.

use noteshift::benchmark::{self, Benchmark};
use noteshift::induce::{Feature, Induction, ShiftRule};
use noteshift::{Account, Method, Pool, Progress, Result, Side, select::MeanDifference, synth::Ward};

/// Names the one word, of those in A's first 20 notes, that most favours A.
struct OneWord;

impl Method for OneWord {
    fn name(&self) -> &str {
        "one word"
    }

    fn account(&self, pool: &Pool<'_>, _seed: u64, _progress: &dyn Progress) -> Result<Account> {
        let texts = pool.texts().rows();
        let uses = |word: &str, side| texts[pool.rows(side)].iter().filter(|text| text.contains(word)).count() as i64;
        let words = texts.iter().take(20).flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
        let word = words.max_by_key(|word| uses(word, Side::A) - uses(word, Side::B)).unwrap_or_default().to_owned();
        // A language model judges the words, and the offline judge the scorer.
        let account = Account::new().with_explanation(format!("The notes of set A more often say “{word}”."));
        Ok(account.with_scorer(move |texts, _| Ok(texts.iter().map(|text| f64::from(text.contains(&word))).collect())))
    }
}

fn main() -> Result<()> {
    let shift = Induction::new(Feature::equals("condition", "sepsis"), ShiftRule::prevalences(0.6, 0.4)?);
    let methods = Benchmark::builder().method(OneWord).selector(MeanDifference::new()).oracle();
    let results = methods.inducer(shift.with_sizes(100, 100)?).trials(10).build()?.run(&Ward::new().notes(2000, 0))?;
    println!("{}", benchmark::page(&results).terminal());
    Ok(())
}
