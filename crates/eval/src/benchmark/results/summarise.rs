//! From trials to means.

use noteshift_core::{Corpus, Inducer, Separation, Tally};

use super::{BenchmarkSettings, InducedShift, Mean, MethodScores, Purity, Results};
use crate::benchmark::plan::Sheet;
use crate::benchmark::scores::Scores;
use crate::benchmark::{Benchmark, Entrant};

impl Results {
    pub(in crate::benchmark) fn new(benchmark: &Benchmark, corpus: &Corpus, sheets: &[Vec<Sheet>]) -> Self {
        let by_inducer = || benchmark.inducers.iter().zip(sheets);
        let cells = by_inducer().flat_map(|(inducer, sheets)| {
            benchmark.entries().into_iter().enumerate().map(move |(index, entry)| cell(inducer, entry, sheets, index))
        });
        Self {
            cells: cells.collect(),
            shifts: by_inducer().map(|(inducer, sheets)| shift(inducer, sheets)).collect(),
            tally: Tally::of(corpus),
            warnings: Vec::new(),
            settings: BenchmarkSettings {
                version: env!("CARGO_PKG_VERSION").to_owned(),
                seed: benchmark.seed,
                trials: benchmark.trials,
                encoder: benchmark.encoder.info(),
                judge: benchmark.judge.name().to_owned(),
                explainer: benchmark.explainer.as_ref().map(|explainer| explainer.name().to_owned()),
            },
        }
    }
}

fn cell(
    inducer: &dyn Inducer,
    (entrant, k): (&Entrant, Option<usize>),
    sheets: &[Sheet],
    index: usize,
) -> MethodScores {
    let scores: Vec<Scores> = sheets.iter().filter_map(|sheet| sheet.scores[index].value).collect();
    let share_right = |sheet: &Sheet| Some(sheet.scores[index].value?.right? as f64 / sheet.sizes[2] as f64);
    let mut accuracy = Mean::of(sheets.iter().filter_map(share_right));
    if let Some(Mean { mean, se, .. }) = &mut accuracy {
        se.get_or_insert((*mean * (1.0 - *mean) / sheets[0].sizes[2] as f64).sqrt());
    }
    let count = |which: usize| Mean::of(scores.iter().filter_map(|scores| Some(scores.purity?[which] as f64)));
    let purity = || Some(Purity { by_side: [count(0)?, count(1)?], by_feature: [count(2)?, count(3)?] });
    MethodScores {
        feature: inducer.feature().to_owned(),
        shift: inducer.shift().to_owned(),
        method: entrant.name().to_owned(),
        k,
        accuracy,
        rubric: Mean::of(scores.iter().filter_map(|scores| scores.rubric).map(f64::from)),
        purity: purity(),
        trials: scores.len(),
        unusable: scores.iter().map(|scores| scores.unusable).sum(),
        failed: sheets.len() - scores.len(),
    }
}

fn shift(inducer: &dyn Inducer, sheets: &[Sheet]) -> InducedShift {
    let mut separations = sheets[0].separations.clone();
    for (index, separation) in separations.iter_mut().enumerate() {
        let mean = |field: fn(&Separation) -> f64| {
            let values = sheets.iter().filter_map(|sheet| sheet.separations.get(index)).map(field);
            Mean::of(values).map_or(f64::NAN, |estimate| estimate.mean)
        };
        (separation.mean_a, separation.mean_b) = (mean(|trial| trial.mean_a), mean(|trial| trial.mean_b));
        separation.auroc = mean(|trial| trial.auroc);
    }
    let mmds = || sheets.iter().filter_map(|sheet| sheet.mmd.value);
    let [notes_a, notes_b, held_out] = sheets[0].sizes;
    InducedShift {
        feature: inducer.feature().to_owned(),
        shift: inducer.shift().to_owned(),
        notes_a,
        notes_b,
        held_out,
        missing: sheets[0].missing,
        separations,
        mmd_biased: Mean::of(mmds().map(|mmd| mmd.biased.into())),
        mmd_unbiased: Mean::of(mmds().map(|mmd| mmd.unbiased.into())),
    }
}
