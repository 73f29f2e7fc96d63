//! Running the trials that are left.

use noteshift_core::{Encoder, Error, Note, Pool, Result, Side, Silent};

use super::journal::Journal;
use super::known::Known;
use super::mmd::Mmd;
use super::plan::Sheet;
use super::scores::{Scores, purity};
use super::trial::Trial;
use super::{Benchmark, Plan, Results};

/// After this many failed trials in a row, the language model is taken to be out of reach.
const MOST_FAILURES_IN_A_ROW: usize = 10;

impl Plan<'_> {
    /// Encodes each drawn note once, and runs the trials that are left.
    ///
    /// A failed call to a language model does not cost the results. Its trial is counted as failed, with a warning, and is
    /// tried again when the run is resumed. Ten such trials in a row end the run early.
    pub fn run(self) -> Result<Results> {
        let (left, Self { benchmark, corpus, journal, mut sheets, texts }) = (self.trials_left(), self);
        let known = Known::new(&benchmark.encoder, texts.iter(), &benchmark.progress)?;
        let mut run = Run { benchmark, journal, known, warnings: Vec::new(), failures_in_a_row: 0 };

        benchmark.progress.start("Running trials", left as u64);
        let outcome = benchmark.inducers.iter().zip(&mut sheets).try_for_each(|(inducer, sheets)| {
            let mut pending = sheets.iter_mut().enumerate().filter(|(_, sheet)| !sheet.is_done());
            pending
                .try_for_each(|(number, sheet)| run.fill(sheet, &Trial::new(inducer, &corpus, benchmark.seed, number)?))
        });
        benchmark.progress.finish();
        outcome?;

        let mut results = Results::new(benchmark, &corpus, &sheets);
        results.tally.truncated = run.known.truncated();
        results.warnings = [corpus.warnings(), &run.warnings].concat();
        Ok(results)
    }
}

struct Run<'a> {
    benchmark: &'a Benchmark,
    journal: Journal<'a>,
    known: Known<'a>,
    warnings: Vec<String>,
    failures_in_a_row: usize,
}

impl Run<'_> {
    fn fill(&mut self, sheet: &mut Sheet, trial: &Trial) -> Result<()> {
        let benchmark = self.benchmark;
        let [a, b] = [Side::A, Side::B].map(|side| trial.blinded(side));
        let texts: Vec<&str> = a.iter().chain(&b).map(Note::text).collect();
        let pool = Pool::new(&a, &b, self.known.encode(&texts, &Silent)?)?;
        if sheet.mmd.value.is_none() {
            self.journal.write(sheet.mmd.key, sheet.mmd.value.insert(Mmd::of(&pool)));
        }
        for (slot, (entrant, k)) in sheet.scores.iter_mut().zip(benchmark.entries()) {
            if slot.value.is_some() || self.failures_in_a_row == MOST_FAILURES_IN_A_ROW {
                continue;
            }
            Error::check_cancelled(&benchmark.progress)?;
            let (account, selection) = entrant.account(trial, &pool, k, &benchmark.progress)?;
            match benchmark.judged(account, trial, &self.known) {
                Ok(scores) => {
                    let purity = selection.map(|selection| purity(trial, &pool, &selection));
                    self.journal.write(slot.key, slot.value.insert(Scores { purity, ..scores }));
                    self.failures_in_a_row = 0;
                }
                Err(error @ Error::Stage(_)) if benchmark.judge.is_language_model() => self.failed(&error),
                Err(error) => return Err(error),
            }
            benchmark.progress.advance(1);
        }
        Ok(())
    }

    fn failed(&mut self, error: &Error) {
        self.warn(format!("a trial failed, and was not scored: {error}"));
        self.failures_in_a_row += 1;
        if self.failures_in_a_row == MOST_FAILURES_IN_A_ROW {
            self.warn(format!("{MOST_FAILURES_IN_A_ROW} trials in a row failed, so the rest were not run"));
        }
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.benchmark.progress.warn(&warning);
            self.warnings.push(warning);
        }
    }
}
