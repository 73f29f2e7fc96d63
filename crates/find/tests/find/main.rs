//! The finders and the search, on planted shifts.

mod claims;
mod finders;
mod numbers;
mod rules;
mod search;
mod words;

use noteshift_core::{Corpus, Encoder, Finding, FindingKind, Note, Pool, Side, Silent, Verdict};
use noteshift_find::{Findings, Search};
use noteshift_synth::Ward;
use noteshift_text::Lexical;

/// Synthetic notes, each rewritten by `edit`, which is given its row and text.
fn ward(count: usize, seed: u64, edit: impl Fn(usize, &str) -> String) -> Corpus {
    let notes = Ward::new().notes(count, seed);
    notes.notes().iter().enumerate().map(|(row, note)| Note::new(note.id(), edit(row, note.text()))).collect()
}

fn unchanged(_: usize, text: &str) -> String {
    text.to_owned()
}

fn pool<'a>(a: &'a Corpus, b: &'a Corpus) -> Pool<'a> {
    let embeddings = Lexical::new().encode(&[a.texts(), b.texts()].concat(), &Silent).unwrap();
    Pool::new(a.notes(), b.notes(), embeddings).unwrap()
}

/// Searches, and checks what must hold of every list.
fn search(a: &Corpus, b: &Corpus) -> Findings {
    let findings = Search::new(0.05).unwrap().run(&pool(a, b), Verdict::Shifted, 0, &Silent).unwrap();
    assert!(findings.list().len() <= 12 && findings.list().is_sorted_by_key(|finding| !finding.confirmed));
    for finding in findings.list() {
        assert!((finding.interval.low..=finding.interval.high).contains(&(finding.value_a - finding.value_b)));
        assert!(!finding.evidence.is_empty(), "{}", finding.label);
        for evidence in &finding.evidence {
            let side = if evidence.side == Side::A { a } else { b };
            let note = side.notes().iter().find(|note| note.id() == evidence.id).unwrap();
            assert_eq!(evidence.span.slice(note.text()), Some(&*evidence.text));
        }
    }
    findings
}

/// The confirmed finding of one of some kinds whose label has `words`.
#[track_caller]
fn confirmed<'a>(findings: &'a Findings, kinds: &[FindingKind], side: Side, words: &str) -> &'a Finding {
    let fits = |f: &&Finding| f.confirmed && kinds.contains(&f.kind) && f.more_in == side && f.label.contains(words);
    let listed: Vec<_> =
        findings.list().iter().map(|f| format!("{} {} {}: {}", f.kind, f.more_in, f.p_value, f.label)).collect();
    let Some(finding) = findings.list().iter().find(fits) else { panic!("no “{words}” in {listed:#?}") };
    finding
}

fn confirmed_labels(findings: &Findings) -> Vec<&str> {
    findings.list().iter().filter(|finding| finding.confirmed).map(|finding| finding.label.as_str()).collect()
}

const WORDING: [FindingKind; 2] = [FindingKind::Term, FindingKind::Theme];
