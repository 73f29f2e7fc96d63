//! Reading answers that were asked for as JSON. A server may ignore the schema, so nothing is taken on trust.

use std::collections::HashSet;

use noteshift_core::{Claim, Side};
use serde_json::Value;

use super::prompts::{MAX_CLAIMS, MAX_PHRASES, PHRASE_CHARS};
use crate::Error;
use crate::schema::json_in;

/// The explanation in a bounded answer, whose string the server closes by force at `max_chars`.
pub(super) fn explanation(answer: &str, max_chars: usize) -> Result<String, Error> {
    if !answer.contains('{') {
        // The schema was ignored, but the model did finish.
        return Ok(answer.to_owned());
    }
    let json = json_in(answer).unwrap_or_default();
    let text = json["explanation"].as_str().ok_or(Error::Unusable { problem: "it is not the JSON asked for" })?;
    let forced = text.chars().count() >= max_chars;
    let mut sentences = sentences(text);
    if forced {
        sentences.pop();
    }
    let mut seen = HashSet::new();
    sentences.retain(|sentence| seen.insert(sentence.trim()));
    match sentences.concat().trim() {
        "" if forced => Err(Error::CutOff),
        "" => Err(Error::NoAnswer),
        text => Ok(text.to_owned()),
    }
}

/// Splits after each full stop that white space follows. The last piece is whatever remains.
fn sentences(text: &str) -> Vec<&str> {
    let ends = text.match_indices(['.', '!', '?']).map(|(at, _)| at + 1);
    let ends = ends.filter(|&end| text[end..].starts_with(char::is_whitespace)).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end])).collect()
}

/// The distinct, well-formed claims in an answer. A list that has entries but no such claim is an error.
pub(super) fn claims(answer: &str) -> Result<Vec<Claim>, Error> {
    let json = json_in(answer).ok_or(Error::Unusable { problem: "it is not the JSON asked for" })?;
    let entries = json.get("claims").unwrap_or(&json).as_array();
    let entries = entries.ok_or(Error::Unusable { problem: "it has no list of claims" })?;
    let mut seen = HashSet::new();
    let is_new = |claim: &Claim| seen.insert((claim.more_in, claim.phrases.clone()));
    let claims: Vec<Claim> = entries.iter().filter_map(claim).filter(is_new).take(MAX_CLAIMS).collect();
    if claims.is_empty() && !entries.is_empty() {
        return Err(Error::Unusable { problem: "no claim has a statement, a side and a phrase" });
    }
    Ok(claims)
}

fn claim(entry: &Value) -> Option<Claim> {
    // Small models fill every field with a side's letter, which a search would then find in most notes.
    let has_words = |text: &&str| text.matches(char::is_alphanumeric).map(str::len).sum::<usize>() > 1;
    let statement = entry["claim"].as_str().map(str::trim).filter(has_words)?;
    let more_in = match entry["more_in"].as_str()?.trim() {
        "A" | "a" => Side::A,
        "B" | "b" => Side::B,
        _ => return None,
    };
    let mut seen = HashSet::new();
    let phrases = entry["phrases"].as_array()?.iter().filter_map(Value::as_str).map(str::trim).filter(has_words);
    let phrases = phrases.filter(|phrase| phrase.chars().count() <= PHRASE_CHARS && seen.insert(phrase.to_lowercase()));
    let claim = Claim::new(statement, more_in, phrases.take(MAX_PHRASES));
    (!claim.phrases.is_empty()).then_some(claim)
}
