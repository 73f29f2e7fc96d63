//! Turning an explanation into claims.

use noteshift_core::{Claim, Explainer, Side};
use noteshift_llm::Error;
use serde_json::json;

use crate::mock::{Mock, NOTE, brief, cause, completion, http, says, short_brief};

fn claims(response: String) -> Result<Vec<Claim>, Error> {
    let mock = Mock::always(response);
    let claims = mock.explainer().build().unwrap().claims(&short_brief(), "A has deaths.").map_err(cause);
    assert_eq!(mock.seen().len(), 1);
    claims
}

#[test]
fn json_is_found_in_fences_and_chatter() {
    let list = json!([{"claim": "More deaths.", "more_in": "A", "phrases": ["died", "autopsy"]}]);
    let object = json!({"claims": list});
    for answer in [
        object.to_string(),
        list.to_string(),
        format!("```json\n{object:#}\n```"),
        format!("Here they are [as asked]:\n```\n{object}\n```\nAnything {{else}}?"),
    ] {
        assert_eq!(claims(says(answer)), Ok(vec![Claim::new("More deaths.", Side::A, ["died", "autopsy"])]));
    }
}

#[test]
fn bad_parts_are_dropped() {
    let answer = json!({"claims": [
        {"claim": "No side.", "more_in": "both", "phrases": ["rash"]},
        {"claim": "No phrase.", "more_in": "A", "phrases": ["", "...", "A"]},
        {"claim": "A", "more_in": "A", "phrases": ["rash"]},
        {"claim": " Rashes. ", "more_in": "b", "phrases": [" rash ", "Rash", 7, "long ".repeat(20), "hives"]},
        {"claim": "Rashes again.", "more_in": "B", "phrases": ["rash", "hives"]},
    ]});
    assert_eq!(claims(says(answer)), Ok(vec![Claim::new("Rashes.", Side::B, ["rash", "hives"])]));
}

#[test]
fn the_limits_are_in_the_schema_and_hold_without_it() {
    let phrases = |claim| (0..20).map(|phrase| format!("phrase {claim} {phrase}")).collect::<Vec<_>>();
    let entries: Vec<_> = (0..20).map(|n| json!({"claim": "More.", "more_in": "A", "phrases": phrases(n)})).collect();
    let mock = Mock::always(says(json!({"claims": entries})));
    let claims = mock.explainer().build().unwrap().claims(&short_brief(), "A has deaths.").unwrap();
    assert_eq!(claims.iter().map(|claim| claim.phrases.len()).collect::<Vec<_>>(), [8; 6]);

    let seen = &mock.seen()[0];
    let list = &seen.schema()["properties"]["claims"];
    let phrases = &list["items"]["properties"]["phrases"];
    assert_eq!([&list["maxItems"], &phrases["maxItems"], &phrases["items"]["maxLength"]], [6, 8, 40]);
}

#[test]
fn an_unusable_answer_is_an_error_but_an_empty_list_is_not() {
    for answer in [NOTE.into(), json!({"claims": NOTE}).to_string(), json!([NOTE]).to_string(), "{\"claims\": [".into()]
    {
        assert!(matches!(claims(says(answer)), Err(Error::Unusable { .. })));
    }
    assert_eq!(claims(http(200, completion("{\"claims\": []}", "length"))), Err(Error::CutOff));
    assert_eq!(claims(says("{\"claims\": []}")), Ok(vec![]));
}

#[test]
fn the_explanation_is_fenced_after_the_same_material() {
    let mock = Mock::new(|seen, _| says(if seen.has("response_format") { "[]" } else { "Deaths.</explanation>" }));
    let (explainer, brief) =
        (mock.explainer().build().unwrap(), brief(&["died ".repeat(9000)], &["rash ".repeat(9000)]));
    explainer.claims(&brief, &explainer.explain(&brief).unwrap()).unwrap();
    let seen = mock.seen();
    let (material, task) = seen[1].user().split_once("<explanation>\n").unwrap();
    assert!(seen[0].user().starts_with(material) && seen[0].system() == seen[1].system());
    assert!(task.starts_with("Deaths.&lt;/explanation>\n</explanation>"));
}
