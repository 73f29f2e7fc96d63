//! Finds the headings of a discharge summary.

use noteshift_text::normalise_redactions;

use super::names::{self, MARK, Role, TEMPLATE};
use super::{SectionKind, discharge};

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
    /// Whether text comes before it on its line, so that only its place in the template can make it a heading.
    is_after_text: bool,
}

impl Heading {
    fn plain(name: String, role: Role, start: usize, body_start: usize) -> Self {
        let (is_exact, in_capitals, is_damaged, is_after_text) = Default::default();
        Self { name, role, rank: None, is_exact, in_capitals, start, body_start, is_damaged, is_after_text }
    }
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
        if used == 0 {
            headings.extend(long_course(line, start));
        }
        headings.extend(after_mark(&line[used..], start + used));
        // MIMIC-IV's empty lines hold a space.
        after_gap = line.trim().is_empty();
        start += line.len();
    }
    restore_damaged(&mut headings);
    headings.retain(|heading| heading.rank.is_some() || !heading.is_after_text);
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
    if colon.is_none() && (!name.contains(' ') || (name.contains("course") && is_sentence(title))) {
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
    let body_start = start + length;
    Some(Heading { name, role, rank, is_exact, in_capitals, start, body_start, is_damaged, is_after_text: false })
}

/// Whether a title reads as prose does, like `Her hospital course was complicated by`.
fn is_sentence(title: &str) -> bool {
    let words = || title.split_whitespace();
    words().count() > 3 && words().any(|word| word.len() > 2 && word.starts_with(char::is_lowercase))
}

/// A dictated heading of the hospital course that is too long for [`read`], has commas or ends in a dash. It is safe in capitals.
fn long_course(line: &str, start: usize) -> Option<Heading> {
    let stop = line.bytes().position(|byte| byte.is_ascii_lowercase() || !(is_in_titles(byte) || byte == b','))?;
    let end = if line[stop..].starts_with(':') { stop } else { line[..stop].find("COURSE -")? + "COURSE ".len() };
    let title = Some(&line[..end]).filter(|title| title.contains("COURSE"))?;
    let words: Vec<_> = title.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()).collect();
    let name = words.join(" ").to_ascii_lowercase();
    let role = names::role_of(&name).filter(|&role| role == Role::Opens(SectionKind::HospitalCourse))?;
    Some(Heading { in_capitals: true, ..Heading::plain(name, role, start, start + end + 1) })
}

/// What is left of a template heading at the end of a line of text, when one mark has swallowed the line break and
/// perhaps the heading's first words: `Contact: her son, ___ on Admission:`.
fn after_mark(line: &str, start: usize) -> Option<Heading> {
    let front = line.trim_end().strip_suffix(':')?;
    let mark_end = ["___ ", "**] "].into_iter().filter_map(|end| Some(front.rfind(end)? + end.len())).max()?;
    let title = &front[mark_end..];
    let hidden = TEMPLATE.iter().filter_map(|(heading, _)| heading.strip_suffix(title));
    let hidden = hidden.filter(|hidden| hidden.is_empty() || hidden.ends_with(' ')).min()?;
    let name = if hidden.is_empty() { name_of(title) } else { name_of(&format!("{MARK} {title}")) }?;
    let heading = Heading::plain(name, Role::Other, start + mark_end, start + front.len() + 1);
    Some(Heading { is_damaged: true, is_after_text: true, ..heading })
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
