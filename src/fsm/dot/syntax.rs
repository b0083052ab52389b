//! What the parser keeps of a DOT file: the statements that matter to a machine.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::fsm::names::{NameId, Names};
use crate::text::Span;

/// Whole lines that start and end between statements. Mostly that is one line with one statement.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub first_line: u32,
    pub line_count: u32,
    /// How many lines past its own the parser looked at.
    pub lookahead: u32,
    /// Their spans count lines from `first_line`, so they stay valid when lines move.
    pub statements: Arc<[Statement]>,
    /// A keystroke visits every chunk, so the usual one is summed up here, not behind the pointer.
    pub plain_edge: Option<PlainEdge>,
}

/// The only statement of its chunk: a whole edge with one step, and no style but its label.
#[derive(Clone, Copy, Debug)]
pub struct PlainEdge {
    pub ends: [NameId; 2],
    pub step: Step,
    pub may_be_path: bool,
}

#[derive(Clone, Debug)]
pub enum Statement {
    /// `digraph name {`, or `graph name {`.
    Header {
        span: Span,
        is_directed: bool,
    },
    /// A `}` that closes no subgraph.
    End(Span),
    OpenSubgraph,
    CloseSubgraph,
    NodeDefaults(Look),
    EdgeDefaults(EdgeStyle),
    Node(Node),
    /// A chain, or an edge to a subgraph, gives several.
    Edge(Edge),
    /// A comment that calls the machine nondeterministic.
    Nondeterministic,
    Error(Span, Box<str>),
}

#[derive(Clone, Copy, Debug)]
pub struct NodeName {
    pub id: NameId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub name: NodeName,
    pub look: Look,
    /// A label that only repeats the name.
    pub echo: Option<Span>,
    /// Not so for a node that is only listed as an end of an edge, as in `a -> {b c}`.
    pub is_declaration: bool,
}

/// What a node's attributes say, where they say it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub is_red: Option<bool>,
    /// Drawn as a dot, as bare text or not at all.
    pub is_marker: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: NodeName,
    pub to: NodeName,
    pub style: EdgeStyle,
    /// Whether its statement has a syntax error.
    pub is_broken: bool,
}

#[derive(Clone, Debug, Default)]
pub struct EdgeStyle {
    pub label: Option<Label>,
    pub is_invisible: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    /// Empty unless it has the form of a Mealy machine's.
    pub steps: SmallVec<Step, 2>,
    pub may_be_path: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub input: NameId,
    pub output: NameId,
}

/// The names that a file's statements use.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub nodes: Names,
    pub inputs: Names,
    pub outputs: Names,
}

impl Chunk {
    /// The lines that its statements depend on.
    pub fn lines_read(&self) -> Range<u32> {
        self.first_line..self.first_line + self.line_count + self.lookahead
    }

    /// Where a span of one of its statements is in the file.
    pub fn placed(&self, span: Span) -> Span {
        span.moved_to_line(self.first_line + span.start.line)
    }
}

impl PlainEdge {
    pub fn of(statements: &[Statement]) -> Option<Self> {
        let [Statement::Edge(Edge { from, to, style, is_broken: false })] = statements else {
            return None;
        };
        let label = style.label.as_ref().filter(|_| style.is_invisible.is_none())?;
        let [step] = label.steps[..] else { return None };
        Some(Self { ends: [from.id, to.id], step, may_be_path: label.may_be_path })
    }
}

impl Statement {
    pub fn node_names(&self) -> impl Iterator<Item = NodeName> + use<> {
        let names = match self {
            Self::Node(node) => [Some(node.name), None],
            Self::Edge(edge) => [Some(edge.from), Some(edge.to)],
            _ => [None; 2],
        };
        names.into_iter().flatten()
    }
}

impl Edge {
    /// From its source to its target.
    pub fn span(&self) -> Span {
        Span::new(self.from.span.start, self.to.span.end)
    }
}

impl Look {
    pub fn or(self, defaults: Self) -> Self {
        Self {
            is_red: self.is_red.or(defaults.is_red),
            is_marker: self.is_marker.or(defaults.is_marker),
        }
    }
}

impl Vocabulary {
    /// Gives up the names of a statement that is gone.
    pub fn release(&mut self, statement: &Statement) {
        statement.node_names().for_each(|node| self.nodes.release(node.id));
        let (Statement::Edge(Edge { style, .. }) | Statement::EdgeDefaults(style)) = statement
        else {
            return;
        };
        for step in style.label.iter().flat_map(|label| &label.steps) {
            self.inputs.release(step.input);
            self.outputs.release(step.output);
        }
    }
}
