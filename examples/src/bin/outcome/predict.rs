//! `outcome predict` and `outcome prototypes`.

use std::path::PathBuf;

use noteshift::Note;
use noteshift::eval::outcome::SavedModel;
use noteshift::ndarray::ArrayView1;
use noteshift::report::{Cell, Table, printable_json};
use noteshift::torch::{Device, Prototype, TrainedClassifier};
use noteshift_examples::{Bars, InputFlags, Outcome, check_output, print, tell};
use serde_json::{Map, json};

use crate::saved::LoadFlags;

/// A table of more labels than this would not fit a terminal.
const MOST_COLUMNS: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The folder that `outcome train` wrote
    dir: PathBuf,
    /// A CSV, TSV, JSON Lines, Parquet or Arrow file, or a folder of .txt files
    file: PathBuf,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Write a CSV file, with a column for each label, in place of the table
    #[arg(long, value_name = "F.csv")]
    out: Option<PathBuf>,
    #[command(flatten)]
    model: LoadFlags,
    #[command(flatten)]
    input: InputFlags,
}

pub(crate) fn run(flags: &Flags) -> Outcome {
    if let Some(out) = &flags.out {
        check_output(out, [&flags.file, &flags.dir.join("model.json")])?;
    }
    let saved = SavedModel::open(&flags.dir)?;
    let corpus = flags.input.reader()?.read(&flags.file)?;
    let predictions = flags.model.load(&saved)?.predict(&corpus.texts(), &Bars::default())?;
    let blank = corpus.notes().iter().filter(|note| note.is_blank()).count();
    if blank + predictions.truncated() > 0 {
        tell(format_args!(
            "warning: {blank} notes are blank, and {} were not read to their end",
            predictions.truncated()
        ));
    }

    let (labels, scores) = (saved.card().task().labels(), predictions.view());
    let rows = || corpus.notes().iter().zip(scores.outer_iter());
    if let Some(out) = &flags.out {
        noteshift::io::write_csv(out, |file| {
            file.row(["id"].into_iter().chain(labels.iter().map(String::as_str)))?;
            rows().try_for_each(|(note, row)| {
                file.row([note.id().to_owned()].into_iter().chain(row.iter().map(f32::to_string)))
            })
        })?;
    }
    if flags.json {
        let entry = |(note, row): (&Note, ArrayView1<'_, f32>)| {
            let scores: Map<_, _> =
                labels.iter().cloned().zip(row.iter().map(|&score| shortest(score).into())).collect();
            json!({"id": note.id(), "scores": scores})
        };
        print(printable_json(&rows().map(entry).collect()))
    } else if flags.out.is_some() {
        Ok(())
    } else {
        print(
            if labels.len() <= MOST_COLUMNS { every_label(labels, rows()) } else { likeliest(labels, rows()) }
                .terminal(),
        )
    }
}

/// The same number, without the digits that widening would add.
fn shortest(score: f32) -> f64 {
    score.to_string().parse().unwrap_or(score.into())
}

fn every_label<'a>(labels: &[String], rows: impl Iterator<Item = (&'a Note, ArrayView1<'a, f32>)>) -> Table {
    let row = |(note, scores): (&Note, ArrayView1<'a, f32>)| {
        [note.id().into()].into_iter().chain(scores.into_iter().map(|&score| Cell::number(shortest(score), 3)))
    };
    Table::new("", ["id"].into_iter().chain(labels.iter().map(String::as_str))).with_rows(rows.map(row))
}

fn likeliest<'a>(labels: &[String], rows: impl Iterator<Item = (&'a Note, ArrayView1<'a, f32>)>) -> Table {
    let row = |(note, scores): (&Note, ArrayView1<'_, f32>)| {
        let mut ranked: Vec<_> = labels.iter().zip(scores).collect();
        ranked.sort_by(|x, y| y.1.total_cmp(x.1));
        let top: Vec<_> = ranked[..MOST_COLUMNS].iter().map(|(label, score)| format!("{label} {score:.2}")).collect();
        [note.id().into(), top.join(", ").into()]
    };
    Table::new("", ["id", "likeliest labels"]).with_rows(rows.map(row)).with_note("--json and --out give every label.")
}

#[derive(clap::Args)]
pub(crate) struct PrototypeFlags {
    /// The folder that `outcome train --kind proto` wrote
    dir: PathBuf,
    /// Print JSON, with each word's attention and each note's spans, in place of the table
    #[arg(long)]
    json: bool,
}

pub(crate) fn prototypes(flags: &PrototypeFlags) -> Outcome {
    let saved = SavedModel::open(&flags.dir)?;
    if saved.card().kind() != "proto" {
        return Err(format!(
            "{} holds a {} model; only a proto model has prototypes",
            flags.dir.display(),
            saved.card().kind()
        )
        .into());
    }
    let model = TrainedClassifier::load(saved.card(), saved.files(), Device::Cpu)?;
    if flags.json {
        return print(printable_json(&json!({"schema": 1, "prototypes": model.prototypes()})));
    }
    let row = |prototype: &Prototype| {
        let words: Vec<&str> = prototype.words.iter().map(|word| word.word.as_str()).collect();
        let ids: Vec<&str> = prototype.notes.iter().map(|note| note.id.as_str()).collect();
        [prototype.label.as_str().into(), words.join(", ").into(), ids.join(", ").into()]
    };
    print(
        Table::new("", ["label", "attended words", "prototypical notes"])
            .with_rows(model.prototypes().iter().map(row))
            .terminal(),
    )
}
