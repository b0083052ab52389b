//! What each node of a constraint refers to.

use std::ops::Index;

use super::syntax::{Expression, NodeId, NodeKind, Operator, ParsedLine, Type};
use super::{Declaration, Dialect, Model};
use crate::text::message_format;

/// Enough to tell a misspelt value from a misspelt parameter, and quick for a huge domain.
const VALUES_COMPARED: usize = 50;

/// A constraint's expression, with its names resolved.
pub struct Resolved<'a> {
    pub expression: &'a Expression,
    pub line: &'a ParsedLine,
    meanings: Vec<Meaning<'a>>,
    /// Bare words that name both a parameter and a value of the other operand.
    pub ambiguous: Vec<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning<'a> {
    Parameter(Declaration<'a>),
    /// A declared value of the parameter that it is compared with.
    Value(Declaration<'a>, usize),
    /// A number, `true`, `false` or quoted text that belongs to no parameter.
    Constant(Type),
    /// The result of an operator.
    Computed(Type),
    UndefinedParameter,
    UndefinedValue(Declaration<'a>),
    /// Missing, or beside something broken. It gets no findings of its own.
    Unknown,
}

impl<'a> Resolved<'a> {
    pub fn new(model: &'a Model, line: &'a ParsedLine, expression: &'a Expression) -> Self {
        let meanings = Vec::with_capacity(expression.nodes().len());
        let mut resolved = Self { expression, line, meanings, ambiguous: Vec::new() };
        for (id, node) in expression.nodes() {
            let meaning = match node.kind {
                NodeKind::Missing => Meaning::Unknown,
                NodeKind::Word => word(model, resolved.text(id)),
                NodeKind::Number => Meaning::Constant(Type::Int),
                NodeKind::Quoted => Meaning::Constant(Type::Enum),
                NodeKind::Binary(operator, ..) if operator.is_arithmetic() => {
                    Meaning::Computed(Type::Int)
                }
                NodeKind::Binary(..) | NodeKind::Not(_) => Meaning::Computed(Type::Boolean),
            };
            resolved.meanings.push(meaning);
            if let NodeKind::Binary(operator, left, right) = node.kind
                && operator.is_comparison()
            {
                resolved.compare(operator, left, right, model.dialect());
            }
        }
        resolved
    }

    /// A node's text, without the quotes of a value.
    pub fn text(&self, id: NodeId) -> &'a str {
        let node = &self.expression[id];
        self.line.slice(if node.is_leaf() { node.content(&self.line.text) } else { node.columns })
    }

    pub fn meanings(&self) -> impl Iterator<Item = (NodeId, Meaning<'a>)> {
        self.expression.nodes().map(|(id, _)| (id, self[id]))
    }

    /// What a node is compared with.
    pub fn other_operand(&self, id: NodeId) -> Option<NodeId> {
        self.expression.nodes().skip(id.index()).find_map(|(_, node)| match node.kind {
            NodeKind::Binary(operator, left, right) if left == id || right == id => {
                Some(operator.is_comparison().then_some(if left == id { right } else { left }))
            }
            _ => None,
        })?
    }

    fn compare(&mut self, operator: Operator, left: NodeId, right: NodeId, dialect: Dialect) {
        for (subject, operand) in [(left, right), (right, left)] {
            self.read_as_value(subject, operand);
            if !self.expression[operand].is_leaf() || self.ambiguous.last() == Some(&subject) {
                continue;
            }
            self.meanings[operand.index()] = match (self[subject], self[operand]) {
                (Meaning::Parameter(parameter), _) => {
                    self.beside_parameter(parameter, operator, operand, dialect)
                }
                // A bare value of a misspelt parameter is not a second mistake.
                (Meaning::UndefinedParameter, Meaning::UndefinedParameter) => Meaning::Unknown,
                (_, meaning) => meaning,
            };
        }
    }

    /// `x86-64` parses as a subtraction, but may be a value that lacks its quotes.
    fn read_as_value(&mut self, subject: NodeId, operand: NodeId) {
        let (Meaning::Parameter(parameter), Meaning::Computed(Type::Int)) =
            (self[subject], self[operand])
        else {
            return;
        };
        if let Some(index) = parameter
            .find_value(self.text(operand))
            .filter(|_| parameter.kind() == Some(Type::Enum))
        {
            let start = self.expression[operand].columns.start;
            let parts = self
                .expression
                .nodes()
                .take(operand.index())
                .filter(|(_, node)| node.columns.start >= start);
            parts.for_each(|(part, _)| self.meanings[part.index()] = Meaning::Unknown);
            self.meanings[operand.index()] = Meaning::Value(parameter, index);
        }
    }

    fn beside_parameter(
        &mut self,
        parameter: Declaration<'a>,
        operator: Operator,
        operand: NodeId,
        dialect: Dialect,
    ) -> Meaning<'a> {
        let (meaning, text) = (self[operand], self.text(operand));
        let Some(kind) = parameter.kind() else {
            return if matches!(meaning, Meaning::Parameter(_)) {
                meaning
            } else {
                Meaning::Unknown
            };
        };
        let is_number = self.expression[operand].kind == NodeKind::Number;
        if kind == Type::Int && !(is_number && operator.is_equality()) {
            return meaning;
        }
        match (parameter.find_value(text.trim()), meaning) {
            (Some(index), Meaning::Parameter(_)) => {
                self.ambiguous.push(operand);
                if dialect == Dialect::Acts { meaning } else { Meaning::Value(parameter, index) }
            }
            (Some(index), _) => Meaning::Value(parameter, index),
            (None, Meaning::UndefinedParameter)
                if dialect == Dialect::Ctlog
                    || !message_format::find_similar_names(
                        text,
                        parameter.values().take(VALUES_COMPARED),
                    )
                    .is_empty() =>
            {
                Meaning::UndefinedValue(parameter)
            }
            (None, Meaning::Constant(constant)) if could_declare(parameter, constant) => {
                Meaning::UndefinedValue(parameter)
            }
            (None, _) => meaning,
        }
    }
}

impl<'a> Index<NodeId> for Resolved<'a> {
    type Output = Meaning<'a>;

    fn index(&self, id: NodeId) -> &Meaning<'a> {
        &self.meanings[id.index()]
    }
}

impl Meaning<'_> {
    /// Nothing if another mistake hides it.
    pub fn kind(self) -> Option<Type> {
        match self {
            Self::Parameter(parameter) | Self::Value(parameter, _) => parameter.kind(),
            Self::Constant(kind) | Self::Computed(kind) => Some(kind),
            Self::UndefinedParameter | Self::UndefinedValue(_) | Self::Unknown => None,
        }
    }
}

fn word<'a>(model: &'a Model, text: &str) -> Meaning<'a> {
    match model.parameter(text) {
        Some(parameter) => Meaning::Parameter(parameter),
        None if Type::of_value(text) == Type::Boolean => Meaning::Constant(Type::Boolean),
        None => Meaning::UndefinedParameter,
    }
}

/// Whether a constant of this type is like the parameter's values. An enum may list numbers.
fn could_declare(parameter: Declaration<'_>, constant: Type) -> bool {
    parameter.kind() == Some(constant)
        || parameter.kind() == Some(Type::Enum)
            && parameter.values().any(|value| Type::of_value(value) == constant)
}
