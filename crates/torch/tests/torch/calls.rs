//! What holds for any call to `encode`.

use noteshift_core::{Encoder, Silent};
use noteshift_torch::Bert;
use rayon::prelude::*;

use crate::support::*;

fn megatron() -> Bert {
    in_f32(fixture("megatron")).build().unwrap()
}

#[test]
fn a_note_gets_the_same_vector_alone_and_among_others_in_order() {
    let (bert, texts) = (megatron(), texts());
    let together = bert.encode(&texts, &Silent).unwrap();
    for (index, text) in texts.iter().enumerate() {
        let alone = bert.encode(&[text], &Silent).unwrap();
        assert_close(together.view().row(index), alone.view().row(0), &format!("text {index}"));
    }
}

#[test]
fn order_flags_and_progress_hold_across_batches_and_groups() {
    // Trailing spaces add no tokens, and bring these 600 notes to over a megabyte.
    let padded: Vec<_> = texts().iter().map(|text| format!("{text}{}", " ".repeat(1700))).collect();
    let notes: Vec<_> = padded.iter().map(String::as_str).cycle().take(600).collect();
    let heard = Heard::default();
    let found = in_f32(fixture("megatron")).max_tokens(100).build().unwrap().encode(&notes, &heard).unwrap();

    let case = &REFERENCE.cases["megatron, max_tokens 100"];
    for (index, row) in found.view().outer_iter().enumerate() {
        assert_close(row, ndarray::aview1(&case.vectors[index % padded.len()]), &format!("note {index}"));
        assert_eq!(found.truncated()[index], case.tokens[index % padded.len()] > 100);
    }
    let reports = heard.0.into_inner().unwrap();
    assert_eq!((reports.totals, reports.steps.iter().sum::<u64>(), reports.finished), (vec![600], 600, 1));
    assert!(reports.steps.len() > 3);
}

#[test]
fn a_note_of_many_equal_windows_gets_the_vector_of_one() {
    // 46 tokens fill a window. The note is tokenised in several pieces and run in several batches.
    let window = "fever 患".repeat(23);
    let note = window.repeat(200);
    let found = megatron().encode(&[&note, &window], &Silent).unwrap();
    assert_close(found.view().row(0), found.view().row(1), "200 windows");
}

#[test]
fn a_huge_note_with_no_white_space_is_cut_between_characters() {
    let bert = in_f32(fixture("megatron")).max_tokens(12).build().unwrap();
    let found = bert.encode(&[&"患".repeat(400_000), &"患".repeat(10)], &Silent).unwrap();
    assert_close(found.view().row(0), found.view().row(1), "the first ten tokens");
    assert_eq!(found.truncated(), [true, false]);
}

#[test]
fn no_texts_give_no_rows() {
    let found = megatron().encode(&[], &Silent).unwrap();
    assert_eq!((found.len(), found.width()), (0, 24));
}

#[test]
fn a_callers_rayon_threads_can_share_an_encoder_that_is_not_loaded_yet() {
    let bert = megatron();
    (0..8).into_par_iter().for_each(|_| drop(assert_matches(&bert, "megatron")));
}

#[test]
fn threads_can_share_an_encoder() {
    let bert = megatron();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_matches(&bert, "megatron"));
        }
    });
}
