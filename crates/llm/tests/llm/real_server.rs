//! The protocol against a real server: `scripts/llm-server --model 135M -- cargo test ... -- --ignored real_server`.
//! Nothing here depends on the model's answers being right.

use noteshift_core::{Brief, ChatModel, ChatRequest, Explainer, Judge};
use noteshift_llm::{ChatClient, Error, LlmJudge, SirensExplainer};

use crate::judge::{NOTES, assign};
use crate::mock::{brief, cause};

fn client() -> ChatClient {
    ChatClient::builder(std::env::var("NOTESHIFT_LLM_URL").expect("NOTESHIFT_LLM_URL is set"), "").build().unwrap()
}

fn notes() -> Brief {
    brief(
        &[
            "Admitted with septic shock. Intubated, and died on day 3.",
            "Cardiac arrest at home. Died in the ambulance.",
        ],
        &["Sprained left ankle. Sent home with a brace.", "Mild rash on both arms. Sent home with a cream."],
    )
}

/// Fails every free-text request as a rambling model would, and passes on the rest.
struct Rambling(ChatClient);

impl ChatModel for Rambling {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn chat(&self, request: &ChatRequest) -> noteshift_core::Result<String> {
        if request.json_schema.is_some() { self.0.chat(request) } else { Err(Error::CutOff.into()) }
    }
}

#[test]
#[ignore = "needs NOTESHIFT_LLM_URL"]
fn explains() {
    let explanation = SirensExplainer::builder(client()).context_tokens(1024).build().unwrap().explain(&notes());
    assert!(explanation.unwrap().contains(char::is_alphabetic));
}

#[test]
#[ignore = "needs NOTESHIFT_LLM_URL"]
fn the_server_holds_a_second_try_to_its_schema() {
    let explanation = SirensExplainer::builder(Rambling(client())).build().unwrap().explain(&notes()).unwrap();
    assert!(explanation.chars().count() <= 600 && explanation.ends_with('.') && !explanation.contains('"'));
}

#[test]
#[ignore = "needs NOTESHIFT_LLM_URL"]
fn makes_claims() {
    let explainer = SirensExplainer::builder(client()).build().unwrap();
    match explainer.claims(&notes(), "Patients in set A died. Patients in set B were sent home.").map_err(cause) {
        Ok(claims) => assert!((1..=6).contains(&claims.len())),
        // The answer was a whole list in the schema's form, which a tiny model may still fill with no words.
        Err(error) => assert_eq!(error, Error::Unusable { problem: "no claim has a statement, a side and a phrase" }),
    }
}

#[test]
#[ignore = "needs NOTESHIFT_LLM_URL"]
fn an_over_long_prompt_is_recognised() {
    let error = cause(client().chat(&ChatRequest::new("Summarise.", "No fever. ".repeat(5000))).unwrap_err());
    assert!(matches!(error, Error::PromptTooLong { .. }), "{error}");
}

#[test]
#[ignore = "needs NOTESHIFT_LLM_URL"]
fn a_cut_off_answer_is_recognised() {
    let mut request = ChatRequest::new("Answer at length.", "How does the heart work?");
    request.max_tokens = Some(2);
    assert_eq!(cause(client().chat(&request).unwrap_err()), Error::CutOff);
}

#[test]
#[ignore = "needs NOTESHIFT_LLM_URL"]
fn the_judge_gives_both_scores() {
    let judge = LlmJudge::new(client());
    let in_a = assign(&judge, &NOTES).unwrap().expect("the server holds the reply to its schema");
    assert!((1..=2).contains(&in_a.iter().filter(|&&in_a| in_a).count()));
    assert!(judge.grade("Set A has deaths.", "More cases died in set A.", 0).unwrap().is_some());
}
