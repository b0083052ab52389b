//! A model holds one item per line, so each line is parsed on its own.

mod expression;
mod parameter;
mod parse;
mod section;

pub use expression::{Expression, Node, NodeId, NodeKind, Operator};
pub use parameter::{Parameter, Type, Value};
pub use section::Section;

use super::Dialect;
use crate::text::Columns;
use crate::text::grammar::SyntaxError;

const TRAILING_COMMENT: &str = "expected the end of the line: a comment needs its own";

/// A line's text and its item. A broken line keeps as much of its item as could be read.
#[derive(Debug)]
pub struct ParsedLine {
    pub text: Box<str>,
    pub item: Item,
    pub error: Option<SyntaxError>,
}

#[derive(Debug)]
pub enum Item {
    /// Nothing but blanks, or nothing that could be read.
    Nothing,
    Comment,
    /// A `-- dialect: ctlog` comment.
    DialectComment(Dialect),
    Header(Section),
    /// The system's name, or a title above the first section.
    Text,
    Parameter(Parameter),
    Relation(Relation),
    Constraint(Constraint),
    TestRow(Box<[Columns]>),
}

#[derive(Debug)]
pub struct Relation {
    pub label: Option<Columns>,
    pub parameters: Box<[Columns]>,
    pub strength: Option<Columns>,
}

#[derive(Debug)]
pub struct Constraint {
    pub label: Option<Columns>,
    pub expression: Expression,
}

impl ParsedLine {
    pub fn slice(&self, columns: Columns) -> &str {
        columns.text(&self.text)
    }

    pub fn declared_name(&self) -> Option<&str> {
        match &self.item {
            Item::Parameter(parameter) => Some(self.slice(parameter.name)),
            _ => None,
        }
    }

    pub fn constraint_label(&self) -> Option<&str> {
        match &self.item {
            Item::Constraint(constraint) => constraint.label.map(|label| self.slice(label)),
            _ => None,
        }
    }

    /// Calls `visit` with each word that is, or may be, the name of a parameter.
    pub fn visit_names(&self, mut visit: impl FnMut(&str)) {
        let visit = |columns: Columns| visit(self.slice(columns));
        match &self.item {
            Item::Parameter(parameter) => [parameter.name].into_iter().for_each(visit),
            Item::Relation(relation) => relation.parameters.iter().copied().for_each(visit),
            Item::Constraint(constraint) => constraint.expression.words().for_each(visit),
            _ => {}
        }
    }
}

/// Whether two names or values are the same to ACTS, which ignores letter case.
pub fn same_ignoring_case(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    a.to_lowercase() == b.to_lowercase()
}

/// Whether a name or a value can stand in a constraint without quotes.
pub fn is_bare_word(text: &str) -> bool {
    let word = text
        .strip_prefix('-')
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(text);
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_.$".contains(c))
}
