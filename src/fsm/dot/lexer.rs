//! The tokens of DOT. Lines are fetched only as they are needed, so reading can start and stop anywhere.

use std::borrow::Cow;
use std::collections::VecDeque;

use crate::fsm::state_graph::declares_nondeterminism;
use crate::text::{Position, Span, is_whitespace};

#[derive(Clone, Debug, Default)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Of a string, what it stands for.
    pub text: Cow<'a, str>,
    pub span: Span,
    /// The first line that starts between the previous token and this one, outside any comment.
    pub fresh_line: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A name, a number or a keyword.
    Word,
    Quoted,
    Html,
    /// `->`, or `--` in a graph that is not directed.
    Arrow,
    /// Any other character.
    Sign(char),
    /// A string or a comment that lacks this ending.
    Unclosed(&'static str),
    #[default]
    End,
}

pub struct Lexer<'a, Lines> {
    source: Lines,
    line: Cow<'a, str>,
    /// The lines after that which have been looked at.
    ahead: VecDeque<Cow<'a, str>>,
    at: Position,
    /// The first line of each comment so far that calls the machine nondeterministic.
    pub nondeterminism_comments: VecDeque<u32>,
}

impl<'a, Lines: Iterator<Item = Cow<'a, str>>> Lexer<'a, Lines> {
    /// `source` starts with the line `first_line`, and has at least that.
    pub fn new(mut source: Lines, first_line: u32) -> Self {
        let line = source.next().unwrap_or_default();
        let at = Position::new(first_line, 0);
        Self { source, line, ahead: VecDeque::new(), at, nondeterminism_comments: VecDeque::new() }
    }

    /// The line after the last that was looked at.
    pub fn horizon(&self) -> u32 {
        self.at.line + 1 + self.ahead.len() as u32
    }

    pub fn token(&mut self) -> Token<'a> {
        let mut fresh_line = None;
        loop {
            let start = self.at;
            let (kind, text) = match self.line.as_bytes()[start.column as usize..] {
                [b' ' | b'\t', ..] => {
                    self.at.column += 1;
                    continue;
                }
                [] => {
                    if self.next_line() {
                        fresh_line.get_or_insert(self.at.line);
                        continue;
                    }
                    (Kind::End, Cow::default())
                }
                [b'#', ..] | [b'/', b'/', ..] => {
                    self.comment(self.rest().len());
                    continue;
                }
                [b'/', b'*', ..] => {
                    if self.block_comment() {
                        continue;
                    }
                    (Kind::Unclosed("*/"), Cow::default())
                }
                [b'"', ..] => self.quoted(),
                [b'<', ..] => self.html(),
                [b'-', b'>' | b'-', ..] => (Kind::Arrow, self.take(2)),
                // Out of place, but it must not open a string.
                [b'\\', b'"', ..] => (Kind::Sign('\\'), self.take(2)),
                [sign @ (b'[' | b']' | b'=' | b';'), ..] => (Kind::Sign(sign.into()), self.take(1)),
                _ => match self.word_or_sign() {
                    (Kind::Sign(blank), _) if is_whitespace(blank) => continue,
                    found => found,
                },
            };
            return Token { kind, text, span: Span::new(start, self.at), fresh_line };
        }
    }

    fn rest(&self) -> &str {
        &self.line[self.at.column as usize..]
    }

    fn take(&mut self, length: usize) -> Cow<'a, str> {
        let start = self.at.column as usize;
        self.at.column += length as u32;
        match &self.line {
            Cow::Borrowed(line) => line[start..start + length].into(),
            Cow::Owned(line) => line[start..start + length].to_owned().into(),
        }
    }

    /// The line that follows the current one and `skipped` more.
    fn peek_line(&mut self, skipped: usize) -> Option<&str> {
        if skipped == self.ahead.len() {
            self.ahead.extend(self.source.next());
        }
        self.ahead.get(skipped).map(|line| &**line)
    }

    /// Whether there is one.
    fn next_line(&mut self) -> bool {
        let Some(line) = self.ahead.pop_front().or_else(|| self.source.next()) else {
            return false;
        };
        (self.line, self.at) = (line, Position::new(self.at.line + 1, 0));
        true
    }

    fn word_or_sign(&mut self) -> (Kind, Cow<'a, str>) {
        let rest = self.rest();
        let unsigned = rest.trim_prefix('-');
        let digits = unsigned.trim_prefix('.');
        let is_number = digits.starts_with(|first: char| first.is_ascii_digit());
        let is_part = |c: char| {
            c.is_ascii_alphanumeric()
                || c == '_'
                || c == '.' && is_number
                || !c.is_ascii() && !is_whitespace(c)
        };
        let after = if is_number { unsigned } else { rest }.trim_start_matches(is_part);
        match (rest.len() - after.len(), rest.chars().next()) {
            (0, Some(sign)) => (Kind::Sign(sign), self.take(sign.len_utf8())),
            (length, _) => (Kind::Word, self.take(length)),
        }
    }

    fn comment(&mut self, length: usize) {
        if declares_nondeterminism(&self.take(length)) {
            self.nondeterminism_comments.push_back(self.at.line);
        }
    }

    /// Whether it is closed.
    fn block_comment(&mut self) -> bool {
        self.at.column += 2;
        loop {
            let end = self.rest().find("*/");
            self.comment(end.map_or(self.rest().len(), |end| end + 2));
            if end.is_some() || !self.next_line() {
                return end.is_some();
            }
        }
    }

    /// A string may span lines. But if the quote that would end it plainly starts another string, this
    /// one is unfinished, and ends with its line so that the error does not spread.
    fn quoted(&mut self) -> (Kind, Cow<'a, str>) {
        self.at.column += 1;
        if let Some(length) = closing_quote(self.rest()) {
            let text = self.take(length);
            self.at.column += 1;
            return (Kind::Quoted, unescaped(text));
        }
        let (mut text, mut skipped) = (self.take(self.rest().len()).into_owned(), 0);
        while let Some(line) = self.peek_line(skipped) {
            text.push('\n');
            let Some(length) = closing_quote(line) else {
                text += line;
                skipped += 1;
                continue;
            };
            let follows_a_string =
                |next: char| is_whitespace(next) || "[]{},;:=+-/#".contains(next);
            if !line[length + 1..].chars().next().is_none_or(follows_a_string) {
                break;
            }
            text += &line[..length];
            for _ in 0..=skipped {
                self.next_line();
            }
            self.at.column = length as u32 + 1;
            return (Kind::Quoted, unescaped(text.into()));
        }
        (Kind::Unclosed("\""), Cow::default())
    }

    /// It ends where its brackets balance. An unfinished one ends before the next line with an edge.
    fn html(&mut self) -> (Kind, Cow<'a, str>) {
        self.at.column += 1;
        let (mut earlier_lines, mut depth) = (String::new(), 1_usize);
        loop {
            let rest = self.rest().as_bytes();
            let end = memchr::memchr2_iter(b'<', b'>', rest).find(|&at| {
                depth = if rest[at] == b'<' { depth + 1 } else { depth - 1 };
                depth == 0
            });
            let text = self.take(end.unwrap_or(rest.len()));
            if end.is_some() {
                self.at.column += 1;
                let is_one_line = earlier_lines.is_empty();
                return (
                    Kind::Html,
                    if is_one_line { text } else { (earlier_lines + &text).into() },
                );
            }
            earlier_lines.extend([&text, " "]);
            if self.peek_line(0).is_none_or(|line| line.replace("-->", "").contains("->")) {
                return (Kind::Unclosed(">"), Cow::default());
            }
            self.next_line();
        }
    }
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    text.bytes().position(|byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })
}

/// The text as Graphviz shows it.
fn unescaped(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text;
    }
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        if character != '\\' {
            plain.push(character);
            continue;
        }
        match characters.next() {
            Some('\n') | None => {}
            Some('n' | 'l') => plain.push('\n'),
            Some('r') => plain.push('\r'),
            Some(literal @ ('"' | '\\')) => plain.push(literal),
            Some(other) => plain.extend(['\\', other]),
        }
    }
    plain.into()
}
