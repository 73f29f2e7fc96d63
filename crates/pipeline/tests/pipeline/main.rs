//! The main job, from end to end.

mod archive;
mod cancel;
mod columns;
mod copied;
mod encoder_spec;
mod explainer;
mod false_alarms;
mod feed;
mod in_tokio;
mod inputs;
mod real_data;
mod scratch;
mod size;
mod stages;
mod steps;

use noteshift::{Corpus, Note, Pipeline, Shift};

fn corpus<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> Corpus {
    texts.into_iter().enumerate().map(|(row, text)| Note::new(row.to_string(), text.as_ref())).collect()
}

fn explain(a: &Corpus, b: &Corpus) -> Shift {
    Pipeline::builder().build().unwrap().explain(a, b).unwrap()
}

fn confirmed_labels(shift: &Shift) -> Vec<&str> {
    shift.findings.iter().filter(|finding| finding.confirmed).map(|finding| finding.label.as_str()).collect()
}
