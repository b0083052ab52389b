use std::ops::Range;
use std::sync::Arc;

use smol_str::SmolStr;
use str_indices::lines_crlf::count_breaks;

use super::Condition;
use crate::faults::{Role, split_word};
use crate::text::{Columns, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Directive {
    pub line: u32,
    /// More than 1 if it goes on after a backslash or in a comment.
    pub line_count: u32,
    /// From the `#` to the end of the first line.
    pub columns: Columns,
    pub kind: DirectiveKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DirectiveKind {
    If(Arc<Condition>),
    Elif(Arc<Condition>),
    Else,
    Endif,
    /// The last part of the included path.
    Include(SmolStr),
    /// A `#define` or an `#undef`, and whether the macro is defined afterwards.
    Define(SmolStr, bool),
    Other,
}

impl Directive {
    /// Parses a directive from its `#` on. `comments` are byte ranges of `written`.
    pub(super) fn parse(written: &str, comments: &[Range<usize>], line: u32, column: u32) -> Self {
        let code = without_comments(written, comments);
        let (keyword, argument) = split_word(code[1..].trim_start());
        let condition = |keyword| Arc::new(Condition::parse(keyword, argument, &code, column));
        let kind = match keyword {
            "if" | "ifdef" | "ifndef" => DirectiveKind::If(condition(keyword)),
            "elif" | "elifdef" | "elifndef" => DirectiveKind::Elif(condition(&keyword[2..])),
            "else" => DirectiveKind::Else,
            "endif" => DirectiveKind::Endif,
            "include" => {
                let path = argument.trim().trim_matches(['"', '<', '>']);
                DirectiveKind::Include(path.rsplit(['/', '\\']).next().unwrap_or(path).into())
            }
            "define" | "undef" => DirectiveKind::Define(
                split_word(argument.trim_start()).0.into(),
                keyword == "define",
            ),
            _ => DirectiveKind::Other,
        };
        let first_line = written.split(['\n', '\r']).next().unwrap_or(written).trim_end();
        let columns = Columns { start: column, end: column + first_line.len() as u32 };
        Self { line, line_count: 1 + count_breaks(written) as u32, columns, kind }
    }

    pub fn span(&self) -> Span {
        self.columns.on(self.line)
    }

    pub fn lines(&self) -> Range<u32> {
        self.line..self.line + self.line_count
    }

    pub fn is_conditional(&self) -> bool {
        !matches!(
            self.kind,
            DirectiveKind::Include(_) | DirectiveKind::Define(..) | DirectiveKind::Other
        )
    }

    pub fn included_name(&self) -> Option<&str> {
        match &self.kind {
            DirectiveKind::Include(name) => Some(name),
            _ => None,
        }
    }

    pub fn includes_the_header(&self) -> bool {
        self.included_name().is_some_and(|name| name.eq_ignore_ascii_case(Role::HEADER_NAME))
    }

    pub fn condition(&self) -> Option<&Condition> {
        match &self.kind {
            DirectiveKind::If(condition) | DirectiveKind::Elif(condition) => Some(condition),
            _ => None,
        }
    }
}

/// Comments become blanks, so that everything else keeps its place.
fn without_comments<'a>(written: &'a str, comments: &[Range<usize>]) -> std::borrow::Cow<'a, str> {
    if comments.is_empty() {
        return written.into();
    }
    let mut code = String::with_capacity(written.len());
    for comment in comments {
        code += &written[code.len()..comment.start];
        let blank = |byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' };
        code.extend(written[comment.clone()].bytes().map(blank));
    }
    code += &written[code.len()..];
    code.into()
}
