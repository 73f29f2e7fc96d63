//! Token counts without the model's tokenizer, which the chat API does not offer.

/// What a character costs, in quarters of a token. Prose packs about four letters into a token, while numbers,
/// punctuation, capitals and other scripts, all common in notes, pack far worse.
fn quarters(c: char) -> usize {
    match c {
        'a'..='z' | ' ' => 1,
        'A'..='Z' => 2,
        _ if c.is_ascii() => 4,
        _ => 2 * c.len_utf8(),
    }
}

/// An estimate that errs high, for budgets.
pub(crate) fn estimate(text: &str) -> usize {
    text.chars().map(quarters).sum::<usize>().div_ceil(4)
}

/// The longest start of `text` whose [`estimate`] is within `tokens`.
pub(crate) fn prefix(text: &str, tokens: usize) -> &str {
    let mut spent = 0;
    let first_over = text.char_indices().find(|&(_, c)| {
        spent += quarters(c);
        spent > tokens.saturating_mul(4)
    });
    first_over.map_or(text, |(end, _)| &text[..end])
}

/// An estimate that errs low. Tokenizers keep words, numbers and the punctuation after them apart, so each takes at
/// least one token.
pub(crate) fn at_least(text: &str) -> usize {
    let pieces = |word: &str| {
        let runs = |inside: fn(char) -> bool| word.split(|c| !inside(c)).filter(|run| !run.is_empty()).count();
        runs(char::is_alphabetic) + runs(char::is_numeric) + usize::from(!word.ends_with(char::is_alphanumeric))
    };
    text.split_whitespace().map(pieces).sum()
}
