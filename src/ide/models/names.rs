//! This module finds and renames the mentions of parameters and values.

use crate::acts::meaning::Meaning;
use crate::acts::syntax::{Item, NodeKind, Type, is_bare_word, same_ignoring_case};
use crate::acts::test_set::TestSet;
use crate::acts::{Declaration, Model};
use crate::text::{Change, Columns, Position, Span, TextEdit};

/// A `Target` is what a mention refers to: a parameter, or one of its values.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Target<'a> {
    pub parameter: Declaration<'a>,
    pub value: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Mention<'a> {
    pub target: Target<'a>,
    /// The span excludes any quotes.
    pub span: Span,
    /// This is true for an unquoted word in a constraint.
    is_bare: bool,
}

pub(super) fn find_mention_at(model: &Model, position: Position) -> Option<Mention<'_>> {
    let is_test_row = matches!(model.line(position.line)?.item, Item::TestRow(_));
    let mentions = if is_test_row {
        find_test_set_mentions(model)
    } else {
        find_line_mentions(model, position.line)
    };
    mentions.into_iter().find(|mention| mention.span.contains(position))
}

pub(super) fn find_mentions<'a>(model: &'a Model, target: Target<'_>) -> Vec<Mention<'a>> {
    let lines = model
        .lines_that_may_name(target.parameter.name())
        .flat_map(|line| find_line_mentions(model, line));
    let is_match = |mention: &Mention<'_>| {
        (mention.target.parameter.line, mention.target.value)
            == (target.parameter.line, target.value)
    };
    lines.chain(find_test_set_mentions(model)).filter(is_match).collect()
}

/// Returns the mentions on `line`, in text order. For test rows, see [`find_test_set_mentions`].
pub(super) fn find_line_mentions(model: &Model, line: u32) -> Vec<Mention<'_>> {
    let create_mention = |parameter, value, columns: Columns, is_bare| Mention {
        target: Target { parameter, value },
        span: columns.on(line),
        is_bare,
    };
    if let Some(declaration) = model.declaration_at(line) {
        let values = declaration
            .parameter
            .values
            .iter()
            .enumerate()
            .map(|(index, value)| (Some(index), value.columns));
        let name_columns = [(None, declaration.parameter.name)].into_iter().chain(values);
        return name_columns
            .map(|(value, columns)| create_mention(declaration, value, columns, false))
            .collect();
    }
    if let Some(resolved) = model.resolved(line) {
        let mentions = resolved.expression.nodes().filter_map(|(id, node)| {
            let (parameter, value) = match resolved[id] {
                Meaning::Parameter(parameter) => (parameter, None),
                Meaning::Value(parameter, value) => (parameter, Some(value)),
                _ => return None,
            };
            Some(create_mention(
                parameter,
                value,
                node.content(&resolved.line.text),
                node.kind != NodeKind::Quoted,
            ))
        });
        return mentions.collect();
    }
    match model.line(line).map(|parsed| (parsed, &parsed.item)) {
        Some((parsed, Item::Relation(relation))) => relation
            .parameters
            .iter()
            .filter_map(|&name| {
                Some(create_mention(model.parameter(parsed.slice(name))?, None, name, false))
            })
            .collect(),
        _ => Vec::new(),
    }
}

pub(super) fn find_test_set_mentions(model: &Model) -> Vec<Mention<'_>> {
    let tests = TestSet::of(model);
    let mut mentions = Vec::new();
    for (row, is_header) in
        tests.header.iter().map(|row| (row, true)).chain(tests.rows.iter().map(|row| (row, false)))
    {
        for ((columns, text), &column) in row.cells().zip(&tests.columns) {
            let target = column.and_then(|parameter| {
                Some(Target {
                    parameter,
                    value: if is_header { None } else { Some(parameter.find_value(text)?) },
                })
            });
            mentions.extend(target.map(|target| Mention {
                target,
                span: columns.on(row.line),
                is_bare: false,
            }));
        }
    }
    mentions
}

pub(super) fn rename(model: &Model, target: Target<'_>, new_name: &str) -> Result<Change, String> {
    let error = match target.value {
        Some(value) => find_value_name_error(model, target.parameter, value, new_name),
        None => find_parameter_name_error(model, target.parameter, new_name),
    };
    if let Some(error) = error {
        return Err(format!("`{new_name}` {error}"));
    }
    // A value is quoted if it is not a bare word, or if it is also a parameter's name.
    let needs_quotes =
        target.value.is_some() && (!is_bare_word(new_name) || model.parameter(new_name).is_some());
    let format_name = |mention: &Mention<'_>| {
        if mention.is_bare && needs_quotes {
            format!("\"{new_name}\"")
        } else {
            new_name.to_owned()
        }
    };
    let mut change = Change::default();
    change.edit_all(
        model.file(),
        find_mentions(model, target)
            .iter()
            .map(|mention| TextEdit::replace(mention.span, format_name(mention))),
    );
    Ok(change)
}

/// Returns why `parameter` cannot be renamed to `new_name`, or `None` if it can.
fn find_parameter_name_error(
    model: &Model,
    parameter: Declaration<'_>,
    new_name: &str,
) -> Option<&'static str> {
    let has_equal_value = |other: Declaration<'_>| {
        other.kind() == Some(Type::Enum) && other.find_value(new_name).is_some()
    };
    if !is_bare_word(new_name) || Type::of_value(new_name) != Type::Enum {
        Some("cannot name a parameter in a constraint")
    } else if model.declarations_of(new_name).any(|other| other != parameter) {
        Some("is already a parameter")
    } else if model.declarations().any(has_equal_value)
        && !same_ignoring_case(new_name, parameter.name())
    {
        Some("is already a value")
    } else {
        None
    }
}

/// Returns why the `value` of `parameter` cannot be renamed to `new_name`, or `None` if it can.
fn find_value_name_error(
    model: &Model,
    parameter: Declaration<'_>,
    value: usize,
    new_name: &str,
) -> Option<&'static str> {
    // Two enums are compared by the text of their values, so renaming a value of one would change
    // the constraint's result.
    let is_compared_by_text = |line| {
        model.resolved(line).is_some_and(|resolved| {
            resolved.meanings().any(|(id, meaning)| {
                let other = resolved.other_operand(id).map(|other| resolved[other]);
                let shares_value = |other: Declaration<'_>| {
                    other
                        .find_value(parameter.value(value))
                        .or(other.find_value(new_name))
                        .is_some()
                };
                meaning == Meaning::Parameter(parameter)
                    && matches!(other, Some(Meaning::Parameter(other)) if shares_value(other))
            })
        })
    };
    if parameter.kind() != Some(Type::Enum) {
        Some("cannot replace a number or a truth value: only an enum's values are names")
    } else if new_name.is_empty()
        || new_name == "*"
        || new_name.contains([',', ';', '"', '[', '\n', '\r'])
    {
        Some("cannot be written as a value")
    } else if parameter.find_value(new_name).is_some_and(|other| other != value) {
        Some("is already a value of this parameter")
    } else if model.lines_that_may_name(parameter.name()).any(is_compared_by_text) {
        Some(
            "would change a constraint that compares this parameter with another by the text of their values",
        )
    } else {
        None
    }
}
