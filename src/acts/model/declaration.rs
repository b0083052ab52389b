use crate::acts::syntax::{Item, Parameter, ParsedLine, Type, same_ignoring_case};
use crate::text::Span;

/// The solver takes time for each pair of values of a parameter.
const MAX_VALUES: usize = 2_000;

/// A parameter or an auxiliary, at its line.
#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub line: u32,
    pub parameter: &'a Parameter,
    parsed: &'a ParsedLine,
}

impl<'a> Declaration<'a> {
    pub(super) fn of(line: u32, parsed: &'a ParsedLine) -> Option<Self> {
        match &parsed.item {
            Item::Parameter(parameter) => Some(Self { line, parameter, parsed }),
            _ => None,
        }
    }

    pub fn name(self) -> &'a str {
        self.parsed.slice(self.parameter.name)
    }

    pub fn name_span(self) -> Span {
        self.parameter.name.on(self.line)
    }

    /// Nothing while the declaration is broken.
    pub fn kind(self) -> Option<Type> {
        self.parameter.kind
    }

    pub fn value(self, index: usize) -> &'a str {
        self.parsed.slice(self.parameter.values[index].columns)
    }

    pub fn value_span(self, index: usize) -> Span {
        self.parameter.values[index].columns.on(self.line)
    }

    /// The valid values, then the invalid ones.
    pub fn values(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.parameter.values.iter().map(|value| self.parsed.slice(value.columns))
    }

    pub fn is_too_large(self) -> bool {
        self.parameter.values.len() > MAX_VALUES
    }

    /// Says that it is too large for the solver, if it is.
    pub fn excess(self) -> Option<String> {
        self.is_too_large().then(|| format!("`{}` has over {MAX_VALUES} values", self.name()))
    }

    /// The index of a value: by its exact spelling, or else as ACTS compares values.
    pub fn find_value(self, text: &str) -> Option<usize> {
        self.values().position(|value| value == text).or_else(|| match text.parse::<i64>() {
            Ok(number) if self.kind() == Some(Type::Int) => {
                self.values().position(|value| value.parse() == Ok(number))
            }
            _ => self.values().position(|value| same_ignoring_case(value, text)),
        })
    }
}

impl PartialEq for Declaration<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.line == other.line
    }
}
