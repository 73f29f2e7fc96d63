//! A text file, perhaps gzipped, as a stream of decoded lines.

use std::io::{BufRead, BufReader};

use encoding_rs::{Decoder, DecoderResult};
use flate2::read::MultiGzDecoder;

use super::{Source, limits};
use crate::{Error, Limit, Place};

const BLOCK_BYTES: usize = 32 << 10;

pub(super) struct Lines<'a> {
    source: Source<'a>,
    input: Box<dyn BufRead>,
    decoder: Decoder,
    /// Decoded text, of which `text[start..]` has not been handed out.
    text: String,
    start: usize,
    state: State,
    bytes_read: u64,
    number: u64,
    /// Whether the last line has been handed out, and had no line break.
    pub(super) broke_off: bool,
}

/// What follows the decoded text.
#[derive(Clone, Copy, PartialEq)]
enum State {
    More,
    Malformed,
    End,
}

impl<'a> Lines<'a> {
    pub(super) fn open(source: Source<'a>) -> Result<Self, Error> {
        let Source { path, reader, .. } = source;
        let file = source.open()?;
        if source.size() > reader.max_bytes() {
            return Err(Error::too_large(path, None, Limit::TotalBytes(reader.max_bytes())));
        }
        let input: Box<dyn BufRead> = if source.is_gzip() {
            Box::new(BufReader::with_capacity(BLOCK_BYTES, MultiGzDecoder::new(file)))
        } else {
            Box::new(BufReader::with_capacity(BLOCK_BYTES, file))
        };
        let decoder = reader.encoding.new_decoder();
        Ok(Self {
            source,
            input,
            decoder,
            text: String::new(),
            start: 0,
            state: State::More,
            bytes_read: 0,
            number: 0,
            broke_off: false,
        })
    }

    /// The number of the last line handed out.
    pub(super) fn number(&self) -> u64 {
        self.number
    }

    /// The next line, with its LF, CRLF or CR.
    pub(super) fn next(&mut self) -> Result<Option<&str>, Error> {
        let mut length = 0;
        loop {
            let rest = &self.text.as_bytes()[self.start..];
            length += memchr::memchr2(b'\n', b'\r', &rest[length..]).unwrap_or(rest.len() - length);
            if length as u64 > limits::RECORD_BYTES {
                let place = Place { record: None, line: Some(self.number + 1) };
                return Err(Error::too_large(self.source.path, Some(place), Limit::RecordBytes(limits::RECORD_BYTES)));
            }
            length += match (&rest[length..], self.state) {
                ([] | [b'\r'], State::More) => {
                    self.decode_block()?;
                    continue;
                }
                ([], State::Malformed) => return Err(self.malformed()),
                ([], State::End) if length == 0 => return Ok(None),
                ([], State::End) => {
                    self.broke_off = true;
                    0
                }
                ([b'\r', b'\n', ..], _) => 2,
                _ => 1,
            };
            self.number += 1;
            self.start += length;
            return Ok(Some(&self.text[self.start - length..self.start]));
        }
    }

    /// Some of the text that comes next, whatever its lines. It is empty at the end.
    pub(super) fn peek(&mut self) -> Result<&str, Error> {
        while self.start == self.text.len() {
            match self.state {
                State::More => self.decode_block()?,
                State::Malformed => return Err(self.malformed()),
                State::End => break,
            }
        }
        Ok(&self.text[self.start..])
    }

    /// Passes the first bytes of what [`peek`](Self::peek) gave.
    pub(super) fn skip(&mut self, bytes: usize) {
        self.number += memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.start..][..bytes]).count() as u64;
        self.start += bytes;
    }

    fn malformed(&self) -> Error {
        let (path, encoding) = (self.source.path.into(), self.decoder.encoding().name());
        Error::Encoding { path, line: self.number + 1, encoding }
    }

    fn decode_block(&mut self) -> Result<(), Error> {
        let Source { path, reader, .. } = self.source;
        self.text.drain(..self.start);
        self.start = 0;
        let block = self.input.fill_buf().map_err(|cause| match cause.raw_os_error() {
            Some(_) => Error::read(path, cause),
            None => Error::damaged(path, "gzip", cause),
        })?;
        let last = block.is_empty();
        // Decoding into a block of its own keeps the cost from growing with the spare room that a long line leaves.
        let mut decoded = String::with_capacity(3 * block.len() + 32);
        let (result, used) = self.decoder.decode_to_string_without_replacement(block, &mut decoded, last);
        self.text.push_str(&decoded);
        self.input.consume(used);
        self.state = match result {
            DecoderResult::Malformed(..) => State::Malformed,
            DecoderResult::InputEmpty if last => State::End,
            _ => State::More,
        };
        self.bytes_read += used as u64;
        if self.bytes_read > reader.max_bytes() {
            return Err(Error::too_large(path, None, Limit::TotalBytes(reader.max_bytes())));
        }
        Ok(())
    }
}
