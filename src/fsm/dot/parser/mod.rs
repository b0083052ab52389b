//! Turns tokens into chunks of statements. A broken statement keeps the nodes and edges that it has so
//! far, so that states do not seem to vanish while it is typed.

mod attributes;
mod statements;

use std::borrow::Cow;
use std::mem;

use super::KEYWORDS;
use super::lexer::{Kind, Lexer, Token};
use super::syntax::{Chunk, PlainEdge, Statement, Vocabulary};
use crate::text::{Span, message_format};

pub struct Parser<'a, 'v, Lines> {
    lexer: Lexer<'a, Lines>,
    vocabulary: &'v mut Vocabulary,
    next: Token<'a>,
    /// The token after `next`, if it has been needed.
    second: Option<Token<'a>>,
    /// Of the token before `next`.
    previous: Span,
    /// Of the chunk that is being read.
    first_line: u32,
    statements: Vec<Statement>,
    open_subgraphs: usize,
    is_finished: bool,
}

/// A syntax error, which has been recorded.
struct Reported;

type Parsed<T = ()> = Result<T, Reported>;

impl<'a, Lines: Iterator<Item = Cow<'a, str>>> Iterator for Parser<'a, '_, Lines> {
    type Item = Chunk;

    fn next(&mut self) -> Option<Chunk> {
        if self.is_finished {
            return None;
        }
        let end_line = loop {
            if self.next.kind == Kind::End {
                self.is_finished = true;
                break self.lexer.horizon();
            }
            self.statement();
            if let Some(line) = self.next.fresh_line {
                break line;
            }
        };
        while self.lexer.nondeterminism_comments.pop_front_if(|line| *line < end_line).is_some() {
            self.statements.push(Statement::Nondeterministic);
        }
        let first_line = mem::replace(&mut self.first_line, end_line);
        Some(Chunk {
            first_line,
            line_count: end_line - first_line,
            lookahead: self.lexer.horizon() - end_line,
            plain_edge: PlainEdge::of(&self.statements),
            statements: self.statements.drain(..).collect(),
        })
    }
}

impl<'a, 'v, Lines: Iterator<Item = Cow<'a, str>>> Parser<'a, 'v, Lines> {
    /// `lines` start with the line `first_line`, where a chunk must start.
    pub fn new(lines: Lines, first_line: u32, vocabulary: &'v mut Vocabulary) -> Self {
        let mut lexer = Lexer::new(lines, first_line);
        Self {
            next: lexer.token(),
            lexer,
            vocabulary,
            second: None,
            previous: Span::default(),
            first_line,
            statements: Vec::new(),
            open_subgraphs: 0,
            is_finished: false,
        }
    }

    fn advance(&mut self) -> Token<'a> {
        let following = self.second.take().unwrap_or_else(|| self.lexer.token());
        self.previous = self.next.span;
        mem::replace(&mut self.next, following)
    }

    fn second_kind(&mut self) -> Kind {
        self.second.get_or_insert_with(|| self.lexer.token()).kind
    }

    fn is_at(&self, sign: char) -> bool {
        self.next.kind == Kind::Sign(sign)
    }

    fn eat(&mut self, sign: char) -> bool {
        let is_there = self.is_at(sign);
        if is_there {
            self.advance();
        }
        is_there
    }

    fn expect(&mut self, sign: char) -> Parsed {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    /// In lower case.
    fn keyword(&self) -> Option<&'static str> {
        let word = (self.next.kind == Kind::Word).then_some(&self.next.text)?;
        KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word))
    }

    fn is_at_id(&self) -> bool {
        matches!(self.next.kind, Kind::Word | Kind::Quoted | Kind::Html) && self.keyword().is_none()
    }

    /// A name or a value. Quoted strings may be joined by `+`.
    fn id(&mut self, what: &str) -> Parsed<Token<'a>> {
        if !self.is_at_id() {
            return Err(self.expected(what));
        }
        let mut id = self.advance();
        while id.kind == Kind::Quoted && self.eat('+') {
            if self.next.kind != Kind::Quoted {
                return Err(self.expected("a quoted string"));
            }
            let more = self.advance();
            id.text.to_mut().push_str(&more.text);
            id.span.end = more.span.end;
        }
        Ok(id)
    }

    /// What is missing at the end of a line is reported there, and not on the next.
    fn expected(&mut self, what: &str) -> Reported {
        if self.next.kind == Kind::End || self.next.fresh_line.is_some() {
            return self.error(self.previous, format!("expected {what} after this"));
        }
        self.unexpected(what)
    }

    fn unexpected(&mut self, what: &str) -> Reported {
        let message = match self.next.kind {
            Kind::Unclosed(ending) => format!("expected `{ending}` to close this"),
            Kind::Sign(sign) if sign.is_control() => "expected text, but found binary data".into(),
            _ => format!(
                "expected {what}, but found `{}`",
                message_format::truncate(&self.next.text)
            ),
        };
        self.error(self.next.span, message)
    }

    fn error(&mut self, span: Span, message: String) -> Reported {
        self.statements.push(Statement::Error(self.relative(span), message.into()));
        Reported
    }

    fn relative(&self, span: Span) -> Span {
        span.moved_to_line(span.start.line - self.first_line)
    }

    /// Skips to where the next statement is likely to start.
    fn recover(&mut self) {
        while self.next.fresh_line.is_none()
            && !matches!(self.next.kind, Kind::End | Kind::Sign(';' | '}'))
        {
            self.advance();
        }
    }
}
