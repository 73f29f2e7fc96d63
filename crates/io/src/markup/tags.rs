//! Tells HTML's tags and entities from a note's own `<` and `&`, as in `BP <120`, `<NAME>` and `I&D`.

use std::collections::HashSet;

/// The elements that start a new line.
const BLOCKS: &str = "article aside blockquote body br caption center dd div dl dt fieldset figure footer form h1 h2 \
                      h3 h4 h5 h6 header hr html legend li main nav ol p pre section table tbody tfoot thead tr ul";
/// The elements that have no end tag.
const VOID: &str = "area base br col embed hr img input link meta param source wbr";
/// Those that could be a redaction mark, such as `time` and `address`, are left out.
const OTHERS: &str = "a b big colgroup del em font head i ins label mark nobr s script small span strike strong style \
                      sub sup td th tt u";
const COMMON_ENTITIES: &str =
    "amp apos bull deg ge gt ldquo le lsquo lt mdash micro nbsp ndash plusmn quot rdquo rsquo";

pub(super) fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

pub(super) fn is_block(name: &str) -> bool {
    is_among(BLOCKS, name)
}

pub(super) fn is_void(name: &str) -> bool {
    is_among(VOID, name)
}

/// A text that has HTML in it.
pub(super) struct Html {
    /// The text, in which each `<` and `&` that is not markup is written as an entity.
    pub(super) source: String,
    /// Whether tags give it its lines. If not, its own line ends do.
    pub(super) has_layout: bool,
}

/// What has the shape of a tag.
struct Tag<'a> {
    name: &'a str,
    is_end: bool,
    /// From the name to the next `<` or `>`.
    inside: &'a str,
}

impl<'a> Tag<'a> {
    /// `text` follows a `<`.
    fn at(text: &'a str) -> Option<Self> {
        let (is_end, text) = text.strip_prefix('/').map_or((false, text), |name| (true, name));
        let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == ':' || c == '-');
        let name = &text[..text.len() - rest.len()];
        let is_named = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && rest.starts_with(|c: char| c.is_ascii_whitespace() || c == '/' || c == '>');
        if !is_named {
            return None;
        }
        let (inside, end) = rest.split_at(rest.find(['<', '>']).unwrap_or(rest.len()));
        let tag = Self { name, is_end, inside: inside.trim() };
        (end.starts_with('>') || tag.has_attribute()).then_some(tag)
    }

    fn is_bare(&self) -> bool {
        matches!(self.inside, "" | "/" | "hidden" | "noshade" | "nowrap")
    }

    fn has_attribute(&self) -> bool {
        let is_name =
            |name: &str| name.len() > 1 && name.bytes().all(|b| b.is_ascii_alphabetic() || b":-".contains(&b));
        self.inside.split_once('=').is_some_and(|(name, _)| is_name(name.trim_end()))
    }

    fn is_known(&self) -> bool {
        (self.is_bare() || self.has_attribute())
            && [BLOCKS, VOID, OTHERS].iter().any(|names| is_among(names, self.name))
    }

    /// `<B>` or `<HR>` alone could be a clinician's.
    fn shows_html(&self) -> bool {
        self.is_known() && (self.is_end || self.has_attribute() || is_among("br p div li html body", self.name))
    }
}

impl Html {
    pub(super) fn find(text: &str) -> Option<Self> {
        let after = |mark: u8| memchr::memchr_iter(mark, text.as_bytes()).map(|at| &text[at + 1..]);
        let tags = || after(b'<').filter_map(Tag::at);
        let has_tags = tags().any(|tag| tag.shows_html());
        let is_common = |name: &str| name.starts_with('#') || COMMON_ENTITIES.split(' ').any(|common| common == name);
        if !has_tags && !after(b'&').filter_map(entity).any(is_common) {
            return None;
        }
        let ended: HashSet<_> = tags().filter(|tag| tag.is_end).map(|tag| tag.name.to_ascii_lowercase()).collect();
        let is_element =
            |tag: &Tag<'_>| tag.is_known() || tag.inside == "/" || ended.contains(&tag.name.to_ascii_lowercase());

        let (mut source, mut has_layout) = (String::with_capacity(text.len()), false);
        for (at, character) in text.char_indices() {
            let rest = &text[at + character.len_utf8()..];
            match character {
                '<' => match Tag::at(rest).filter(|tag| has_tags && is_element(tag)) {
                    Some(tag) => {
                        has_layout |= is_block(tag.name);
                        source.push('<');
                    }
                    None => source.push_str(if has_tags && is_declaration(rest) { "<" } else { "&lt;" }),
                },
                '&' if entity(rest).is_none() && !rest.starts_with("nbsp") => source.push_str("&amp;"),
                _ => source.push(character),
            }
        }
        Some(Self { source, has_layout })
    }
}

/// The name of the entity, such as `amp` or `#176`, that `text` continues after its `&`.
fn entity(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('#').unwrap_or(text).trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let name = &text[..text.len() - rest.len()];
    let is_number = |digits: &str| match digits.strip_prefix(['x', 'X']) {
        Some(hex) => u32::from_str_radix(hex, 16).is_ok(),
        None => digits.parse().is_ok_and(|code: u32| code >= u32::from(b'\t')),
    };
    (rest.starts_with(';') && name.strip_prefix('#').is_none_or(is_number)).then_some(name)
}

fn is_declaration(text: &str) -> bool {
    let opens = |opening: &&str| text.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening));
    ["!--", "![if", "![endif", "!doctype", "?xml"].iter().any(opens)
}
