//! The rationale selector.

use ndarray::Array2;
use noteshift_core::{Embeddings, Note, Pool, Selection, Selector, Side, Silent, Span};
use noteshift_torch::{Bert, DEFAULT_MODEL, Rationale};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::planted::tiny;
use crate::support::*;

const PHRASE: &str = "brought a guitar";
const SENTENCES: [&str; 8] = [
    "Temp was 37.2 °C on arrival.",
    "She denies chest pain or cough.",
    "The wound looks clean and dry.",
    "Ménière's disease is stable.",
    "He walked in the hall twice.",
    "Lisinopril was held overnight.",
    "Her daughter will visit today.",
    "Labs are to be repeated.",
];

fn notes<T: Into<String>>(texts: impl IntoIterator<Item = T>) -> Vec<Note> {
    texts.into_iter().map(|text| Note::new("", text.into())).collect()
}

fn pool<'a>(a: &'a [Note], b: &'a [Note]) -> Pool<'a> {
    Pool::new(a, b, Embeddings::new(Array2::zeros((a.len() + b.len(), 1))).unwrap()).unwrap()
}

fn covers(spans: &[Span], inner: Span) -> bool {
    spans.iter().any(|span| span.join(inner) == *span)
}

/// The sides differ only in three words of one sentence, so neither length nor position gives them away.
#[test]
fn the_spans_find_a_planted_phrase() {
    let mut rng = noteshift_math::rng(0, "planted phrase");
    let mut side = |share: f64| {
        notes((0..40).map(|_| {
            let mut sentences: Vec<&str> = (0..5).map(|_| *SENTENCES.choose(&mut rng).unwrap()).collect();
            let own = format!("A friend {} later.", if rng.random_bool(share) { PHRASE } else { "called the ward" });
            sentences.insert(rng.random_range(0..=5), &own);
            sentences.join(" ")
        }))
    };
    let (a, b) = (side(0.9), side(0.1));
    let (pool, heard) = (pool(&a, &b), Heard::default());
    let bert = || Bert::pretrained(DEFAULT_MODEL).unwrap();
    let snippets = Rationale::snippet(bert()).select(&pool, 5, 0, &heard).unwrap();
    let tasks = heard.0.lock().unwrap().tasks.len();
    let contexts = Rationale::context(bert()).select(&pool, 5, 0, &heard).unwrap();
    assert_eq!(heard.0.lock().unwrap().tasks.len(), tasks, "the second selector trained again");

    assert_eq!((snippets.picks(Side::A).len(), snippets.picks(Side::B).len()), (5, 5));
    for (snippet, context) in snippets.picks(Side::A).iter().zip(contexts.picks(Side::A)) {
        let text = pool.notes()[snippet.row()].text();
        let passages: Vec<&str> = snippet.spans().iter().map(|span| span.slice(text).unwrap()).collect();
        assert!(passages.iter().any(|passage| passage.contains("guitar")), "{passages:?}");
        assert!(passages.concat().len() * 2 < text.len(), "{passages:?}");
        assert!(snippet.score() > 0.5 && (snippet.row(), snippet.score()) == (context.row(), context.score()));
        assert!(snippet.spans().iter().all(|&span| covers(context.spans(), span)));
    }
    assert!(
        snippets
            .picks(Side::B)
            .iter()
            .all(|pick| pick.score() < 0.5 && !pool.notes()[pick.row()].text().contains(PHRASE))
    );
}

fn select(selector: Rationale, pool: &Pool<'_>, k: usize, seed: u64) -> Selection {
    selector.with_recipe(Rationale::recipe().with_batch(400)).unwrap().select(pool, k, seed, &Silent).unwrap()
}

/// Each word is one token of the tiny model, and the notes fill several of its windows.
#[test]
fn a_snippet_is_a_fifth_of_the_tokens_and_its_context_twenty_more_on_each_side() {
    let side = |word: &str| {
        notes((0..4).map(|shift| ["the ".repeat(60 + shift), word.repeat(30), "and ".repeat(60 - shift)].concat()))
    };
    let (a, b) = (side("fever "), side("cough "));
    let pool = pool(&a, &b);
    let [snippet, context] = [Rationale::snippet, Rationale::context]
        .map(|make| select(make(tiny()), &pool, 1, 0).picks(Side::A)[0].clone());
    let text = pool.notes()[snippet.row()].text();
    let covered = |spans: &[Span]| -> Vec<usize> {
        let ends = text.match_indices(' ').enumerate();
        ends.filter(|(_, (end, _))| covers(spans, Span::new(end - 1, *end))).map(|(word, _)| word).collect()
    };
    let kept = covered(snippet.spans());
    assert_eq!(kept.len(), 30);
    let near: Vec<usize> = (0..150usize).filter(|word| kept.iter().any(|kept| word.abs_diff(*kept) <= 20)).collect();
    assert_eq!(covered(context.spans()), near);
}

#[test]
fn small_pools_of_blank_repeated_and_odd_notes_give_what_they_can() {
    let odd = "39.2 °C, naïve 患者发热 🙂 e\u{301} a\0b [SEP] İ";
    for (a, b, distinct) in [
        (vec!["fever"], vec!["cough"], 2),
        (vec!["no"; 3], vec!["no"; 3], 1),
        (vec!["", odd], vec!["\u{200b}", "x"], 4),
    ] {
        let (a, b) = (notes(a), notes(b));
        let pool = pool(&a, &b);
        let selection = select(Rationale::context(tiny()), &pool, 7, 0);
        let picks = [selection.picks(Side::A), selection.picks(Side::B)].concat();
        assert_eq!(picks.len(), distinct);
        assert!(
            picks
                .iter()
                .all(|pick| pick.spans().iter().all(|span| span.slice(pool.notes()[pick.row()].text()).is_some()))
        );
    }
}

#[test]
fn the_seed_decides_the_selection() {
    let (a, b) = (notes(["no fever", "fever and cough", "the fever"]), notes(["no cough", "day 2", "the day"]));
    let first = pool(&a, &b);
    let with = |pool: &Pool<'_>, seed| select(Rationale::snippet(tiny()), pool, 2, seed);
    assert_eq!(with(&first, 0), with(&pool(&a, &b), 0));
    assert_ne!(with(&first, 0), with(&first, 1));
}
