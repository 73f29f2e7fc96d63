//! Which words a negation reaches, after NegEx (Chapman et al., 2001).

use crate::{Class, Gap, Key, Token};

/// The most words of meaning that a negation reaches in each item of a list.
const REACH: usize = 4;
/// The most tokens that one negation covers, however long its list.
const LONGEST_SCOPE: usize = 40;

const AND: Key = Key::of("and");
const OR: Key = Key::of("or");
const NOR: Key = Key::of("nor");
const FOR: Key = Key::of("for");
const NOT: Key = Key::of("not");
const ONLY: Key = Key::of("onli");
const NEGATIVE: Key = Key::of("negat");
const NEG: Key = Key::of("neg");
const DENIALS: [Key; 4] = [Key::of("denies"), Key::of("denied"), Key::of("deny"), Key::of("denying")];
/// Words that open another clause, or a phrase about something else.
const ENDINGS: [Key; 14] = [
    Key::of("but"),
    Key::of("however"),
    Key::of("although"),
    Key::of("though"),
    Key::of("except"),
    Key::of("because"),
    Key::of("who"),
    Key::of("which"),
    Key::of("when"),
    Key::of("while"),
    Key::of("so"),
    Key::of("then"),
    Key::of("until"),
    Key::of("after"),
];
const VERBS: [Key; 7] =
    [Key::of("is"), Key::of("was"), Key::of("are"), Key::of("were"), Key::of("has"), Key::of("had"), Key::of("will")];

/// Records, on each negated word, where its negation starts.
pub(crate) fn mark(tokens: &mut [Token]) {
    let mut index = 0;
    while index < tokens.len() {
        let Some(length) = trigger_length(&tokens[index..]) else {
            index += 1;
            continue;
        };
        let opens_list = length > 1 || DENIALS.contains(&tokens[index].key());
        let end = index + length + scope_length(&tokens[index + length..], opens_list);
        for (distance, token) in tokens[index..end].iter_mut().enumerate().skip(length) {
            if token.class() != Class::Pronoun {
                token.negation_offset = -(distance as i8);
            }
        }
        index = end;
    }
}

/// How many tokens the negation that opens `tokens` takes, if one does.
pub(crate) fn trigger_length(tokens: &[Token]) -> Option<usize> {
    let next = tokens.get(1).filter(|next| next.gap() == Gap::Space).map(Token::key);
    match (tokens[0].key(), next) {
        (NOT, Some(ONLY)) => None,
        (NEGATIVE | NEG, Some(FOR)) => Some(2),
        _ => (tokens[0].class() == Class::Negator).then_some(1),
    }
}

/// `opens_list` is for a negation that lists usually follow: "denies", "negative for".
fn scope_length(after: &[Token], opens_list: bool) -> usize {
    let clause = (0..after.len().min(LONGEST_SCOPE))
        .take_while(|&index| after[index].gap() != Gap::Stop && !ENDINGS.contains(&after[index].key()))
        .take_while(|&index| trigger_length(&after[index..]).is_none())
        .count();
    let clause = &after[..clause];
    let is_alternative = |token: &Token| matches!(token.key(), OR | NOR);

    let mut length = 0;
    let in_one_item = |_: &Token, next: &Token| next.gap() == Gap::Space && next.key() != AND && !is_alternative(next);
    let items = clause.chunk_by(in_one_item).count();
    for item in clause.chunk_by(in_one_item) {
        let words = item.iter().filter(|token| token.class() == Class::Word).count();
        if length == 0 {
            if item[0].gap() != Gap::Space {
                return 0;
            }
            let mut reached = item.iter().enumerate().filter(|(_, token)| token.class() == Class::Word);
            if let Some((beyond, _)) = reached.nth(REACH) {
                return beyond;
            }
        } else {
            // "no fever, chills or rash" is a list; "no fever, patient went home" is not. A longer item counts only
            // when an "or", or the number of items, shows that the list is still going.
            let in_list = opens_list || clause[length..].iter().any(is_alternative);
            let is_clause = item.iter().any(|token| VERBS.contains(&token.key()));
            if is_clause || words > if in_list { REACH } else { 1 + usize::from(items > 3) } {
                break;
            }
        }
        length += item.len();
    }
    length
}
