//! HTML to the text that a browser would show.

use html5gum::{StartTag, Token, Tokenizer};

use super::tags::{Html, is_among, is_block, is_void};

/// `None` if the text has no HTML in it.
pub(super) fn visible(text: &str) -> Option<String> {
    let Html { source, has_layout } = Html::find(text)?;
    let mut page = Page { has_layout, ..Page::default() };
    for Ok(token) in Tokenizer::new(source.as_str()) {
        match token {
            Token::StartTag(tag) => page.start(&String::from_utf8_lossy(&tag.name), &tag),
            Token::EndTag(tag) => page.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => page.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    Some(if has_layout { page.text.trim().to_owned() } else { page.text })
}

#[derive(Default)]
struct Page {
    text: String,
    has_layout: bool,
    /// The white space since the last character.
    gap: String,
    is_raised: bool,
    hidden: Region,
    preformatted: Region,
}

/// The outermost open element of some kind. It needs no tree, so elements may nest to any depth.
#[derive(Default)]
struct Region {
    name: String,
    depth: usize,
}

impl Region {
    fn is_open(&self) -> bool {
        self.depth > 0
    }

    fn start(&mut self, name: &str, is_of_kind: bool) {
        if self.is_open() && self.name == name {
            // These need no end tag: the next one ends the last.
            self.depth = if is_among("p li dd dt tr td th", name) { 0 } else { self.depth + 1 };
        }
        if !self.is_open() && is_of_kind {
            *self = Self { name: name.to_owned(), depth: 1 };
        }
    }

    fn end(&mut self, name: &str) {
        self.depth -= usize::from(self.is_open() && self.name == name);
    }
}

impl Page {
    fn start(&mut self, name: &str, tag: &StartTag<()>) {
        if !tag.self_closing && !is_void(name) {
            let attribute = |name: &str| tag.attributes.get(name.as_bytes());
            let style = attribute("style").map(|style| String::from_utf8_lossy(style).to_lowercase().replace(' ', ""));
            let has_style = |rule: &str| style.as_ref().is_some_and(|style| style.contains(rule));
            let is_unseen = is_among("script style template title xml", name) || attribute("hidden").is_some();
            self.hidden.start(name, is_unseen || has_style("display:none") || has_style("visibility:hidden"));
            self.preformatted.start(name, name == "pre" || has_style("white-space:pre"));
        }
        match name {
            _ if self.hidden.is_open() => {}
            "br" => self.text.push('\n'),
            "td" | "th" if !self.is_at_line_start() => self.text.push('\t'),
            "sup" => self.is_raised = true,
            _ if is_block(name) => self.end_line(),
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        if is_block(name) && !self.hidden.is_open() {
            self.end_line();
        }
        self.is_raised = false;
        self.hidden.end(name);
        self.preformatted.end(name);
    }

    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.text.push('\n');
        }
    }

    fn write(&mut self, text: &str) {
        if self.hidden.is_open() {
            return;
        }
        let collapses = self.has_layout && !self.preformatted.is_open();
        for character in text.chars() {
            if collapses && character.is_ascii_whitespace() {
                self.gap.push(character);
                continue;
            }
            if !self.is_at_line_start() && !self.text.ends_with('\t') {
                // Two spaces after a full stop are the writer's, and a plain export has them. A line end is the markup's.
                self.text.push_str(if self.gap.contains(['\n', '\r']) { " " } else { &self.gap });
            }
            self.gap.clear();
            if std::mem::take(&mut self.is_raised) && super::is_exponent(self.text.chars().next_back(), character) {
                self.text.push('^');
            }
            self.text.push(if character == '\u{a0}' { ' ' } else { character });
        }
    }
}
