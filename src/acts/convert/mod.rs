//! Moves a model between the dialects and XML. The valid tests stay exactly the same.

mod clauses;
mod cnf;
mod shape;
#[cfg(test)]
mod tests;
mod unsupported;

pub use cnf::{CnfWriter, written_value};
pub(super) use shape::check_cnf_shape;
pub use shape::is_cnf;
pub(super) use unsupported::find_unsupported_constructs;

use super::meaning::{Meaning, Resolved};
use super::syntax::{Item, Type};
use super::{Dialect, Model};
use crate::diagnostic::{Diagnostic, Severity};
use crate::text::{Position, Span, TextEdit, TextFile};

/// Why a model cannot be converted, and where.
#[derive(Debug)]
pub struct Inexpressible {
    pub span: Span,
    pub reason: String,
}

/// The edits that make a model one of `dialect`. Comments and layout stay.
pub fn to_dialect(model: &Model, dialect: Dialect) -> Result<Vec<TextEdit>, Inexpressible> {
    require_expressible(model, dialect)?;
    let (mut writer, mut edits) = (CnfWriter::new(model, dialect), Vec::new());
    for (line, parsed) in model.lines() {
        let content = model.file().text.content_span(line);
        match (&parsed.item, model.resolved(line)) {
            (Item::DialectComment(_), _) => {
                edits.push(TextEdit::replace(content, dialect.comment()));
            }
            (_, Some(resolved)) if dialect == Dialect::Ctlog && !is_cnf(&resolved) => {
                writer.rewrite(line)?;
            }
            (_, Some(resolved)) => {
                edits.extend(
                    parsed
                        .constraint_label()
                        .is_none()
                        .then(|| TextEdit::insert(content.start, writer.label(line, None))),
                );
                edits.extend(requote(&resolved, line, dialect)?);
            }
            _ => {}
        }
    }
    edits.extend(writer.finish());
    edits.retain(|edit| model.file().text.slice(edit.span) != edit.replacement);

    let converted = TextFile { text: model.file().text.edited(&edits), ..model.file().clone() };
    if Model::new(converted, model.dialect_setting()).dialect() != dialect {
        edits.insert(0, pin(model, dialect));
    }
    Ok(edits)
}

/// Inserts the comment that decides a model's dialect.
pub fn pin(model: &Model, dialect: Dialect) -> TextEdit {
    TextEdit::insert(Position::default(), dialect.comment() + model.file().text.line_end())
}

/// The edits that put every constraint into CNF, in the model's own dialect.
pub fn to_cnf(model: &Model) -> Result<Vec<TextEdit>, Inexpressible> {
    let mut writer = CnfWriter::new(model, model.dialect());
    let mut lines = model
        .lines()
        .map(|(line, _)| line)
        .filter(|&line| model.resolved(line).is_some_and(|r| !is_cnf(&r)));
    lines.try_for_each(|line| writer.rewrite(line))?;
    Ok(writer.finish())
}

pub(super) fn require_expressible(model: &Model, dialect: Dialect) -> Result<(), Inexpressible> {
    require_no_errors(model.findings())?;
    let mut unsupported = model.lines().filter_map(|(line, parsed)| {
        Some((line, find_unsupported_constructs(parsed, dialect).next()?))
    });
    unsupported.next().map_or(Ok(()), |(line, (columns, reason))| {
        Err(Inexpressible { span: columns.on(line), reason })
    })
}

/// Each finding comes with the line that it starts on now.
pub(super) fn require_no_errors<'a>(
    mut findings: impl Iterator<Item = (u32, &'a Diagnostic)>,
) -> Result<(), Inexpressible> {
    let error = findings.find(|(_, finding)| finding.rule.severity == Severity::Error);
    error.map_or(Ok(()), |(line, error)| {
        Err(Inexpressible {
            span: error.location.span.moved_to_line(line),
            reason: error.message.clone(),
        })
    })
}

/// Writes the enum values of a constraint as `dialect` does.
pub(super) fn requote(
    resolved: &Resolved<'_>,
    line: u32,
    dialect: Dialect,
) -> Result<Vec<TextEdit>, Inexpressible> {
    let values = resolved.meanings().filter_map(|(id, meaning)| match meaning {
        Meaning::Value(parameter, value) if parameter.kind() == Some(Type::Enum) => {
            Some((id, parameter, value))
        }
        _ => None,
    });
    let edit = |(id, parameter, value): (super::syntax::NodeId, _, _)| {
        let span = resolved.expression[id].columns.on(line);
        written_value(parameter, value, dialect)
            .map(|text| TextEdit::replace(span, text))
            .map_err(|reason| Inexpressible { span, reason })
    };
    values.map(edit).collect()
}
