//! Text that a model reads as data: unable to pose as an instruction, and fitted to a budget.

use crate::tokens;

const CUT_MARK: &str = " [cut]";
/// A note cut shorter than this says nothing.
pub(crate) const SHORTEST_NOTE: usize = 32;
/// A note's fences and the mark of a cut.
pub(crate) const NOTE_OVERHEAD: usize = 16;

/// `text` between tags that it cannot close, cut to about `budget` tokens.
pub(crate) fn fence(tag: &str, text: &str, budget: usize) -> String {
    format!("<{tag}>\n{}\n</{tag}>\n", clip(&escape(text), budget))
}

/// Leaves nothing that could be one of our fences or a chat template's control token: no tag, and no `[INST]` or the
/// like. A `<` before a number, as in "INR <2", stays.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, character) in text.char_indices() {
        let rest = &text[index + character.len_utf8()..];
        match character {
            '<' if !is_comparison(rest) => escaped.push_str("&lt;"),
            '[' if is_control_name(rest) => escaped.push_str("[ "),
            _ => escaped.push(character),
        }
    }
    escaped
}

fn is_comparison(rest: &str) -> bool {
    rest.trim_start_matches([' ', '=', '.']).starts_with(|c: char| c.is_ascii_digit())
}

fn is_control_name(rest: &str) -> bool {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_uppercase() || "/_".contains(c));
    after.starts_with(']') && rest.len() - after.len() >= "INST".len()
}

pub(crate) fn clip(text: &str, budget: usize) -> String {
    let kept = tokens::prefix(text, budget);
    if kept.len() == text.len() { text.to_owned() } else { format!("{}{CUT_MARK}", kept.trim_end()) }
}

pub(crate) fn cost(note: &str) -> usize {
    tokens::estimate(note) + NOTE_OVERHEAD
}

/// Max-min fair shares: whoever needs less than an equal share leaves the rest to the others.
pub(crate) fn share(needs: &[usize], mut budget: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..needs.len()).collect();
    order.sort_by_key(|&i| needs[i]);
    let mut shares = vec![0; needs.len()];
    for (served, i) in order.into_iter().enumerate() {
        shares[i] = needs[i].min(budget / (needs.len() - served));
        budget -= shares[i];
    }
    shares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_mix_of_pieces_closes_the_fence_or_forms_a_control_token() {
        let pieces = ["<", "</note>", "|im_start|>", "[", "/", "INST]", " ", "2", "é"];
        for number in 0..pieces.len().pow(4) {
            let text: String = (0..4).map(|place| pieces[number / pieces.len().pow(place) % pieces.len()]).collect();
            let fenced = fence("note", &text, 3 + number % 20);
            assert_eq!(fenced.matches("</note>").count(), 1, "{text}");
            assert!(["<|", "[INST]", "[/INST]"].iter().all(|token| !fenced.contains(token)), "{text}");
        }
        assert_eq!(escape("INR <2 [x] [**Name**]"), "INR <2 [x] [**Name**]");
    }
}
