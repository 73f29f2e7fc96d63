//! How the context is shared, and what happens when the server has less of it.

use noteshift_core::{Brief, Explainer, Finding, FindingKind, Unit};
use noteshift_llm::Error;
use serde_json::json;

use crate::mock::{Mock, brief, cause, completion, http, says};

fn prompt(brief: &Brief, context_tokens: usize) -> String {
    let mock = Mock::always(says("Fine."));
    mock.explainer().context_tokens(context_tokens).build().unwrap().explain(brief).unwrap();
    mock.seen()[0].user().to_owned()
}

fn long(word: &str) -> String {
    format!("{word} ").repeat(20_000)
}

#[test]
fn sides_then_notes_share_equally() {
    let prompt = prompt(&brief(&[long("apple")], &[long("berry"), long("melon")]), 4096);
    let [apple, berry, melon] = ["apple", "berry", "melon"].map(|word| prompt.matches(word).count());
    assert!(berry.abs_diff(melon) <= 1 && apple.abs_diff(berry + melon) < apple / 20, "{apple} {berry} {melon}");
    assert!((1500..3072).contains(&(apple + berry + melon)), "a word is one token, and the answer gets 1,024");
    assert_eq!(prompt.matches(" [cut]\n</note>").count(), 3);
}

#[test]
fn short_notes_stay_whole_and_give_up_their_slack() {
    let among_long = prompt(&brief(&[long("apple"), long("berry")], &[long("melon")]), 4096);
    let among_short = prompt(&brief(&[long("apple"), "Well.".into()], &["Sore arm."]), 4096);
    assert!(among_short.contains("\nWell.\n") && among_short.contains("\nSore arm.\n"));
    assert!(among_short.matches("apple").count() > 3 * among_long.matches("apple").count());
}

#[test]
fn cuts_fall_between_characters() {
    for context_tokens in 600..604 {
        let prompt = prompt(&brief(&["é發🙂".repeat(900)], &[long("38.5°")]), context_tokens);
        assert!(prompt.contains("é發🙂") && prompt.matches("[cut]").count() == 2);
    }
}

#[test]
fn with_too_many_notes_and_findings_the_last_are_left_out() {
    let notes: Vec<String> = (0..300).map(|rank| format!("Rank {rank}. {}", "word ".repeat(100))).collect();
    let findings = (0..300).map(|rank| Finding::new(FindingKind::Term, format!("label {rank}"), Unit::Share, 0.5, 0.1));
    let prompt = prompt(&brief(&notes, &notes).with_findings(findings.collect()), 4096);
    assert!(prompt.len() < 4 * 3072);
    assert_eq!((prompt.matches("Rank 0.").count(), prompt.matches("Rank 299.").count()), (2, 0));
    assert!(prompt.contains("“label 0”") && !prompt.contains("“label 299”"));
    let shown = prompt.matches("<note set=A>").count();
    assert!(prompt.contains(&format!("({} more did not fit.)", 300 - shown)));
}

#[test]
fn the_prompt_shrinks_until_the_server_takes_it() {
    let refusing = Mock::new(|seen, _| {
        let tokens = seen.user().split_whitespace().count() as u64 + seen.body["max_tokens"].as_u64().unwrap();
        if tokens > 1024 { http(400, "This model's maximum context length is 1024 tokens") } else { says("Whole.") }
    });
    let cutting = Mock::new(|seen, _| {
        let tokens = seen.user().split_whitespace().count();
        let (content, read) = if tokens > 2048 { ("Half.", 1026) } else { ("Whole.", tokens + 60) };
        let mut body = completion(content, "stop");
        body["usage"] = json!({"prompt_tokens": read});
        http(200, body)
    });
    for mock in [refusing, cutting] {
        let explainer = mock.explainer().context_tokens(8192).build().unwrap();
        assert_eq!(explainer.explain(&brief(&[long("apple")], &[long("berry")])).unwrap(), "Whole.");
        let last = mock.seen().pop().unwrap();
        assert!(last.user().contains("apple") && last.user().contains("berry"));
    }
}

#[test]
fn shrinking_is_bounded() {
    let mock = Mock::always(http(400, "context_length_exceeded"));
    let error = mock.explainer().build().unwrap().explain(&brief(&[long("apple")], &[long("berry")])).unwrap_err();
    assert_eq!(cause(error), Error::PromptTooLong { status: 400 });
    assert_eq!(mock.seen().len(), 5);
    assert!(mock.seen().windows(2).all(|pair| pair[1].user().len() < pair[0].user().len()));
}

#[test]
fn settings_that_leave_no_room_are_refused() {
    let mock = Mock::always(says("Fine."));
    for (context_tokens, words, setting) in [
        (0, 60, "context_tokens"),
        (300, 60, "context_tokens"),
        (2048, 1000, "context_tokens"),
        (4096, 0, "words"),
        (4096, usize::MAX, "words"),
    ] {
        let error = mock.explainer().context_tokens(context_tokens).words(words).build().unwrap_err();
        assert!(matches!(error, Error::Setting { name, .. } if name == setting), "{error}");
    }
    assert!(prompt(&brief(&["Well."], &["Ill."]), 512).contains("Well."));
    assert!(!prompt(&brief(&[long("apple")], &[long("berry")]), usize::MAX).contains("[cut]"));
}
