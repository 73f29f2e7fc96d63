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

/// Leaves no `<` that could start a tag, whether one of our fences or a chat template's control token. One before a
/// number, as in "INR <2", stays.
pub(crate) fn escape(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let compares = piece.trim_start_matches([' ', '=', '.']).starts_with(|c: char| c.is_ascii_digit());
        escaped.push_str(if compares { "<" } else { "&lt;" });
        escaped.push_str(piece);
    }
    escaped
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
