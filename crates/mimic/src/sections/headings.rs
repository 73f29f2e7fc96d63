//! Finds the headings of a discharge summary.

use noteshift_text::normalise_redactions;

use super::discharge;
use super::names::{self, MARK, Role, TEMPLATE};

/// Room for the longest heading, or a short one with MIMIC-III's long marks.
const LONGEST_TITLE: usize = 72;
const MOST_WORDS: usize = 8;

pub(super) struct Heading {
    /// Its words as a [name](names).
    pub(super) name: String,
    pub(super) role: Role,
    /// Its place in the template, if it is one of the template's.
    pub(super) rank: Option<usize>,
    /// Whether it also has the template's letter case, and so is unlikely to be a writer's subheading.
    pub(super) is_exact: bool,
    pub(super) in_capitals: bool,
    pub(super) start: usize,
    pub(super) body_start: usize,
    is_damaged: bool,
}

pub(super) fn find(text: &str) -> Vec<Heading> {
    let mut headings = Vec::new();
    let (mut start, mut after_gap) = (0, true);
    for line in text.split_inclusive('\n') {
        // Redaction can swallow a line break, so one heading may follow another on a line.
        let mut used = 0;
        while let Some(heading) = read(&line[used..], start + used, used == 0, after_gap) {
            used = heading.body_start - start;
            headings.push(heading);
        }
        // MIMIC-IV's empty lines hold a space.
        after_gap = line.trim().is_empty();
        start += line.len();
    }
    restore_damaged(&mut headings);
    headings
}

/// The heading that `line` opens with, if any.
fn read(line: &str, start: usize, opens_line: bool, after_gap: bool) -> Option<Heading> {
    let front = &line.as_bytes()[..line.len().min(LONGEST_TITLE)];
    // Most lines soon have a digit or a stop, which no heading has outside a mark.
    let colon = match front.iter().position(|&byte| !is_in_titles(byte)) {
        Some(index) if front[index] == b':' => Some(index),
        Some(index) if front[index] == b'[' => front.iter().position(|&byte| byte == b':'),
        Some(_) => return None,
        None => None,
    };
    let (title, length) = match colon {
        Some(colon) => (line[..colon].trim(), colon + 1),
        None if opens_line && line.len() <= LONGEST_TITLE => (line.trim(), line.trim_end().len()),
        None => return None,
    };
    // Without a colon, wrapped prose or a single word could pass for a heading.
    if colon.is_none() && (title.starts_with(char::is_lowercase) || title.contains(['_', '['])) {
        return None;
    }
    let name = if title.contains('[') { name_of(&normalise_redactions(title)) } else { name_of(title) }?;
    let in_capitals = !title.contains(char::is_lowercase);
    let is_damaged = name.contains(MARK);
    if colon.is_none() && !name.contains(' ') {
        return None;
    }
    let intact = name.strip_prefix("_ ").filter(|rest| !rest.contains("exam")).unwrap_or(&name);
    let rank = TEMPLATE.iter().position(|(heading, _)| heading.eq_ignore_ascii_case(intact));
    let role = match rank {
        Some(rank) => TEMPLATE[rank].1,
        None if is_damaged && TEMPLATE.iter().any(|(heading, _)| names::is_damaged_form(&name, heading)) => Role::Other,
        // In any other case this is the last item in a list of problems.
        None if name == "disposition" && !in_capitals => return None,
        None => match names::role_of(&name) {
            Some(role) => role,
            None if (colon.is_some() || in_capitals) && discharge::is_heading(&name) => Role::Other,
            None if colon.is_some() && in_capitals && opens_line && after_gap && !is_damaged => Role::Dictated,
            None => return None,
        },
    };
    let is_exact = colon.is_some() && rank.is_some_and(|rank| title.ends_with(TEMPLATE[rank].0));
    let is_damaged = is_damaged && rank.is_none() && role == Role::Other;
    Some(Heading { name, role, rank, is_exact, in_capitals, start, body_start: start + length, is_damaged })
}

fn is_in_titles(byte: u8) -> bool {
    byte.is_ascii_alphabetic()
        || byte.is_ascii_whitespace()
        || matches!(byte, b'_' | b'/' | b'(' | b')' | b'&' | b'-' | b'*' | b'=')
}

/// The name of a title that has only a few words. A list item, such as `# Allergies`, has none.
fn name_of(title: &str) -> Option<String> {
    if !title.bytes().all(is_in_titles) || title.starts_with(['-', '(']) || title.starts_with("* ") {
        return None;
    }
    let mut name = String::with_capacity(title.len());
    let words = title.split(|c: char| !c.is_ascii_alphabetic() && c != '_').filter(|word| !word.is_empty());
    for (count, word) in words.enumerate() {
        if count == MOST_WORDS {
            return None;
        }
        name.push_str(if count > 0 { " " } else { "" });
        name.push_str(if word.contains('_') { MARK } else { word });
    }
    name.make_ascii_lowercase();
    (!name.is_empty()).then_some(name)
}

/// Gives each damaged heading the first role that fits both its words and its place among the template's headings.
/// One that fits nowhere stays [`Role::Other`], since `___ Exam` may be the exam at discharge.
fn restore_damaged(headings: &mut [Heading]) {
    let mut last_at_rank = [0; TEMPLATE.len()];
    for (index, heading) in headings.iter().enumerate() {
        if let Some(rank) = heading.rank.filter(|_| heading.is_exact) {
            last_at_rank[rank] = index;
        }
    }
    let mut earliest = 0;
    for (index, heading) in headings.iter_mut().enumerate() {
        if heading.is_damaged {
            let mut free = (earliest..TEMPLATE.len()).take_while(|&rank| last_at_rank[rank] <= index);
            if let Some(rank) = free.find(|&rank| names::is_damaged_form(&heading.name, TEMPLATE[rank].0)) {
                (heading.role, heading.rank, heading.is_exact) = (TEMPLATE[rank].1, Some(rank), true);
            }
        }
        // A template heading that comes again later is a writer's subheading here.
        if let Some(rank) = heading.rank.filter(|&rank| heading.is_exact && last_at_rank[rank] <= index) {
            earliest = rank + 1;
        }
    }
}
