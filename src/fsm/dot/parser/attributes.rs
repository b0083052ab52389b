//! Lists such as `[label="a/b" color=red]`.

use std::borrow::Cow;

use super::{Parsed, Parser};
use crate::fsm::dot::label;
use crate::fsm::dot::lexer::{Kind, Token};
use crate::fsm::dot::syntax::{EdgeStyle, Label, Look, Step};

/// Those that matter to a machine.
#[derive(Default)]
pub struct Attributes<'a> {
    pub label: Option<Token<'a>>,
    is_red: Option<bool>,
    has_no_outline: Option<bool>,
    is_invisible: Option<bool>,
}

impl<'a> Attributes<'a> {
    pub fn look(&self) -> Look {
        let is_marker = self.has_no_outline.max(self.is_invisible);
        Look { is_red: self.is_red, is_marker }
    }

    fn set(&mut self, name: &str, value: Token<'a>) {
        let is = |wanted: &str| value.text.eq_ignore_ascii_case(wanted);
        match name {
            "label" => self.label = Some(value),
            "color" => self.is_red = Some(is("red")),
            "shape" => {
                self.has_no_outline =
                    Some(["none", "point", "plain", "plaintext"].into_iter().any(is));
            }
            "style" => self.is_invisible = Some(value.text.contains("invis")),
            _ => {}
        }
    }
}

impl<'a, Lines: Iterator<Item = Cow<'a, str>>> Parser<'a, '_, Lines> {
    /// Reads any number of lists. What comes before an error is kept.
    pub(super) fn attributes(&mut self, attributes: &mut Attributes<'a>) -> Parsed {
        while self.eat('[') {
            while !self.eat(']') {
                if !self.is_at_id() || self.is_at_next_statement() {
                    return Err(self.expected("`]`"));
                }
                let (name, value) = self.attribute()?;
                attributes.set(&name.text, value);
                let _is_separated = self.eat(',') || self.eat(';');
            }
        }
        Ok(())
    }

    /// `name=value`.
    pub(super) fn attribute(&mut self) -> Parsed<(Token<'a>, Token<'a>)> {
        let name = self.id("an attribute")?;
        self.expect('=')?;
        if self.is_at_next_statement() {
            return Err(self.expected("a value"));
        }
        Ok((name, self.id("a value")?))
    }

    pub(super) fn edge_style(&mut self, attributes: &Attributes<'a>) -> EdgeStyle {
        let label = attributes.label.as_ref().map(|token| self.label(token));
        EdgeStyle { label, is_invisible: attributes.is_invisible }
    }

    /// Whether a new line starts with a node or an edge, and so cannot go on with an unfinished list.
    fn is_at_next_statement(&mut self) -> bool {
        self.next.fresh_line.is_some()
            && matches!(self.second_kind(), Kind::Arrow | Kind::Sign('['))
    }

    fn label(&mut self, token: &Token<'a>) -> Label {
        let (steps, may_be_path) = match token.kind {
            Kind::Html => (label::of_html(&token.text), false),
            _ => (label::of_text(&token.text), label::may_be_path(&token.text)),
        };
        let steps = steps.iter().map(|[input, output]| Step {
            input: self.vocabulary.inputs.acquire(input),
            output: self.vocabulary.outputs.acquire(output),
        });
        Label { steps: steps.collect(), span: self.relative(token.span), may_be_path }
    }
}
