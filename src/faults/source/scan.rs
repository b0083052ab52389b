//! Finds directives while stepping over comments and literals.

use memchr::{memchr2, memchr3, memmem, memrchr2};
use str_indices::lines_crlf::count_breaks;

use super::Directive;
use crate::text::is_whitespace;

const BYTES_BETWEEN_RESTARTS: usize = 4096;

pub(super) struct Scan {
    pub directives: Vec<Directive>,
    pub restarts: Vec<u32>,
    /// Whether a line after the text would start outside any comment, string or directive.
    pub ends_cleanly: bool,
}

/// Scans `text`, which starts at line `first_line`, outside any comment, string or directive.
pub(super) fn scan(text: &str, first_line: u32) -> Scan {
    let bytes = text.as_bytes();
    let mut result = Scan { directives: Vec::new(), restarts: Vec::new(), ends_cleanly: true };
    let mut lines = LineCounter { text, offset: 0, line: first_line };
    let (mut at, mut last_restart) = (0, 0);
    // Where the comments end that have only blanks before them on their line.
    let mut leading_comments_end = 0;
    let mut next_hash = 0;

    while at < bytes.len() {
        if next_hash <= at {
            next_hash = memchr::memchr(b'#', &bytes[at..]).map_or(bytes.len(), |found| at + found);
        }
        let stop = memchr3(b'/', b'"', b'\'', &bytes[at..next_hash]).map_or(next_hash, |n| at + n);

        // Everything from `at` to `stop` is plain code.
        while let Some(from) =
            Some(at.max(last_restart + BYTES_BETWEEN_RESTARTS)).filter(|&f| f < stop)
            && let Some(end) = memchr::memchr(b'\n', &bytes[from..stop])
        {
            last_restart = from + end + 1;
            if last_restart < bytes.len() {
                result.restarts.push(lines.line_at(last_restart));
            }
        }
        if stop == bytes.len() {
            break;
        }

        let code = text[at..stop].trim_end_matches(|c| is_whitespace(c) && c != '\n' && c != '\r');
        let starts_line =
            code.ends_with(['\n', '\r']) || code.is_empty() && at == leading_comments_end;
        at = if bytes[stop] == b'#' && starts_line {
            let (end, comments) = directive_end(text, stop);
            let line_start = memrchr2(b'\n', b'\r', &bytes[..stop]).map_or(0, |end| end + 1);
            let written = &text[stop..end];
            let (line, column) = (lines.line_at(stop), (stop - line_start) as u32);
            result.directives.push(Directive::parse(written, &comments, line, column));
            end
        } else {
            let end = token_end(text, stop);
            if starts_line && text[stop..].starts_with("/*") {
                leading_comments_end = end;
            }
            end
        };
        result.ends_cleanly = at < bytes.len();
    }
    result
}

struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
}

impl LineCounter<'_> {
    fn line_at(&mut self, offset: usize) -> u32 {
        self.line += count_breaks(&self.text[self.offset..offset]) as u32;
        self.offset = offset;
        self.line
    }
}

/// Where a directive ends, before its line end, and the comments in it, relative to `start`.
pub(super) fn directive_end(text: &str, start: usize) -> (usize, Vec<std::ops::Range<usize>>) {
    let bytes = text.as_bytes();
    let is_include = text[start + 1..].trim_start_matches([' ', '\t']).starts_with("include");
    let mut comments = Vec::new();
    let mut at = start;
    while let Some(&byte) = bytes.get(at) {
        at = match byte {
            b'\n' | b'\r' => break,
            b'\\' => after_backslash(bytes, at),
            b'<' if is_include => quoted_end(bytes, at, b'>'),
            b'/' | b'"' | b'\'' => {
                let end = token_end(text, at);
                if byte == b'/' && end > at + 1 {
                    comments.push(at - start..end - start);
                }
                end
            }
            _ => at + 1,
        };
    }
    (at, comments)
}

/// The end of the comment or literal at `start`, or just the next byte if there is none.
pub(super) fn token_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let until = |closer: &[u8], from: usize| {
        memmem::find(&bytes[from..], closer).map_or(bytes.len(), |at| from + at + closer.len())
    };
    match &bytes[start..] {
        [b'/', b'*', ..] => until(b"*/", start + 2),
        [b'/', b'/', ..] => line_comment_end(bytes, start),
        [b'"', b'"', b'"', b'\n' | b'\r', ..] => until(b"\"\"\"", start + 3),
        [b'"', ..] => match raw_string_delimiter(text, start) {
            Some(delimiter) => until(format!("){delimiter}\"").as_bytes(), start),
            None => quoted_end(bytes, start, b'"'),
        },
        [b'\'', ..] if !word_before(text, start).starts_with(|c: char| c.is_ascii_digit()) => {
            quoted_end(bytes, start, b'\'')
        }
        _ => start + 1,
    }
}

fn line_comment_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(end) = memchr2(b'\n', b'\r', &bytes[at..]).map(|found| at + found) {
        if bytes[end - 1] != b'\\' {
            return end;
        }
        at = after_backslash(bytes, end - 1);
    }
    bytes.len()
}

/// An unclosed literal ends with its line, as it does for the preprocessor.
fn quoted_end(bytes: &[u8], start: usize, closer: u8) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' | b'\r' => break,
            b'\\' => at = after_backslash(bytes, at),
            _ if byte == closer => return at + 1,
            _ => at += 1,
        }
    }
    at
}

fn after_backslash(bytes: &[u8], backslash: usize) -> usize {
    match &bytes[backslash + 1..] {
        [b'\r', b'\n', ..] => backslash + 3,
        [next, ..] if next.is_ascii() => backslash + 2,
        _ => backslash + 1,
    }
}

/// The `x` of a C++ raw string, `R"x(…)x"`.
fn raw_string_delimiter(text: &str, quote: usize) -> Option<&str> {
    const LONGEST: usize = 16;
    if !matches!(word_before(text, quote), "R" | "LR" | "uR" | "UR" | "u8R") {
        return None;
    }
    let rest = &text[quote + 1..];
    let length =
        rest.bytes().take(LONGEST + 1).position(|b| b == b'(' || b.is_ascii_whitespace())?;
    rest[length..].starts_with('(').then(|| &rest[..length])
}

fn word_before(text: &str, end: usize) -> &str {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    &text[end - text[..end].bytes().rev().take_while(is_word).count()..end]
}
