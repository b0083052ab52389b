//! DOT's statements.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::attributes::Attributes;
use super::{Parsed, Parser};
use crate::fsm::dot::lexer::{Kind, Token};
use crate::fsm::dot::syntax::{Edge, Node, NodeName, Statement};
use crate::text::Span;

const MAX_NESTING: usize = 64;
/// An edge such as `{a b} -> {c d e}` stands for their product, times the steps of its label.
const MAX_TRANSITIONS: usize = 100_000;

/// The nodes on one side of an arrow, each with the place of its name.
type Side<'a> = SmallVec<(Cow<'a, str>, Span), 1>;

impl<'a, Lines: Iterator<Item = Cow<'a, str>>> Parser<'a, '_, Lines> {
    /// Takes at least one token.
    pub(super) fn statement(&mut self) {
        let parsed = match (self.next.kind, self.keyword()) {
            (Kind::Sign(';'), _) => Ok(()),
            (Kind::Sign('}'), _) => {
                let span = self.advance().span;
                self.statements.push(Statement::End(self.relative(span)));
                Ok(())
            }
            (_, Some("node" | "edge")) => self.defaults(),
            (_, Some("graph")) if self.second_kind() == Kind::Sign('[') => self.defaults(),
            (_, Some("strict" | "graph" | "digraph")) => self.header(),
            (Kind::Word | Kind::Quoted | Kind::Html | Kind::Sign('{'), _) => self.nodes_or_edges(),
            _ => {
                let reported = self.unexpected("a node or an edge");
                self.advance();
                Err(reported)
            }
        };
        if parsed.is_err() {
            self.recover();
        }
        self.eat(';');
    }

    fn header(&mut self) -> Parsed {
        let (start, first_keyword) = (self.next.span.start, self.keyword());
        self.advance();
        let mut is_directed = first_keyword != Some("graph");
        if first_keyword == Some("strict") && matches!(self.keyword(), Some("graph" | "digraph")) {
            is_directed = self.keyword() == Some("digraph");
            self.advance();
        }
        // A name on a later line is more likely the first statement after a missing brace.
        if self.is_at_id()
            && (self.next.fresh_line.is_none() || self.second_kind() == Kind::Sign('{'))
        {
            self.id("a name")?;
        }
        let opened = self.expect('{');
        let span = self.relative(Span::new(start, self.previous.end));
        self.statements.push(Statement::Header { span, is_directed });
        opened
    }

    fn defaults(&mut self) -> Parsed {
        let keyword = self.keyword();
        self.advance();
        if !self.is_at('[') {
            return Err(self.expected("`[`"));
        }
        let mut attributes = Attributes::default();
        let parsed = self.attributes(&mut attributes);
        let defaults = match keyword {
            Some("node") => Some(Statement::NodeDefaults(attributes.look())),
            Some("edge") => Some(Statement::EdgeDefaults(self.edge_style(&attributes))),
            _ => None,
        };
        self.statements.extend(defaults);
        parsed
    }

    fn nodes_or_edges(&mut self) -> Parsed {
        if self.is_at_id() && self.second_kind() == Kind::Sign('=') {
            return self.attribute().map(drop);
        }
        let (is_subgraph, first_statement) = (self.is_at_subgraph(), self.statements.len());
        let mut sides: SmallVec<Side<'a>, 2> = [self.side()?].into();
        let mut attributes = Attributes::default();
        let parsed = self.chain(&mut sides).and_then(|()| self.attributes(&mut attributes));

        if let [nodes] = &sides[..] {
            if !is_subgraph {
                nodes.iter().for_each(|node| self.add_node(node, &attributes));
            }
            return parsed;
        }
        for statement in &mut self.statements[first_statement..] {
            if let Statement::Node(node) = statement {
                node.is_declaration = false;
            }
        }
        self.add_edges(&sides, &attributes, parsed.is_err()).and(parsed)
    }

    fn add_edges(
        &mut self,
        sides: &[Side<'a>],
        attributes: &Attributes<'a>,
        is_broken: bool,
    ) -> Parsed {
        let count: usize = sides.windows(2).map(|pair| pair[0].len() * pair[1].len()).sum();
        for (from, to) in sides.windows(2).flat_map(|pair| itertools::iproduct!(&pair[0], &pair[1]))
        {
            let (from, to, style) =
                (self.node_name(from), self.node_name(to), self.edge_style(attributes));
            let steps = style.label.as_ref().map_or(0, |label| label.steps.len());
            self.statements.push(Statement::Edge(Edge { from, to, style, is_broken }));
            if count * steps.max(1) > MAX_TRANSITIONS {
                let message =
                    format!("expected at most {MAX_TRANSITIONS} transitions in one statement");
                return Err(self.error(self.previous, message));
            }
        }
        Ok(())
    }

    /// Adds the side after each arrow.
    fn chain(&mut self, sides: &mut SmallVec<Side<'a>, 2>) -> Parsed {
        while self.next.kind == Kind::Arrow {
            let arrow = self.advance();
            if arrow.text != "->" {
                self.error(arrow.span, "expected `->`, since a transition has a direction".into());
            }
            sides.push(self.side()?);
        }
        Ok(())
    }

    fn side(&mut self) -> Parsed<Side<'a>> {
        if self.is_at_subgraph() {
            return self.subgraph();
        }
        let mut nodes = Side::new();
        loop {
            let Token { text, span, .. } = self.id("a state")?;
            nodes.push((text, self.relative(span)));
            while self.eat(':') {
                self.id("a port")?;
            }
            if !self.eat(',') {
                return Ok(nodes);
            }
        }
    }

    fn is_at_subgraph(&self) -> bool {
        self.is_at('{') || self.keyword() == Some("subgraph")
    }

    /// Returns its nodes.
    fn subgraph(&mut self) -> Parsed<Side<'a>> {
        if !self.eat('{') {
            self.advance();
            if self.is_at_id() {
                self.id("a name")?;
            }
            self.expect('{')?;
        }
        let (brace, first_statement) = (self.previous, self.statements.len());
        if self.open_subgraphs == MAX_NESTING {
            return Err(
                self.error(brace, format!("expected at most {MAX_NESTING} nested subgraphs"))
            );
        }
        self.statements.push(Statement::OpenSubgraph);
        self.open_subgraphs += 1;
        while !matches!(self.next.kind, Kind::End | Kind::Sign('}')) {
            self.statement();
        }
        self.open_subgraphs -= 1;
        self.statements.push(Statement::CloseSubgraph);
        if !self.eat('}') {
            return Err(self.error(brace, "expected `}` to close this".into()));
        }

        let mut seen = FxHashSet::default();
        let nodes = self.statements[first_statement..].iter().flat_map(Statement::node_names);
        let nodes = nodes.filter(|node| seen.insert(node.id));
        Ok(nodes
            .map(|node| (self.vocabulary.nodes.name(node.id).to_owned().into(), node.span))
            .collect())
    }

    fn add_node(&mut self, node: &(Cow<'a, str>, Span), attributes: &Attributes<'a>) {
        let echo = attributes.label.as_ref().filter(|label| label.text == node.0);
        let echo = echo.map(|label| self.relative(label.span));
        let node = Node {
            name: self.node_name(node),
            look: attributes.look(),
            echo,
            is_declaration: true,
        };
        self.statements.push(Statement::Node(node));
    }

    fn node_name(&mut self, (name, span): &(Cow<'a, str>, Span)) -> NodeName {
        NodeName { id: self.vocabulary.nodes.acquire(name), span: *span }
    }
}
