//! RTF to the text that a word processor would show. A document that is cut off gives what it has.

use std::collections::HashMap;

use encoding_rs::{Encoding, WINDOWS_1252};

use crate::Limit;

pub(super) const OPENING: &str = "{\\rtf";
/// Word processors nest a few dozen groups at most.
const MOST_DEPTH: usize = 1000;

/// Text outside the documents, such as a plain addendum after one, is kept as it is.
pub(super) fn visible(mut text: &str) -> Result<String, Limit> {
    let mut seen = String::new();
    while let Some(start) = text.find(OPENING) {
        let mut document = Document::default();
        seen.push_str(&text[..start]);
        text = document.read(&text[start..])?;
        seen.push_str(String::from_utf16_lossy(&document.text).trim_end());
        seen.push('\n');
    }
    seen.push_str(text);
    Ok(seen.trim_matches(|c: char| c.is_whitespace() || c == '\0').to_owned())
}

/// The settings that last until the end of a pair of braces.
#[derive(Clone, Copy, Default)]
struct Group {
    /// Whether it holds something other than text, such as fonts or a picture.
    is_aside: bool,
    is_hidden: bool,
    is_deleted: bool,
    font: Option<i32>,
    /// How many characters follow each `\u` for the sake of old readers, if not one.
    stand_ins: Option<usize>,
}

#[derive(Default)]
struct Document {
    /// In UTF-16, as `\u` gives it.
    text: Vec<u16>,
    /// Not yet decoded, since a character may take two.
    bytes: Vec<u8>,
    group: Group,
    outer: Vec<Group>,
    code_page: Option<&'static Encoding>,
    fonts: HashMap<i32, &'static Encoding>,
    default_font: Option<i32>,
    stand_ins_left: usize,
    is_raised: bool,
}

impl Document {
    /// Reads up to the brace that closes the first, and returns the rest.
    fn read<'a>(&mut self, mut rest: &'a str) -> Result<&'a str, Limit> {
        while let Some(character) = rest.chars().next() {
            rest = &rest[character.len_utf8()..];
            match character {
                '{' if self.outer.len() == MOST_DEPTH => return Err(Limit::Depth(MOST_DEPTH as u64)),
                '{' => {
                    self.stand_ins_left = 0;
                    self.outer.push(self.group);
                }
                '}' => {
                    self.flush();
                    (self.group, self.stand_ins_left) = (self.outer.pop().unwrap_or_default(), 0);
                    if self.outer.is_empty() {
                        break;
                    }
                }
                '\\' => rest = self.control(rest),
                '\r' | '\n' | '\0' => {}
                _ => self.write(character),
            }
        }
        self.flush();
        Ok(rest)
    }

    /// Reads what follows a backslash, and returns the rest.
    fn control<'a>(&mut self, text: &'a str) -> &'a str {
        let (word, rest) = split_while(text, |c| c.is_ascii_alphabetic());
        if word.is_empty() {
            return self.symbol(text);
        }
        let (digits, after) = split_while(rest.strip_prefix('-').unwrap_or(rest), |c| c.is_ascii_digit());
        let (number, rest) =
            if digits.is_empty() { (None, rest) } else { (rest[..rest.len() - after.len()].parse().ok(), after) };
        let rest = rest.strip_prefix(' ').unwrap_or(rest);
        if word == "bin" {
            let bytes = number.and_then(|number: i32| usize::try_from(number).ok()).unwrap_or(0);
            return rest.char_indices().nth(bytes).map_or("", |(end, _)| &rest[end..]);
        }
        self.flush();
        self.word(word, number);
        rest
    }

    fn symbol<'a>(&mut self, text: &'a str) -> &'a str {
        let mut rest = text.chars();
        match rest.next() {
            Some('\'') => {
                if let Some(byte) = text.get(1..3).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
                    if self.shows_next() {
                        self.bytes.push(byte);
                    }
                    return &text[3..];
                }
            }
            Some('*') => self.group.is_aside = true,
            Some('~') => self.write(' '),
            Some('_') => self.write('-'),
            Some('\r' | '\n') => self.write('\n'),
            Some(literal @ ('\\' | '{' | '}')) => self.write(literal),
            _ => {}
        }
        rest.as_str()
    }

    fn word(&mut self, word: &str, number: Option<i32>) {
        let is_on = number != Some(0);
        match (word, number) {
            ("u", Some(code)) => {
                self.stand_ins_left = 0;
                if self.shows_next() {
                    // Codes from 32,768 are written as negative, and a few writers go past 16 bits.
                    match u32::try_from(code).ok().and_then(char::from_u32) {
                        Some(character) => self.text.extend_from_slice(character.encode_utf16(&mut [0; 2])),
                        None => self.text.push(code as u16),
                    }
                }
                self.stand_ins_left = self.group.stand_ins.unwrap_or(1);
            }
            ("uc", Some(count)) => self.group.stand_ins = usize::try_from(count).ok(),
            ("ansicpg", Some(page)) => self.code_page = u16::try_from(page).ok().and_then(codepage::to_encoding),
            ("fcharset", Some(set)) => self.fonts.extend(self.group.font.zip(character_set(set))),
            ("deff", _) => self.default_font = number,
            ("f", _) => self.group.font = number,
            ("v", _) => self.group.is_hidden = is_on,
            ("deleted", _) => self.group.is_deleted = is_on,
            ("super", _) => self.is_raised = true,
            ("plain", _) => self.group = Group { is_hidden: false, is_deleted: false, font: None, ..self.group },
            ("fonttbl" | "colortbl" | "stylesheet" | "info" | "pict" | "fldinst" | "objdata" | "nonshppict", _)
            | ("listtable" | "listoverridetable" | "revtbl" | "pntxta" | "pntxtb" | "nonesttables" | "xe", _) => {
                self.group.is_aside = true;
            }
            _ => character(word).into_iter().for_each(|character| self.write(character)),
        }
    }

    fn shows_next(&mut self) -> bool {
        let is_stand_in = self.stand_ins_left > 0;
        self.stand_ins_left -= usize::from(is_stand_in);
        !(is_stand_in || self.group.is_aside || self.group.is_hidden || self.group.is_deleted)
    }

    fn write(&mut self, character: char) {
        if !self.shows_next() {
            return;
        }
        let before = self.text.last().and_then(|&unit| char::from_u32(unit.into()));
        if std::mem::take(&mut self.is_raised) && super::is_exponent(before, character) {
            self.bytes.push(b'^');
        }
        if character.is_ascii() {
            self.bytes.push(character as u8);
        } else {
            self.flush();
            self.text.extend_from_slice(character.encode_utf16(&mut [0; 2]));
        }
    }

    fn flush(&mut self) {
        let of_font = self.group.font.or(self.default_font).and_then(|font| self.fonts.get(&font).copied());
        let encoding = of_font.or(self.code_page).map_or(WINDOWS_1252, Encoding::output_encoding);
        self.text.extend(encoding.decode_without_bom_handling(&self.bytes).0.encode_utf16());
        self.bytes.clear();
    }
}

fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

/// What a control word shows as.
fn character(word: &str) -> Option<char> {
    Some(match word {
        "par" | "line" | "sect" | "page" | "row" | "nestrow" => '\n',
        "tab" | "cell" | "nestcell" => '\t',
        "emspace" | "enspace" | "qmspace" => ' ',
        "emdash" => '—',
        "endash" => '–',
        "bullet" => '•',
        "lquote" => '‘',
        "rquote" => '’',
        "ldblquote" => '“',
        "rdblquote" => '”',
        _ => return None,
    })
}

/// The encoding of a font, unless it is the document's.
fn character_set(number: i32) -> Option<&'static Encoding> {
    codepage::to_encoding(match number {
        77 => 10000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => return None,
    })
}
