//! The runner's side of a judge that is a language model.

use std::sync::atomic::{AtomicUsize, Ordering};

use noteshift_core::{Account, Brief, Encoder, Error, Explainer, Judge, Result, Side};
use noteshift_eval::benchmark::BenchmarkBuilder;
use noteshift_select::MeanDifference;

use crate::{Log, corpus, sepsis, shift};

/// Explains and judges by the word "sepsis". Its calls are logged, and end as `outcome` says for their number.
struct Model {
    log: Log,
    calls: AtomicUsize,
    outcome: fn(usize) -> Result<Option<()>>,
}

impl Model {
    fn call(&self, what: &str) -> Result<Option<()>> {
        self.log.push(what);
        (self.outcome)(self.calls.fetch_add(1, Ordering::Relaxed))
    }
}

impl Explainer for Model {
    fn name(&self) -> &str {
        "model"
    }

    fn explain(&self, brief: &Brief) -> Result<String> {
        self.call("explain")?;
        Ok(brief.passages(Side::A)[0].to_string())
    }
}

impl Judge for Model {
    fn name(&self) -> &str {
        "model"
    }

    fn is_language_model(&self) -> bool {
        true
    }

    fn assign(&self, account: &Account, notes: &[&str], _: &dyn Encoder, _: u64) -> Result<Option<Vec<bool>>> {
        let is_named = account.explanation().unwrap().contains("sepsis");
        Ok(self.call("assign")?.map(|()| notes.iter().map(|note| is_named && note.contains("sepsis")).collect()))
    }

    fn grade(&self, explanation: &str, truth: &str, _: u64) -> Result<Option<i8>> {
        Ok(self.call("grade")?.map(|()| if explanation == truth { 3 } else { 2 }))
    }
}

fn with_model(builder: BenchmarkBuilder, log: &Log, outcome: fn(usize) -> Result<Option<()>>) -> BenchmarkBuilder {
    let model = std::sync::Arc::new(Model { log: log.clone(), calls: AtomicUsize::new(0), outcome });
    builder.explainer(model.clone()).judge(model)
}

#[test]
fn the_plan_states_the_calls_before_any_is_made() {
    let (log, corpus) = (Log::default(), corpus());
    let builder = sepsis().inducer(shift("age", "none")).selector(MeanDifference::new()).oracle().ks([1, 2]);
    let benchmark = with_model(builder, &log, |_| Ok(Some(()))).build().unwrap();
    let plan = benchmark.plan(&corpus).unwrap();
    assert_eq!((plan.llm_calls(), log.take().len()), (4 * (3 + 3 + 2) + 4 * (2 + 2 + 1), 0));

    let results = plan.run().unwrap();
    assert_eq!(log.take().len(), 52);
    let rubric: Vec<_> = results.cells.iter().map(|cell| cell.rubric.map(|grade| grade.mean)).collect();
    assert_eq!(rubric, [Some(2.0), Some(2.0), Some(3.0), None, None, None]);
    assert!(results.cells[..3].iter().all(|cell| cell.accuracy.unwrap().mean == 1.0));
    assert_eq!((&*results.settings.judge, results.settings.explainer.as_deref()), ("model", Some("model")));
}

#[test]
fn an_unusable_reply_is_counted_and_lowers_no_mean() {
    let builder = with_model(sepsis().oracle(), &Log::default(), |call| Ok((call % 3 > 0).then_some(())));
    let cell = crate::cells(builder).remove(0);
    let (accuracy, rubric) = (cell.accuracy.unwrap(), cell.rubric.unwrap());
    assert_eq!((accuracy.mean, accuracy.trials, rubric.mean, rubric.trials), (1.0, 2, 3.0, 3));
    assert_eq!((cell.trials, cell.unusable, cell.failed), (4, 3, 0));
}

#[test]
fn a_server_that_goes_down_costs_only_the_trials_left() {
    let (folder, log) = (tempfile::tempdir().unwrap(), Log::default());
    let builder = || sepsis().oracle().trials(20).resume_in(folder.path());
    let down =
        with_model(builder(), &log, |call| if call < 6 { Ok(Some(())) } else { Err(Error::stage("it is down")) });
    let results = down.build().unwrap().run(&corpus()).unwrap();
    assert_eq!((results.cells[0].trials, results.cells[0].failed, log.take().len()), (3, 17, 6 + 10));
    assert!(results.warnings.len() == 2 && results.warnings[0].ends_with("it is down"), "{:?}", results.warnings);

    let cell = crate::cells(with_model(builder(), &log, |_| Ok(Some(())))).remove(0);
    assert_eq!((cell.trials, cell.failed, log.take().len()), (20, 0, 2 * 17));
}
