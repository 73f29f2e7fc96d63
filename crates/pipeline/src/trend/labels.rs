//! The order of periods that are known only by name.

use super::DateOrder;
use noteshift_text::date::{Written, month_number};

/// Sorts names as people would: by time if all are dates, and otherwise by their numbers, months and words.
pub(super) fn sort(names: &mut [&str]) {
    let day = |name: &str| match Written::parse(name)? {
        plain @ Written::Plain(_) => Some(plain.read(DateOrder::MonthFirst)?.day),
        _ => None,
    };
    if names.iter().all(|name| day(name).is_some()) {
        return names.sort_by_cached_key(|name| day(name));
    }
    names.sort_by_cached_key(|name| natural_order(name));

    // November to February is one winter.
    let months: Option<Vec<usize>> = names.iter().map(|name| month_number(&name.to_lowercase())).collect();
    if let Some(months @ [1, .., 12]) = months.as_deref()
        && let [start] = (1..months.len()).filter(|&at| months[at] > months[at - 1] + 1).collect::<Vec<_>>()[..]
    {
        names.rotate_left(start);
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    /// The number of digits after any zeros, and those digits.
    Number(usize, String),
    Month(usize),
    Text(String),
}

fn natural_order(name: &str) -> Vec<Part> {
    let characters: Vec<char> = name.to_lowercase().chars().collect();
    let class = |character: &char| (character.is_ascii_digit(), character.is_alphabetic());
    let part = |run: &[char]| {
        let text: String = run.iter().collect();
        let digits = text.trim_start_matches('0');
        match month_number(&text) {
            Some(month) => Part::Month(month),
            None if run[0].is_ascii_digit() => Part::Number(digits.len(), digits.to_owned()),
            None => Part::Text(text),
        }
    };
    characters.chunk_by(|x, y| class(x) == class(y)).map(part).collect()
}
