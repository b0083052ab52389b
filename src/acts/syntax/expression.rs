use std::ops::Index;

use crate::text::Columns;
use crate::text::grammar::{SyntaxError, columns};

/// An expression's nodes, each after its operands. So every pass is a loop, and no depth of nesting
/// can overflow the stack.
#[derive(Debug)]
pub struct Expression {
    nodes: Box<[Node]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(u32);

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub columns: Columns,
    /// With the parentheses around it, if any.
    pub outer: Columns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// An operand that has not been typed yet.
    Missing,
    Word,
    Number,
    Quoted,
    Not(NodeId),
    Binary(Operator, NodeId, NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Implies,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Expression {
    pub fn root(&self) -> NodeId {
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Operands come before their operators.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (NodeId, &Node)> {
        self.nodes.iter().enumerate().map(|(index, node)| (NodeId(index as u32), node))
    }

    pub fn words(&self) -> impl Iterator<Item = Columns> {
        self.nodes.iter().filter(|node| node.kind == NodeKind::Word).map(|node| node.columns)
    }

    pub(super) fn missing(after: Columns) -> Self {
        Self { nodes: Box::new([Node::new(NodeKind::Missing, after.after())]) }
    }

    pub(super) fn lower(root: tree_sitter::Node<'_>, line: &str) -> (Self, Option<SyntaxError>) {
        let mut lowering = Lowering { line, nodes: Vec::new(), parts: Vec::new(), error: None };
        let mut cursor = root.walk();
        // Where the parts of each unfinished ancestor begin.
        let mut starts = Vec::new();
        loop {
            while cursor.goto_first_child() {
                starts.push(lowering.parts.len());
            }
            lowering.token(cursor.node());
            while !cursor.goto_next_sibling() {
                let Some(start) = starts.pop() else {
                    return (Self { nodes: lowering.nodes[..].into() }, lowering.error);
                };
                cursor.goto_parent();
                lowering.reduce(start);
            }
        }
    }
}

impl Index<NodeId> for Expression {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Node {
    fn new(kind: NodeKind, columns: Columns) -> Self {
        Self { kind, columns, outer: columns }
    }

    pub fn is_leaf(&self) -> bool {
        matches!(self.kind, NodeKind::Word | NodeKind::Number | NodeKind::Quoted)
    }

    /// The place of a leaf's text, without quotes.
    pub fn content(&self, line: &str) -> Columns {
        let text = self.columns.text(line);
        let unquoted = text.strip_prefix('"').map(|rest| rest.trim_suffix('"'));
        Columns::from_slice(line, unquoted.unwrap_or(text))
    }
}

impl Operator {
    const SYMBOLS: [(Self, &'static str); 15] = [
        (Self::Or, "||"),
        (Self::NotEqual, "!="),
        (Self::Equal, "="),
        (Self::Equal, "=="),
        (Self::And, "&&"),
        (Self::Implies, "=>"),
        (Self::Less, "<"),
        (Self::LessOrEqual, "<="),
        (Self::Greater, ">"),
        (Self::GreaterOrEqual, ">="),
        (Self::Add, "+"),
        (Self::Subtract, "-"),
        (Self::Multiply, "*"),
        (Self::Divide, "/"),
        (Self::Remainder, "%"),
    ];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS.iter().find(|entry| entry.0 == self).map_or("", |entry| entry.1)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::Implies | Self::Or | Self::And)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder)
    }

    pub fn is_comparison(self) -> bool {
        !self.is_logical() && !self.is_arithmetic()
    }

    /// For a comparison, whether it is true of operands in this order.
    pub fn holds_for(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            _ => order.is_eq() == (self == Self::Equal),
        }
    }

    fn from_symbol(symbol: &str) -> Option<Self> {
        Self::SYMBOLS.iter().find(|entry| entry.1 == symbol).map(|entry| entry.0)
    }
}

struct Lowering<'a> {
    line: &'a str,
    nodes: Vec<Node>,
    /// Finished children, whose parents are not.
    parts: Vec<Part>,
    error: Option<SyntaxError>,
}

#[derive(Clone, Copy)]
enum Part {
    Operand(NodeId),
    Symbol(Columns),
}

impl Lowering<'_> {
    fn token(&mut self, token: tree_sitter::Node<'_>) {
        let columns = columns(token);
        let kind = match token.kind() {
            "word" => NodeKind::Word,
            "number" => NodeKind::Number,
            "string" => NodeKind::Quoted,
            _ => return self.parts.push(Part::Symbol(columns)),
        };
        if kind == NodeKind::Quoted && !columns.text(self.line)[1..].ends_with('"') {
            self.fail(SyntaxError::new(columns, "expected `\"` to close this value"));
        }
        let id = self.push(kind, columns);
        self.parts.push(Part::Operand(id));
    }

    /// Replaces the parts from `start` on by the negation, group or binary node that they form.
    fn reduce(&mut self, start: usize) {
        let part = |offset: usize| self.parts.get(start + offset).copied();
        let (second, third, last) = (part(1), part(2), self.parts[self.parts.len() - 1]);
        let id = match (self.parts[start], second) {
            (Part::Symbol(not), _) if not.text(self.line) == "!" => {
                let operand = self.operand(second, not);
                self.push(NodeKind::Not(operand), not.through(self.outer(operand)))
            }
            (Part::Symbol(open), _) => self.group(open, second, last),
            (Part::Operand(left), Some(Part::Symbol(symbol))) => {
                let right = self.operand(third, symbol);
                let operator = Operator::from_symbol(symbol.text(self.line));
                let operator = operator.expect("the grammar has no other operator");
                let columns = self.outer(left).through(self.outer(right));
                self.push(NodeKind::Binary(operator, left, right), columns)
            }
            (Part::Operand(only), _) => only,
        };
        self.parts.truncate(start);
        self.parts.push(Part::Operand(id));
    }

    fn group(&mut self, open: Columns, inner: Option<Part>, last: Part) -> NodeId {
        let inner = self.operand(inner, open);
        let end = match last {
            Part::Symbol(close) if close != open => close,
            _ => {
                let end = self.outer(inner);
                // If text follows, that text is the mistake.
                if self.line[end.end as usize..].trim().is_empty() {
                    self.fail(SyntaxError::new(open, "expected `)` to close this `(`"));
                }
                end
            }
        };
        self.nodes[inner.index()].outer = open.through(end);
        inner
    }

    fn operand(&mut self, part: Option<Part>, after: Columns) -> NodeId {
        if let Some(Part::Operand(id)) = part {
            return id;
        }
        let symbol = after.text(self.line);
        let rest = self.line[after.end as usize..].trim_start();
        if symbol == "-" && rest.starts_with('-') {
            let comment = after.through(Columns::from_trimmed_line(self.line));
            self.fail(SyntaxError::new(comment, super::TRAILING_COMMENT));
        }
        let hint = if rest.starts_with(['\'', '“', '”', '‘', '„']) {
            "; values are quoted with `\"`"
        } else if symbol == "<" && rest.starts_with('>') {
            "; `!=` says that two differ"
        } else {
            ""
        };
        let message = format!("expected a parameter or a value after `{symbol}`{hint}");
        self.fail(SyntaxError::new(after, message));
        self.push(NodeKind::Missing, after.after())
    }

    fn push(&mut self, kind: NodeKind, columns: Columns) -> NodeId {
        self.nodes.push(Node::new(kind, columns));
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn outer(&self, id: NodeId) -> Columns {
        self.nodes[id.index()].outer
    }

    fn fail(&mut self, error: SyntaxError) {
        self.error.get_or_insert(error);
    }
}
