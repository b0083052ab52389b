use std::fmt;

use crate::text::grammar::{SyntaxError, children, columns};
use crate::text::{Columns, message_format};

#[derive(Debug)]
pub struct Parameter {
    pub name: Columns,
    /// Nothing on a broken line.
    pub kind: Option<Type>,
    pub values: Box<[Value]>,
    pub is_auxiliary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Int,
    Enum,
    Boolean,
}

#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// Without the brackets of a base choice.
    pub columns: Columns,
    pub is_base_choice: bool,
    /// Listed after `;`, for negative tests.
    pub is_invalid: bool,
}

impl Type {
    pub const ALL: [Self; 3] = [Self::Int, Self::Enum, Self::Boolean];

    pub fn named(name: &str) -> Option<Self> {
        let name = if name.eq_ignore_ascii_case("bool") { "boolean" } else { name };
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Enum => "enum",
            Self::Boolean => "boolean",
        }
    }

    /// The narrowest type that has this value.
    pub fn of_value(text: &str) -> Self {
        if text.parse::<i64>().is_ok() {
            Self::Int
        } else if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
            Self::Boolean
        } else {
            Self::Enum
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Parameter {
    pub(super) fn lower(
        node: tree_sitter::Node<'_>,
        line: &str,
        is_auxiliary: bool,
    ) -> (Self, Option<SyntaxError>) {
        let parts: Vec<_> = children(node).into_iter().map(|n| (n.kind(), columns(n))).collect();
        let mut parameter =
            Self { name: parts[0].1, kind: None, values: Box::default(), is_auxiliary };
        let error = head(&parts, line).and_then(|kind| {
            parameter.values = values(&parts[HEAD.len()..], line)?;
            parameter.kind = Some(kind);
            Ok(())
        });
        (parameter, error.err())
    }
}

type Part<'a> = (&'a str, Columns);

/// The parts after the name, and how to ask for each.
const HEAD: [(&str, &str); 4] = [
    ("(", "expected a type after the name, as in `name (enum) : a, b`"),
    ("type", "expected a type: `int`, `enum` or `boolean`"),
    (")", "expected `)` after the type"),
    (":", "expected `:` and the values after the type"),
];

fn head(parts: &[Part<'_>], line: &str) -> Result<Type, SyntaxError> {
    for (index, (kind, expectation)) in HEAD.into_iter().enumerate() {
        if parts.get(index + 1).is_none_or(|part| part.0 != kind) {
            return Err(SyntaxError::new(parts[index].1, expectation));
        }
    }
    let name = parts[2].1;
    Type::named(name.text(line)).ok_or_else(|| {
        let found = message_format::truncate(name.text(line));
        SyntaxError::new(name, format!("expected `int`, `enum` or `boolean`, but found `{found}`"))
    })
}

/// Reads the parts from the colon on. A separator at the end of the line does no harm.
fn values(parts: &[Part<'_>], line: &str) -> Result<Box<[Value]>, SyntaxError> {
    let mut values = Vec::new();
    let mut is_invalid = false;
    for (&(previous, previous_columns), &(kind, columns)) in parts.iter().zip(&parts[1..]) {
        let follows_value = matches!(previous, "value" | "base_choice");
        let is_base_choice = kind == "base_choice";
        match kind {
            ";" if is_invalid => {
                let message = "expected `,` between values: only one `;` starts the invalid ones";
                return Err(SyntaxError::new(columns, message));
            }
            "," | ";" if !follows_value => return Err(missing_value(previous_columns, line)),
            "," => {}
            ";" => is_invalid = true,
            _ if is_base_choice => {
                let text = columns.text(line);
                let columns = Columns::from_slice(line, text[1..text.len() - 1].trim());
                if columns.start == columns.end {
                    return Err(SyntaxError::new(columns, "expected a value between the brackets"));
                }
                values.push(Value { columns, is_base_choice, is_invalid });
            }
            _ => values.push(Value { columns, is_base_choice, is_invalid }),
        }
    }
    if values.is_empty() {
        return Err(missing_value(parts[0].1, line));
    }
    Ok(values.into())
}

fn missing_value(after: Columns, line: &str) -> SyntaxError {
    SyntaxError::new(after, format!("expected a value after `{}`", after.text(line)))
}
