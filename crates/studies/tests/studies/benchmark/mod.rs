//! Our findings in the benchmark, and its reports.

use noteshift::benchmark::{self, Benchmark, BenchmarkBuilder, Results};
use noteshift::induce::Feature;
use noteshift::select::MeanDifference;
use noteshift::{Corpus, Inducer, Note, Pipeline};
use rand::RngExt;

fn corpus() -> Corpus {
    let mut rng = noteshift_math::rng(0, "coins");
    let flip = |note: &Note| note.clone().with_attribute("coin", rng.random::<bool>().to_string());
    noteshift::synth::Ward::new().notes(3000, 0).notes().iter().map(flip).collect()
}

fn run(builder: BenchmarkBuilder, features: &[Feature], change: &str) -> Results {
    let corpus = corpus();
    let inductions = benchmark::inductions(&corpus, features, &[change.parse().unwrap()]).unwrap();
    let builder = inductions.into_iter().fold(builder, |all, one| all.inducer(one.with_sizes(60, 200).unwrap()));
    builder.build().unwrap().run(&corpus).unwrap()
}

#[test]
fn findings_find_a_planted_shift_and_not_a_coin_flip() {
    let builder = Benchmark::builder().method(Pipeline::builder().build().unwrap()).trials(6);
    let cells = run(builder, &[Feature::equals("condition", "sepsis"), Feature::column("coin")], "0.9v0.1").cells;
    let [sepsis, coin] = [0, 1].map(|cell| cells[cell].accuracy.unwrap().mean);
    assert!(sepsis > 0.95 && (coin - 0.5).abs() < 0.05, "{sepsis} {coin}");
}

#[test]
fn each_feature_gets_the_shifts_that_suit_it() {
    let shifts = |features: &[&str], changes: &[&str]| {
        let features: Vec<_> = features.iter().map(|name| Feature::column(name)).collect();
        let changes: Vec<_> = changes.iter().map(|change| change.parse().unwrap()).collect();
        let inductions = benchmark::inductions(&corpus(), &features, &changes).ok()?;
        Some(inductions.iter().map(Inducer::shift).collect::<Vec<_>>().join("; "))
    };
    assert_eq!(shifts(&["coin", "age"], &["T=2"]).unwrap(), "0.9 v 0.1; 0.6 v 0.4; 0.3 v 0; T = 2");
    assert_eq!(shifts(&["age"], &[]).unwrap(), "T = 0.8; T = 1; T = 3; T = 5");
    assert_eq!(shifts(&["coin", "age"], &["none"]).unwrap(), "none; none");
    assert_eq!(shifts(&["age"], &["0.9v0.1"]), None);
}

#[test]
fn reports_name_the_judge_and_keep_names_as_text() {
    let feature = Feature::from_fn("=<b>x", |note| Some(f64::from(note.text().contains("sepsis"))));
    let builder = Benchmark::builder().selector(MeanDifference::new()).oracle().ks([3, 5]).trials(2);
    let results = run(builder, &[feature], "0.9v0.1");
    let files = benchmark::files(&results);
    let file = |name: &str| &files.iter().find(|file| file.0 == name).unwrap().1;

    let oracle = results.cells[2].accuracy.unwrap();
    let row = format!("'=<b>x,0.9 v 0.1,oracle,,{},{},", oracle.mean, oracle.se.unwrap());
    assert!(file("results.csv").lines().any(|line| line.starts_with(&row) && line.ends_with(",2,0,0,offline")));
    assert_eq!(file("results.md").matches("Judge: offline").count(), 3);
    for plot in ["accuracy-by-feature.svg", "accuracy-by-shift.svg", "accuracy-by-k.svg", "mmd.svg"] {
        assert!(file("results.md").contains(plot) && file(plot).starts_with("<svg") && !file(plot).contains("<b>"));
    }
    assert!(!file("results.html").contains("<b>x") && files.iter().all(|file| !file.1.contains("sepsis")));
}
