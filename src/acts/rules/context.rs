use crate::acts::dialect::{Clue, Sign};
use crate::acts::meaning::{Meaning, Resolved};
use crate::acts::syntax::{Item, NodeKind, ParsedLine, Section, Type};
use crate::acts::{Declaration, Dialect, Model};
use crate::text::{Change, Columns, Location, TextEdit};

/// The line that a rule looks at.
pub(in crate::acts) struct LineContext<'a> {
    pub model: &'a Model,
    pub number: u32,
    pub parsed: &'a ParsedLine,
    pub constraint: Option<Resolved<'a>>,
}

impl<'a> LineContext<'a> {
    pub fn new(model: &'a Model, number: u32, parsed: &'a ParsedLine) -> Self {
        Self { model, number, parsed, constraint: model.resolved(number) }
    }

    pub fn declaration(&self) -> Option<Declaration<'a>> {
        self.model.declaration_at(self.number)
    }

    pub fn at(&self, columns: Columns) -> Location {
        self.model.file().at(columns.on(self.number))
    }

    pub fn replace(&self, columns: Columns, replacement: impl Into<String>) -> Change {
        Change::from_edit(
            self.model.file(),
            TextEdit::replace(columns.on(self.number), replacement),
        )
    }

    pub fn clue(&self) -> Clue {
        let sign = match &self.parsed.item {
            Item::DialectComment(Dialect::Acts) => Some(Sign::ActsComment),
            Item::DialectComment(Dialect::Ctlog) => Some(Sign::CtlogComment),
            Item::Header(Section::Auxiliary) => Some(Sign::AuxiliarySection),
            Item::Constraint(constraint) => constraint.label.map(|_| Sign::Label),
            _ => None,
        };
        let mut clue = Clue { sign, ..Clue::default() };
        let Some(resolved) = &self.constraint else { return clue };
        for (id, node) in resolved.expression.nodes() {
            let is_enum_value = match resolved[id] {
                Meaning::Value(parameter, _) => parameter.kind() == Some(Type::Enum),
                Meaning::Parameter(_) => resolved.ambiguous.contains(&id),
                _ => false,
            };
            match node.kind {
                NodeKind::Quoted => clue.quoted_values = clue.quoted_values.saturating_add(1),
                _ if is_enum_value => clue.bare_values = clue.bare_values.saturating_add(1),
                _ => {}
            }
        }
        clue
    }
}
