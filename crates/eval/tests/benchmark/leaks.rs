//! Nothing but a method's own account can lift it above chance.

use noteshift_core::{Account, Corpus, Draw, Inducer, Note, Result};
use noteshift_eval::benchmark::Benchmark;
use noteshift_select::{MeanDifference, Probe, Random};
use rand::RngExt;

use crate::{Log, accuracy, cells, looks_for, method, sepsis, shift};

#[test]
fn a_coin_flip_scores_at_chance_for_every_method() {
    let mut rng = noteshift_math::rng(0, "coins");
    let flip = |note: &Note| {
        let (coin, dial) = (rng.random::<bool>(), rng.random::<f64>());
        note.clone().with_attribute("coin", coin.to_string()).with_attribute("dial", dial.to_string())
    };
    let corpus: Corpus = noteshift_synth::Ward::new().notes(6000, 1).notes().iter().map(flip).collect();
    let methods = Benchmark::builder().selector(MeanDifference::new()).selector(Probe::new()).selector(Random::new());
    let benchmark = methods.oracle().inducer(shift("coin", "0.9v0.1")).inducer(shift("dial", "T=5")).trials(40);
    for cell in benchmark.build().unwrap().run(&corpus).unwrap().cells {
        // 1,600 held-out notes give a standard error of 0.0125.
        assert!((accuracy(&cell) - 0.5).abs() < 0.045, "{cell:?}");
    }
}

/// Lists the held-out notes that are like A first.
struct Sorted;

impl Inducer for Sorted {
    fn feature(&self) -> &str {
        "place"
    }

    fn shift(&self) -> &str {
        "sorted"
    }

    fn draw(&self, corpus: &Corpus, _seed: u64) -> Result<Draw> {
        let part =
            |from: usize, level: f64| corpus.notes()[from..from + 100].iter().map(move |note| (note.clone(), level));
        Draw::new(part(0, 1.0), part(100, 0.0), part(200, 1.0).chain(part(300, 0.0)))
    }
}

#[test]
fn neither_ties_nor_order_tell_the_truth() {
    let by_order = |_: &[&str], _: &_| Ok((0..200).map(f64::from).collect());
    let benchmark = Benchmark::builder()
        .method(method("ties", |_| Ok(looks_for("", 1.0))))
        .method(method("silent", |_| Ok(Account::new())))
        .method(method("order", move |_| Ok(Account::new().with_scorer(by_order))));
    for cell in cells(benchmark.inducer(Sorted).trials(10)) {
        assert!((accuracy(&cell) - 0.5).abs() < 0.04, "{cell:?}");
    }
}

#[test]
fn a_method_sees_no_attribute_or_id() {
    let seen = Log::default();
    let log = seen.clone();
    cells(sepsis().method(method("nosy", move |pool| {
        pool.notes().iter().for_each(|note| log.push(format!("{} {:?}", note.id(), note.attribute("condition"))));
        Ok(Account::new())
    })));
    let seen = seen.take();
    assert_eq!((seen.len(), &*seen[0], &*seen[119]), (4 * 120, "A0 None", "B59 None"));
}

#[test]
fn every_method_gets_the_same_draws_whatever_else_runs() {
    let seen = Log::default();
    let spy = |name| {
        let log = seen.clone();
        method(name, move |pool| {
            log.push(pool.texts().rows().concat());
            Ok(Account::new())
        })
    };
    cells(sepsis().method(spy("one")).method(spy("two")));
    let both = seen.take();
    assert!(both.chunks(2).all(|pair| pair[0] == pair[1]) && both[0] != both[2]);

    let other_first =
        || Benchmark::builder().inducer(shift("age", "T=3")).inducer(shift("condition=sepsis", "0.9v0.1"));
    cells(other_first().trials(1).oracle().method(spy("three")));
    assert_eq!(seen.take()[1], both[0]);
    cells(other_first().trials(1).seed(1).method(spy("three")));
    assert_ne!(seen.take()[1], both[0]);
}
