//! Servers that drop the start of a prompt that is too long, and answer all the same.

use noteshift_core::ChatModel;
use noteshift_llm::{Error, LlmJudge};
use serde_json::json;

use crate::judge::assign;
use crate::mock::{Mock, cause, completion, http, request};

/// How many tokens each release of Ollama keeps of a prompt that overflows its context.
const KEPT: [fn(usize) -> usize; 3] = [|context| context, |context| context - 1, |context| context / 2 + 2];
const ANSWER_TOKENS: usize = 40;

/// Its tokens are three bytes long, as in text full of drugs and doses. It lists note 1 if it read the whole prompt.
fn ollama(context: usize, kept: fn(usize) -> usize, fingerprint: &'static str) -> Mock {
    Mock::new(move |seen, _| {
        let sent = (seen.system().len() + seen.user().len()) / 3;
        let (answer, read) = if sent > context { ("[2]", kept(context)) } else { ("[1]", sent) };
        let mut body = completion(answer, "stop");
        body["usage"] = json!({"prompt_tokens": read, "completion_tokens": ANSWER_TOKENS});
        body["system_fingerprint"] = fingerprint.into();
        http(200, body)
    })
}

fn chat(mock: &Mock, tokens: usize) -> Result<String, Error> {
    let mut request = request();
    request.user = "hyponatremia".repeat(tokens / 4).into();
    mock.client().build().unwrap().chat(&request).map_err(cause)
}

#[test]
fn the_judge_scores_no_prompt_that_lost_its_explanation() {
    let note = "hyponatremia resolved overnight ".repeat(200);
    for kept in KEPT {
        for (context, fingerprint) in [(2048, "fp_ollama"), (2345, "fp_ollama"), (2048, "gateway"), (3000, "gateway")] {
            let mock = ollama(context, kept, fingerprint);
            let judge = LlmJudge::new(mock.client().build().unwrap());
            assert!(assign(&judge, &[note.as_str(); 20]).unwrap().unwrap()[0], "{context} {fingerprint}");
        }
    }
}

#[test]
fn a_prompt_is_whole_if_it_leaves_room_for_the_answer() {
    for kept in KEPT {
        let mock = ollama(4096, kept, "fp_ollama");
        // The first count is as round as that of a cut prompt.
        for tokens in [2044, 3300, 4000] {
            assert_eq!(chat(&mock, tokens).as_deref(), Ok("[1]"));
        }
        for tokens in [4080, 4100, 9000] {
            assert!(matches!(chat(&mock, tokens), Err(Error::PromptCut { .. })), "{tokens}");
        }
    }
}

#[test]
fn another_server_is_asked_again_only_after_a_round_count_and_for_one_token() {
    let mock = ollama(100_000, KEPT[0], "other");
    chat(&mock, 3300).unwrap();
    assert_eq!(mock.seen().len(), 1);
    chat(&mock, 4092).unwrap();
    assert_eq!((mock.seen().len(), mock.seen()[2].body["max_tokens"].as_u64()), (3, Some(1)));
}
